"""Pick each lane's best users, tags and resources, without storing every score."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hierarchy.core.folkrank.graph import Edges, Graph, Kind, Seed
from hierarchy.core.folkrank.lanes import Block, Width, add_times, at_least, load, new_block, store, times
from hierarchy.core.folkrank.passes import gather
from hierarchy.core.folkrank.results import Ranked, Ranking, Vector
from hierarchy.core.folksonomy import Ids, Rows
from hierarchy.core.parallel import inlined, kernel

# Sets of lanes, one bit for each.
Masks = NDArray[np.int64]


def pick(
    graph: Graph, seeds: Sequence[Seed], y: Block, damping: float, top: int, tagged_only: bool
) -> list[Ranking]:
    """The ranking of each seed, from the solution y (places, width)."""
    of_tags = of_users = of_resources = np.empty(0, np.int64)
    if tagged_only:
        of_users, of_resources = np.zeros((2, len(y)), np.int64)
        for lane, seed in enumerate(seeds):
            tags = seed.places[seed.places >= graph.first_tag]
            of_resources[tags] |= 1 << lane
            of_users[graph.tag_edges.spread(tags, np.ones(len(tags)))[0]] |= 1 << lane

    # A resource's own share of the preference adds to its score.
    lanes = np.repeat(np.arange(len(seeds)), [len(seed.resources) for seed in seeds])
    positions = np.concatenate([seed.resources for seed in seeds]).astype(np.int64)
    bonuses = (1 - damping) * graph.volume * np.concatenate([seed.resource_shares for seed in seeds])
    order = np.argsort(positions, kind="stable")

    def best(kind: Kind, edges: Edges, gain: float, masks: Masks, bonused: NDArray[np.intp]) -> list[Ranked]:
        width, size = y.shape[1], min(top, len(kind.rows))
        scores, rows = np.full((len(seeds), size), -np.inf), np.zeros((len(seeds), size), np.int32)
        scratch = new_block(2, width, y.dtype)
        scratch[0] = -np.inf
        bonus = positions[bonused], lanes[bonused], bonuses[bonused]
        _scan(edges, kind.degrees, kind.rows, gain, masks, *bonus, y, scratch, scores, rows, (0,) * width)
        return [_in_order(kind.ids[r], s / graph.volume) for r, s in zip(rows, scores, strict=True)]

    lists = (
        best(graph.users, graph.own_edges[0], 1.0, of_users, order[:0]),
        best(graph.tags, graph.own_edges[1], 1.0, of_tags, order[:0]),
        best(graph.resources, graph.resource_edges, damping, of_resources, order),
    )
    return [Ranking(*ranked) for ranked in zip(*lists, strict=True)]


def _in_order(ids: Ids, scores: Vector) -> Ranked:
    """Sort a heap, less the slots that were never filled."""
    order = np.lexsort((ids, -scores))[: np.count_nonzero(scores > -np.inf)]
    return Ranked(ids[order], scores[order])


@kernel
def _scan(
    edges: Edges,
    degrees: Vector,
    rows: Rows,
    gain: float,
    masks: Masks,
    bonus_positions: NDArray[np.int64],
    bonus_lanes: NDArray[np.int64],
    bonuses: Vector,
    y: Block,
    scratch: Block,
    heap_scores: Vector,
    heap_rows: Rows,
    width: Width,
) -> None:
    """Keep each lane's best of gain * (edges y) - (1 - gain) * degrees + bonuses in its heap.

    masks: (places,) the lanes in which a place's neighbours may be listed, or empty to list all.
    heap_scores, heap_rows: (lanes, top). scratch: (2, width), the scores to beat and those in hand.
    """
    lanes, bonus = len(heap_scores), 0
    for position in range(len(degrees)):
        wanted = 0 if len(masks) else -1
        if len(masks):
            for entry in range(edges.starts[position], edges.starts[position + 1]):
                wanted |= masks[edges.places[np.uintp(entry)]]
        if wanted:
            spread = times(gain, gather(edges, position, y, width))
            store(scratch, 1, add_times(spread, gain - 1, degrees[position]))
        while bonus < len(bonuses) and bonus_positions[bonus] == position:
            scratch[1, bonus_lanes[bonus]] += bonuses[bonus]
            bonus += 1
        wanted &= at_least(load(scratch, 1, width), load(scratch, 0, width)) & ((1 << lanes) - 1)
        if wanted:
            for lane in range(lanes):
                if wanted >> lane & 1:
                    _offer(heap_scores, heap_rows, lane, scratch[1, lane], rows[position])
                    scratch[0, lane] = heap_scores[lane, 0]


@inlined
def _offer(scores: Vector, rows: Rows, lane: int, score: float, row: int) -> None:
    """Put a node in a lane's heap in place of the worst, which is at the root, if it is better."""
    if not _worse(scores[lane, 0], rows[lane, 0], score, row):
        return
    slot, size = 0, scores.shape[1]
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        if child + 1 < size and _worse(
            scores[lane, child + 1], rows[lane, child + 1], scores[lane, child], rows[lane, child]
        ):
            child += 1
        if not _worse(scores[lane, child], rows[lane, child], score, row):
            break
        scores[lane, slot], rows[lane, slot], slot = scores[lane, child], rows[lane, child], child
    scores[lane, slot], rows[lane, slot] = score, row


@inlined
def _worse(score: float, row: int, other_score: float, other_row: int) -> bool:
    return (score < other_score) | ((score == other_score) & (row > other_row))
