"""Improving a split of a graph by moving one node at a time, within bounds on the size of each group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numba import njit

from hierarchy.core.cooccurrence import Index, Matrix, Sparse, Vector, between, membership

HARD = 1000
_MAX_SETTLING_SWEEPS = 50
# Modularity is at most 1, so at this price no gain pays for the smallest breach of a bound.
_PROHIBITIVE = 1e10

_Sweep = Callable[[float, float | Vector], int]


@dataclass(frozen=True, eq=False)
class Bound:
    """Each group's sum of `loads`, whole numbers (nodes,), should lie between `low` and `high`.

    When not all bounds can be met, the one with priority HARD is.
    """

    loads: Vector
    low: float = 0
    high: float = np.inf
    priority: float = 1


class Goal:
    """High modularity of the weights (nodes, nodes), which are symmetric, within bounds."""

    def __init__(self, weights: Sparse, bounds: Sequence[Bound], resolution: float = 1) -> None:
        self.bounds = bounds
        self.resolution = float(resolution)
        self.shares = weights.copy()
        self.shares.data /= weights.sum() or 1
        self.degrees: Vector = self.shares.sum(axis=1)
        self.loads = np.column_stack([bound.loads for bound in bounds]).astype(np.float64)
        self.limits = np.array([(np.ceil(bound.low), np.floor(bound.high)) for bound in bounds], np.float64)
        self.units = 1 / np.maximum(1, np.abs(self.loads).sum(axis=0))
        self.priorities = np.array([bound.priority for bound in bounds])

    def merged(self, groups: Index) -> Self:
        """The same goal for a graph whose nodes are these groups (nodes,)."""
        bounds = [
            replace(bound, loads=np.bincount(groups, bound.loads).astype(np.float64)) for bound in self.bounds
        ]
        return type(self)(between(self.shares, groups), bounds, self.resolution)

    def value(self, groups: Index) -> tuple[float, float]:
        """Higher for a better split (nodes,): minus its breach of the bounds, then its modularity."""
        totals = np.asarray(membership(groups).T @ self.loads)
        breach = np.abs(totals - totals.clip(*self.limits.T)).sum(axis=0) @ (self.units * self.priorities)
        inside = self.shares.data[
            np.repeat(groups, np.diff(self.shares.indptr)) == groups[self.shares.indices]
        ]
        chance = np.square(np.bincount(groups, self.degrees)).sum()
        return -round(float(breach), 12), round(float(inside.sum() - self.resolution * chance), 12)

    def refine(self, groups: Index, rng: np.random.Generator, *, heat: float, sweeps: int = 40) -> Index:
        """A better split by simulated annealing, starting from `groups` (nodes,). No group runs empty.

        heat: the first temperature, relative to a node's mean weight; at 0 no node moves to a worse group.
        The price of breaking a bound rises with each sweep, so the nodes that lose least are the ones that
        move, and ends so high that no gain pays it.
        """
        groups = groups.astype(np.int64)
        sweep = self._sweeper(groups, rng)
        for cooling, price in np.geomspace((1, 0.05), (0.03, 0.5), sweeps):
            sweep(heat * cooling, price)
        self._enforce(sweep)
        return groups

    def settle(self, groups: Index, hold: Vector) -> Index:
        """The split (nodes,) after the moves that a bound needs, or that gain more than `hold` (nodes,)."""
        groups = groups.astype(np.int64)
        self._enforce(self._sweeper(groups, None, hold), gently=self.value(groups)[0] < 0)
        return groups

    def _enforce(self, sweep: _Sweep, *, gently: bool = True) -> None:
        for price in np.geomspace(1, 1000, 10) if gently else ():
            sweep(0, price)
        for _ in range(_MAX_SETTLING_SWEEPS):
            if not sweep(0, _PROHIBITIVE * self.priorities):
                break

    def _sweeper(self, groups: Index, rng: np.random.Generator | None, hold: Vector | float = 0) -> _Sweep:
        """A function of temperature and prices that moves nodes within `groups`, and counts the moves.

        Without `rng` the last node goes first: nodes come by falling use, so light ones make room for heavy.
        """
        members = membership(groups)
        nodes, count = members.shape
        shares = self.shares
        graph = (
            shares.indptr.astype(np.int64),
            shares.indices.astype(np.int64),
            shares.data,
            shares.diagonal(),
        )
        links = (shares @ members).toarray()
        links[np.arange(nodes), groups] += hold
        sums = np.bincount(groups), members.T @ self.degrees, links, members.T @ self.loads
        scales = np.sqrt(self.degrees / nodes)

        def sweep(temperature: float, prices: float | Vector) -> int:
            rules = self.loads, self.limits, prices * self.units, self.resolution
            order = rng.permutation(nodes) if rng else np.arange(nodes)[::-1].copy()
            noise = temperature * rng.gumbel(size=nodes + count) if rng else np.zeros(nodes + count)
            return int(_sweep(*graph, self.degrees, groups, *sums, *rules, order, noise, scales))

        return sweep


@njit(nogil=True, cache=True)  # type: ignore[untyped-decorator]
def _sweep(
    indptr: Index,
    indices: Index,
    shares: Vector,
    loops: Vector,
    degrees: Vector,
    groups: Index,
    sizes: Index,
    volumes: Vector,
    links: Matrix,
    totals: Matrix,
    loads: Matrix,
    limits: Matrix,
    prices: Vector,
    resolution: float,
    order: Index,
    noise: Vector,
    scales: Vector,
) -> int:
    """Move each node to its best group, keep the sums up to date in place, and count the moves.

    sizes, volumes: (groups,) nodes and degree. links: (nodes, groups) weight from a node to a group.
    totals: (groups, bounds); loads: (nodes, bounds); limits: (bounds, 2); prices: (bounds,).
    noise: (nodes + groups,) of which each node reads a window, times its entry in scales (nodes,).
    """
    moves = 0
    for turn in range(len(order)):
        node = order[turn]
        old = groups[node]
        if sizes[old] == 1:
            continue
        best, best_value = old, -np.inf
        for group in range(len(sizes)):
            own = 1.0 if group == old else 0.0
            value = links[node, group] - own * loops[node] + noise[turn + group] * scales[node]
            value -= resolution * degrees[node] * (volumes[group] - own * degrees[node])
            value += own * 1e-13  # Stay put on a tie.
            for bound in range(len(prices)):
                low, high = limits[bound, 0], limits[bound, 1]
                without = totals[group, bound] - own * loads[node, bound]
                within = without + loads[node, bound]
                breach = max(0.0, low - within, within - high) - max(0.0, low - without, without - high)
                value -= prices[bound] * breach
            if value > best_value:
                best, best_value = group, value
        if best == old:
            continue
        moves += 1
        groups[node] = best
        for group, sign in ((old, -1), (best, 1)):
            sizes[group] += sign
            volumes[group] += sign * degrees[node]
            for bound in range(len(prices)):
                totals[group, bound] += sign * loads[node, bound]
        for entry in range(indptr[node], indptr[node + 1]):
            links[indices[entry], old] -= shares[entry]
            links[indices[entry], best] += shares[entry]
    return moves
