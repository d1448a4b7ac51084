"""The compiled passes that make up one step of the solver; `solver` gives the maths and the names.

Blocks are (places, width). Factors and totals, which hold one number a lane, are (1, width).
"""

import numpy as np

from hierarchy.core.folkrank.graph import AHEAD, RUN, Edges, Indices
from hierarchy.core.folkrank.lanes import (
    Block,
    Lanes,
    Width,
    add_times,
    larger,
    load,
    prefetch,
    store,
    times,
    zero,
)
from hierarchy.core.folkrank.results import Vector
from hierarchy.core.parallel import inlined, kernel


@inlined
def gather(edges: Edges, row: int, block: Block, width: Width) -> Lanes:
    """The weighted sum of the block's rows at this row's places."""
    start, stop = np.intp(edges.starts[row]), np.intp(edges.starts[row + 1])
    total = zero(block, width)
    while start < stop:
        run, end = zero(block, width), min(start + RUN, stop)
        for entry in range(start, end):
            prefetch(block, edges.places[np.uintp(entry + AHEAD)], width)
            run = add_times(
                run, edges.weights[np.uintp(entry)], load(block, edges.places[np.uintp(entry)], width)
            )
        total, start = add_times(total, 1, run), end
    return total


@inlined
def _scatter(edges: Edges, row: int, value: Lanes, block: Block, width: Width) -> None:
    """Add the weighted value to the block's rows at this row's places."""
    for entry in range(edges.starts[row], edges.starts[row + 1]):
        prefetch(block, edges.places[np.uintp(entry + AHEAD)], width)
        place = edges.places[np.uintp(entry)]
        store(block, place, add_times(load(block, place, width), edges.weights[np.uintp(entry)], value))


@inlined
def _bank(block: Block, hubs: Indices, bank: Block, last: bool, width: Width) -> None:
    """Move the hubs' running totals to the bank (hubs, width), or at last from the bank back to them.

    A float32 total of a million small terms would lose most of each one.
    """
    nothing = zero(block, width)
    for hub in range(len(hubs)):
        total = add_times(load(bank, hub, width), 1, load(block, hubs[hub], width))
        store(block, hubs[hub], total if last else nothing)
        store(bank, hub, nothing if last else total)


@kernel
def aim(
    tag_edges: Edges,
    degrees: Vector,
    damping: float,
    renew: Block,
    keep: Block,
    r: Block,
    v: Block,
    t: Block,
    q: Block,
    width: Width,
) -> None:
    """v = renew r + keep v; t = (D - Lᵀ)⁻¹ D v; q = 0."""
    renewed, kept = load(renew, 0, width), load(keep, 0, width)
    for place in range(len(degrees)):
        direction = add_times(times(renewed, load(r, place, width)), kept, load(v, place, width))
        store(v, place, direction)
        store(t, place, add_times(direction, damping / degrees[place], gather(tag_edges, place, t, width)))
        store(q, place, zero(q, width))


@kernel
def cross_resources(
    edges: Edges,
    degrees: Vector,
    damping: float,
    t: Block,
    q: Block,
    hubs: Indices,
    bank: Block,
    width: Width,
) -> None:
    """q += C t: what each resource takes from its users and tags, it hands straight back."""
    for start in range(0, len(degrees), RUN):
        stop = min(start + RUN, len(degrees))
        for row in range(start, stop):
            _scatter(
                edges, row, times(damping * damping / degrees[row], gather(edges, row, t, width)), q, width
            )
        _bank(q, hubs, bank, stop == len(degrees), width)


@kernel
def sweep_back(
    tag_edges: Edges,
    degrees: Vector,
    damping: float,
    first: int,
    end: int,
    v: Block,
    t: Block,
    q: Block,
    hubs: Indices,
    bank: Block,
    curvature: Block,
    width: Width,
) -> None:
    """Turn q from C t into G v, and add vᵀ D q to the curvature: for the tags' places, then the users'."""
    for start in range(first, end, RUN):
        stop, total = min(start + RUN, end), zero(q, width)
        for place in range(start, stop):
            direction = load(v, place, width)
            image = add_times(direction, -1 / degrees[place], load(q, place, width))
            store(q, place, image)
            total = add_times(total, times(degrees[place], direction), image)
            _scatter(tag_edges, place, times(damping, add_times(load(t, place, width), -1, image)), q, width)
        store(curvature, 0, add_times(load(curvature, 0, width), 1, total))
        _bank(q, hubs, bank, stop == end, width)


@kernel
def advance(
    degrees: Vector,
    first: int,
    end: int,
    step: Block,
    y: Block,
    r: Block,
    t: Block,
    q: Block,
    norm: Block,
    peak: Block,
    width: Width,
) -> None:
    """y += step t; r -= step q. Add rᵀ D r to the norm, and raise the peak to the largest of D y."""
    forward, highest = load(step, 0, width), load(peak, 0, width)
    backward = times(-1, forward)
    for start in range(first, end, RUN):
        total = zero(y, width)
        for place in range(start, min(start + RUN, end)):
            solution = add_times(load(y, place, width), forward, load(t, place, width))
            residual = add_times(load(r, place, width), backward, load(q, place, width))
            store(y, place, solution)
            store(r, place, residual)
            total = add_times(total, times(degrees[place], residual), residual)
            highest = larger(highest, times(degrees[place], solution))
        store(norm, 0, add_times(load(norm, 0, width), 1, total))
    store(peak, 0, highest)
