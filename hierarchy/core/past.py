"""What a previous tree said of each tag, and how far that is preferred to a fresh choice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hierarchy.core.cooccurrence import Index, Vector
from hierarchy.core.folksonomy import Ids
from hierarchy.core.levels import Tree

NOWHERE = -1


@dataclass(frozen=True, eq=False)
class Level:
    """One level of the previous tree.

    groups: (tags,) each tag's group, counted in reading order, or NOWHERE.
    ranks: (tags,) its place among that group's names, or a leaf's tags; infinite if it had none.
    """

    groups: Index
    ranks: Vector

    @classmethod
    def of(cls, groups: Iterable[tuple[Sequence[int], Sequence[int]]], ids: Ids) -> Self:
        """From each group's names and members, for the tags with these ids (tags,)."""
        places = {
            tag: (number, names.index(tag) if tag in names else np.inf)
            for number, (names, members) in enumerate(groups)
            for tag in members
        }
        numbers, ranks = np.array([places.get(tag, (NOWHERE, np.inf)) for tag in ids.tolist()], np.float64).T
        return cls(numbers.astype(np.int64), ranks)

    def ranks_in(self, groups: Index, uses: Vector) -> Vector:
        """(tags,) the ranks of those tags whose group (tags,) succeeds the one they were in."""
        return np.where(self.inherited(groups, uses)[groups] == self.groups, self.ranks, np.inf)

    def inherited(self, groups: Index, uses: Vector) -> Index:
        """(groups,) the previous group that gave most use to each of the groups (tags,), or NOWHERE."""
        return commonest(groups, self.groups, uses)


@dataclass(frozen=True, eq=False)
class Past:
    """The three levels of a previous tree. Without one, every tag was nowhere."""

    topics: Level
    descriptors: Level
    leaves: Level

    @classmethod
    def of(cls, tree: Tree, ids: Ids) -> Self:
        topics = [(topic.names, Tree((topic,)).leaves) for topic in tree.topics]
        descriptors = [(item.names, item.leaves) for topic in tree.topics for item in topic.descriptors]
        leaves = [(leaf.tags, (leaf,)) for leaf in tree.leaves]
        return cls(
            *(
                Level.of(((names, [tag for leaf in held for tag in leaf.tags]) for names, held in level), ids)
                for level in (topics, descriptors, leaves)
            )
        )


def commonest(groups: Index, values: Index, weights: Vector) -> Index:
    """(groups,) the value of most weight in each group, given all three by item. NOWHERE is a value too."""
    totals = np.zeros((groups.max() + 1, values.max() + 2))
    np.add.at(totals, (groups, values + 1), weights)
    return np.asarray(totals.argmax(axis=1) - 1)


def steady_order(items: Index, merit: Vector, places: Vector, margin: float) -> list[int]:
    """Items by falling merit, except that one keeps its place until another has `margin` times its merit.

    merit, places: indexed by item; a place is infinite for an item that had none.
    Given its own order as the places, this returns that order.
    """
    waiting = items[np.lexsort((-merit[items], places[items]))].tolist()
    order = []
    while waiting:
        merits = merit[waiting]
        holds = (merits * margin >= merits.max()) & np.isfinite(places[waiting])
        order.append(waiting.pop(int(np.argmax(holds if holds.any() else merits))))
    return order
