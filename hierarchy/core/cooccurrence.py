"""Which tags are used together, and by whom."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from hierarchy.core.folksonomy import Folksonomy, Ids

Index = NDArray[np.int64]
Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Sparse: TypeAlias = "csr_array[np.float64]"

# Longer posts are usually spam (Grahl, Hotho and Stumme, section 3.3), and their pairs grow quadratically.
MAX_POST_TAGS = 50
_HABITS_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Usage:
    """The posts of a folksonomy, with tags numbered by falling use, then by name or else by id.

    That order does not depend on the caller's, so neither does any tie that is broken by position.

    tagged: (tags, posts) ones; posts are grouped by user.
    users, resources, sizes: (posts,) each post's user, resource and original number of tags.
    ids, names: (tags,) the caller's; names is empty when the folksonomy has none.
    """

    tagged: "csr_array[np.int32]"
    users: Index
    resources: Index
    sizes: Index
    ids: Ids
    names: list[str]

    @classmethod
    def of(cls, folksonomy: Folksonomy) -> Self:
        """Group assignments into posts. A repeated assignment counts once."""
        resources = len(folksonomy.resource_ids)
        keys, posts = np.unique(
            folksonomy.users.astype(np.int64) * resources + folksonomy.resources, return_inverse=True
        )
        tagged = csr_array(
            (np.ones(len(posts), np.int32), (folksonomy.tags, posts.astype(np.int32))),
            shape=(len(folksonomy.tag_ids), len(keys)),
        )
        tagged.data[:] = 1
        names = folksonomy.tag_names
        order = np.array(sorted(range(len(names)), key=names.__getitem__) or range(tagged.shape[0]))
        order = order[np.argsort(-np.diff(tagged.indptr)[order], kind="stable")]
        sizes = np.bincount(tagged.indices, minlength=len(keys))
        unordered = cls(tagged, keys // resources, keys % resources, sizes, folksonomy.tag_ids, list(names))
        return unordered.only(order)

    def only(self, tags: Index) -> Self:
        """The same posts with just these tags, in this order."""
        names = [self.names[tag] for tag in tags.tolist()] if self.names else []
        return type(self)(self.tagged[tags], self.users, self.resources, self.sizes, self.ids[tags], names)

    def merged(self, groups: Index, leaders: Index) -> Self:
        """The same posts with one tag for each of the groups (tags,), named after its leader (groups,)."""
        tagged = (membership(groups).T.tocsr().astype(np.int32) @ self.tagged).sign()
        tagged.sort_indices()
        return replace(self.only(leaders), tagged=tagged)

    @cached_property
    def people(self) -> Index:
        """(tags,) the number of people who used each tag."""
        return np.diff(self.by_user.indptr).astype(np.int64)

    @cached_property
    def uses(self) -> Index:
        """(tags,) the number of posts with each tag."""
        return np.diff(self.tagged.indptr).astype(np.int64)

    @cached_property
    def by_user(self) -> Sparse:
        """(tags, users) how often each person used each tag."""
        return csr_array(self.tagged @ membership(self.users))

    @cached_property
    def by_resource(self) -> Sparse:
        """(tags, resources) how many people gave each tag to each resource."""
        return csr_array(self.tagged @ membership(self.resources))

    def pairs(self, weigh: Callable[[Vector], Vector] = np.positive) -> Sparse:
        """(tags, tags) symmetric, zero on the diagonal: the sum over people of weigh(posts with both tags).

        Without `weigh` this is equation 1 of the paper. Overlong posts are left out.
        """
        tags, posts = self.tagged.shape
        tags_of_post = self.tagged.T.tocsr()
        tags_of_post.data[np.repeat(self.sizes > MAX_POST_TAGS, np.diff(tags_of_post.indptr))] = 0
        tags_of_post.eliminate_zeros()

        # A habit is one person's use of one tag: a run of posts within the tag's row.
        is_start = np.diff(self.users[self.tagged.indices], prepend=-1, append=-1) != 0
        is_start[self.tagged.indptr] = True
        starts = np.flatnonzero(is_start).astype(self.tagged.indptr.dtype)
        habits = csr_array((self.tagged.data, self.tagged.indices, starts), shape=(len(starts) - 1, posts))
        tag_of_habit = np.repeat(np.arange(tags), np.diff(np.searchsorted(starts, self.tagged.indptr)))

        total: Sparse = csr_array((tags, tags))
        for first in range(0, len(tag_of_habit), _HABITS_AT_ONCE):
            block = slice(first, first + _HABITS_AT_ONCE)
            counts = (habits[block] @ tags_of_post).astype(np.float64)
            counts.data = weigh(counts.data)
            total = total + membership(tag_of_habit[block], tags).T.tocsr() @ counts
        return without_diagonal(total)


def damp(counts: Vector) -> Vector:
    """1 + ln n, so that nobody's habit outweighs a crowd.

    Rounded to a binary fraction, which makes sums exact and so independent of the order of people.
    """
    return np.asarray(np.round((1 + np.log(counts)) * 1024) / 1024)


def membership(groups: Index, count: int | None = None) -> Sparse:
    """(items, count) with a one in each item's group, given groups (items,)."""
    items = len(groups)
    shape = (items, int(groups.max(initial=-1)) + 1 if count is None else count)
    rows = np.arange(items + 1, dtype=np.int32)
    return csr_array((np.ones(items), groups.astype(np.int32), rows), shape=shape)


def between(weights: Sparse, groups: Index) -> Sparse:
    """(groups, groups) the weights (items, items) summed by group; the diagonal holds those inside."""
    members = membership(groups)
    return csr_array(members.T.tocsr() @ weights @ members)


def without_diagonal(weights: Sparse) -> Sparse:
    """A square matrix less its diagonal, with sorted indices."""
    result = csr_array(weights - diags_array(weights.diagonal()))
    result.sort_indices()
    return result
