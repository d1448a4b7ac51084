"""Which tags are used together, and by whom."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array, csr_array, diags_array, vstack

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
        tags = len(folksonomy.tag_ids)
        # Making this matrix sorts the assignments by user, resource and tag, far faster than argsort.
        columns = folksonomy.resources.astype(np.int64) * tags + folksonomy.tags
        ordered = csr_array((np.ones(len(columns), np.bool_), (folksonomy.users, columns)))
        resources, tag_rows = np.divmod(ordered.indices, tags)
        starts = _runs(resources, ordered.indptr)
        users = np.repeat(np.arange(ordered.shape[0]), np.diff(np.searchsorted(starts, ordered.indptr)))

        names = list(folksonomy.tag_names)
        order = np.array(sorted(range(len(names)), key=names.__getitem__) or range(tags))
        order = order[np.argsort(-np.bincount(tag_rows)[order], kind="stable")]
        ones = np.ones(len(tag_rows), np.int32)
        tagged = csc_array((ones, tag_rows.astype(np.int32), starts), shape=(tags, len(users))).tocsr()
        sizes = np.diff(starts).astype(np.int64)
        return cls(tagged, users, resources[starts[:-1]], sizes, folksonomy.tag_ids, names).only(order)

    def only(self, tags: Index) -> Self:
        """The same posts with just these tags, in this order."""
        names = [self.names[tag] for tag in tags.tolist()] if self.names else []
        return type(self)(self.tagged[tags], self.users, self.resources, self.sizes, self.ids[tags], names)

    def around(self, tags: Index) -> Self:
        """The same tags, with just the posts of the resources that have one of these."""
        is_near = np.zeros(self.resources.max() + 1, np.bool_)
        is_near[self.resources[self.tagged[tags].indices]] = True
        posts = np.flatnonzero(is_near[self.resources])
        kept = self.tagged[:, posts], self.users[posts], self.resources[posts], self.sizes[posts]
        return type(self)(*kept, self.ids, self.names)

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
        return self._count_by(self.users)

    @cached_property
    def by_resource(self) -> Sparse:
        """(tags, resources) how many people gave each tag to each resource."""
        return self._count_by(self.resources)

    def _count_by(self, column_of_post: Index) -> Sparse:
        columns = column_of_post.astype(np.int32)[self.tagged.indices]
        shape = len(self.ids), int(column_of_post.max()) + 1
        counts = csr_array((np.ones(len(columns)), columns, self.tagged.indptr.copy()), shape=shape)
        counts.sum_duplicates()
        return counts

    def pairs(self, weigh: Callable[[Vector], Vector] = np.positive) -> Sparse:
        """(tags, tags) symmetric, zero on the diagonal: the sum over people of weigh(posts with both tags).

        Without `weigh` this is equation 1 of the paper. Overlong posts are left out.
        """
        tags, posts = self.tagged.shape
        if not tags:
            return csr_array((0, 0))
        tags_of_post = self.tagged.T.tocsr()
        tags_of_post.data[np.repeat(self.sizes > MAX_POST_TAGS, np.diff(tags_of_post.indptr))] = 0
        tags_of_post.eliminate_zeros()

        # A habit is one person's use of one tag: a run of posts within the tag's row.
        starts = _runs(self.users[self.tagged.indices], self.tagged.indptr)
        habits = csr_array((self.tagged.data, self.tagged.indices, starts), shape=(len(starts) - 1, posts))
        tag_of_habit = np.repeat(np.arange(tags), self.people)

        def count(first: int) -> tuple[Index, Sparse]:
            """The tags of a block of habits, and their rows of the result as far as this block goes."""
            block = slice(first, first + _HABITS_AT_ONCE)
            counts = (habits[block] @ tags_of_post).astype(np.float64)
            counts.data = weigh(counts.data)
            block_tags, rows = np.unique(tag_of_habit[block], return_inverse=True)
            return block_tags, membership(rows).T.tocsr() @ counts

        # SciPy's products release the GIL. Few threads, since each holds a block's pairs in memory.
        with ThreadPoolExecutor(2) as pool:
            blocks = list(pool.map(count, range(0, len(tag_of_habit), _HABITS_AT_ONCE)))
        to_tags = membership(np.concatenate([block_tags for block_tags, _ in blocks]), tags).T.tocsr()
        return without_diagonal(to_tags @ vstack([rows for _, rows in blocks], format="csr"))


def _runs(values: Index, indptr: ArrayLike) -> NDArray[np.int32]:
    """Where each run of equal values starts within the rows that `indptr` marks, and where the last ends."""
    is_start = np.r_[True, values[1:] != values[:-1], True]
    is_start[np.asarray(indptr)] = True
    return np.flatnonzero(is_start).astype(np.int32)


def largest(matrix: Sparse, count: int, sizes: Vector) -> Sparse:
    """The matrix with only its `count` stored entries of the largest `sizes` (entries,), and their equals."""
    if matrix.nnz <= count:
        return matrix
    result = matrix.copy()
    result.data[sizes < np.partition(sizes, -count)[-count]] = 0
    result.eliminate_zeros()
    return result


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
