"""What a method is asked for, and what it decides before that is sorted and given the caller's ids."""

from dataclasses import dataclass

import numpy as np

from hierarchy.core.cooccurrence import Index, Sparse, Usage

MAX_NAMES = 8


@dataclass(frozen=True)
class Sizes:
    """The arguments of `build_tree` by these names; a method derives those that are None."""

    topics: int
    leaves: int | None
    min_count: int | None


@dataclass(frozen=True, eq=False)
class Layout:
    """Three levels of groups, each numbered from 0 without gaps. Tags are rows of `usage`.

    weights: (tags, tags) how strongly two tags go together.
    importance: (tags,) all tags, in the order in which leaves list them.
    leaf_of: (tags,); descriptor_of: (leaves,); topic_of: (descriptors,).
    descriptor_names, topic_names: for each group its candidate tags, best first.
    """

    usage: Usage
    weights: Sparse
    importance: Index
    leaf_of: Index
    descriptor_of: Index
    topic_of: Index
    descriptor_names: list[list[int]]
    topic_names: list[list[int]]


def children(parent_of: Index, order: Index | None = None) -> list[Index]:
    """Each parent's children: those in `order`, in that order, or else all."""
    order = np.arange(len(parent_of)) if order is None else order
    parents = parent_of[order]
    return [order[parents == parent] for parent in range(parent_of.max() + 1)]
