"""Following the data with as few changes to a previous split as it takes."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from hierarchy.core.cooccurrence import Index, between
from hierarchy.core.kmeans import renumber
from hierarchy.core.modularity import Goal
from hierarchy.core.past import NOWHERE, commonest

# What a move must gain: a node's as a share of its own weight, a group's as a share of the mean group's.
_NODE_INERTIA = 0.05
_GROUP_INERTIA = 1.0
# How far modularity may fall behind a fresh split's: a share of it, and a little more.
_LAG, _LEAST_LAG = 0.03, 0.002
# A smaller breach than this is that of a bound that is only preferred.
_SLIGHT_BREACH = 0.05


def follow(goal: Goal, old: Index, fresh: Index, counts: range, *, patience: float = 1) -> Index:
    """(nodes,) a split close to `old`, and nearly as good as `fresh`, with a number of groups in `counts`.

    old: (nodes,) NOWHERE for a new node. fresh: (nodes,) the best split found without regard to it.
    patience: scales both what a move must gain and how far the result may lag.

    Only moves that gain much are made. While the split lags, ever smaller gains suffice, so a poor one does
    not last. Nothing is random and the result admits no further move: given back as `old`, it is kept.
    """
    fresh = renumber(fresh)
    if (old == NOWHERE).all() or ((old != NOWHERE).all() and np.array_equal(renumber(old), fresh)):
        return fresh
    breach, modularity = goal.value(fresh)
    least = modularity - patience * (_LAG * abs(modularity) + _LEAST_LAG)
    mover = _Mover(goal, fresh, counts, patience)
    groups = mover.start(old)
    for inertia in 1, 0.5, 0.25, 0:
        groups = mover.improve(groups, inertia)
        reached = goal.value(groups)
        if groups.max() + 1 in counts and reached[0] >= breach - _SLIGHT_BREACH and reached[1] >= least:
            return groups
    return fresh


class _Mover:
    """The moves that bring a split nearer to a fresh one. Every split is (nodes,), as `renumber` gives it."""

    def __init__(self, goal: Goal, fresh: Index, counts: range, patience: float) -> None:
        self.goal, self.fresh, self.counts, self.patience = goal, fresh, counts, patience
        self.hold = patience * _NODE_INERTIA * goal.degrees
        self.toll = _GROUP_INERTIA / (fresh.max() + 1)

    def start(self, old: Index) -> Index:
        """Place new nodes with their fresh group's fellows, or apart if most of those are new as well."""
        is_new = old == NOWHERE
        sizes = np.bincount(self.fresh)
        hosts = commonest(self.fresh, old, np.where(is_new, 1e-9, 1))
        is_apart = 2 * np.bincount(self.fresh, is_new) > sizes
        hosts[is_apart] = old.max() + 1 + np.flatnonzero(is_apart)
        groups = self._within_count(np.where(is_new, hosts[self.fresh], old))
        while groups.max() + 1 < self.counts.start:
            splits = [split for split, _ in self._adoptions(groups) if split.max() > groups.max()]
            if not splits:
                break
            groups = max(splits, key=lambda split: self.goal.value(split)[1])
        return self._settled(groups, 1, is_new) if is_new.any() else groups

    def improve(self, groups: Index, inertia: float) -> Index:
        """Move nodes and adopt fresh groups until neither gains enough."""
        while True:
            value = self.goal.value(groups)
            settled = self._settled(groups, inertia)
            if self.goal.value(settled) > value:
                groups = settled
                continue
            best, most = groups, 1e-9
            for split, moved in self._adoptions(groups):
                # Parting a group from a host that it has nothing to do with must always pay.
                toll = inertia * self.toll * moved * (1 if split.max() > groups.max() else self.patience)
                if split.max() + 1 < self.counts.start or self.goal.value(split)[1] - value[1] <= toll + most:
                    continue
                breach, modularity = self.goal.value(split := self._settled(split, 1))
                if breach >= value[0] and modularity - value[1] - toll > most:
                    best, most = split, modularity - value[1] - toll
            if best is groups:
                return groups
            groups = best

    def _settled(self, groups: Index, inertia: float, is_free: NDArray[np.bool_] | bool = False) -> Index:
        return renumber(self.goal.settle(groups, np.where(is_free, 0, inertia * self.hold)))

    def _adoptions(self, groups: Index) -> Iterator[tuple[Index, float]]:
        """For each fresh group the split in which it is a group, and the share of weight that this moves."""
        for group in range(self.fresh.max() + 1):
            split = self._within_count(np.where(self.fresh == group, groups.max() + 1, groups))
            if not np.array_equal(split, groups):
                # A group that is cut in two, or joins another, lives on in its larger part.
                stays = commonest(split, groups, self.goal.degrees)[split] == groups
                stays &= commonest(groups, split, self.goal.degrees)[groups] == split
                yield split, float(self.goal.degrees[~stays].sum())

    def _within_count(self, groups: Index) -> Index:
        """Join the groups that lose least by it, until there are few enough."""
        groups = renumber(groups)
        while groups.max() + 1 > self.counts[-1]:
            links = between(self.goal.shares, groups).toarray()
            volumes = links.sum(axis=1)
            gains = 2 * (links - self.goal.resolution * np.outer(volumes, volumes))
            gains -= self.toll * np.minimum.outer(volumes, volumes)
            np.fill_diagonal(gains, -np.inf)
            first, second = np.unravel_index(gains.round(12).argmax(), gains.shape)
            groups = renumber(np.where(groups == second, first, groups))
        return groups
