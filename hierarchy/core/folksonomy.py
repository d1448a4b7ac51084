"""A folksonomy as arrays: who gave which tag to which resource."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rows = NDArray[np.int32]
Ids = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Folksonomy:
    """Tag assignments, with users, tags and resources each numbered from 0 without gaps.

    users, tags, resources: (assignments,) row numbers.
    user_ids, tag_ids, resource_ids: ascending; the caller's id of each row.
    user_names, tag_names, resource_names: indexed by row, or empty when there are only ids.
    """

    users: Rows
    tags: Rows
    resources: Rows
    user_ids: Ids
    tag_ids: Ids
    resource_ids: Ids
    user_names: Sequence[str] = ()
    tag_names: Sequence[str] = ()
    resource_names: Sequence[str] = ()

    @classmethod
    def from_arrays(cls, users: ArrayLike, tags: ArrayLike, resources: ArrayLike) -> Self:
        """Take integer ids, one entry per tag assignment. Any signed 64-bit integer is an id."""
        (user_ids, user_rows), (tag_ids, tag_rows), (resource_ids, resource_rows) = map(
            _number, (users, tags, resources)
        )
        if not len(user_rows) == len(tag_rows) == len(resource_rows):
            raise ValueError("users, tags and resources must have the same length")
        return cls(user_rows, tag_rows, resource_rows, user_ids, tag_ids, resource_ids)

    @classmethod
    def from_posts(cls, posts: Iterable[tuple[str, str, Iterable[str]]]) -> Self:
        """Take (user, resource, tags) by name. An id is its name's place in sorted order."""
        assignments = sorted({(user, tag, resource) for user, resource, tags in posts for tag in tags})
        names, columns = [], []
        for column in range(3):
            names.append(sorted({assignment[column] for assignment in assignments}))
            ids = {name: number for number, name in enumerate(names[-1])}
            columns.append([ids[assignment[column]] for assignment in assignments])
        return replace(
            cls.from_arrays(*columns), user_names=names[0], tag_names=names[1], resource_names=names[2]
        )


def _number(values: ArrayLike) -> tuple[Ids, Rows]:
    """The distinct ids in ascending order, and each value's place among them."""
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise ValueError("ids must be one-dimensional arrays of integers")
    if not array.size:
        return np.empty(0, np.int64), np.empty(0, np.int32)
    lowest, highest = int(array.min()), int(array.max())
    if highest > np.iinfo(np.int64).max:
        raise ValueError("ids must fit in a signed 64-bit integer")
    first = 0 if 0 <= lowest <= len(array) else lowest
    if highest - first < 4 * len(array):
        return _number_by_table(array.astype(np.int64) - first if first else array, first, highest)
    return _number_by_sorting(array)


def _number_by_table(offsets: NDArray[np.integer], first: int, last: int) -> tuple[Ids, Rows]:
    """Number ids that lie close together, given as offsets from the first, in linear time."""
    present = np.zeros(last - first + 1, dtype=bool)
    present[offsets] = True
    ids = np.flatnonzero(present).astype(np.int64) + first
    if len(ids) == len(present):
        return ids, offsets.astype(np.int32)
    return ids, (np.cumsum(present, dtype=np.int32) - 1)[offsets]


def _number_by_sorting(array: NDArray[np.integer]) -> tuple[Ids, Rows]:
    """Number scattered ids, such as hashes. A post repeats its ids, so each run is sorted as one."""
    runs = np.flatnonzero(np.concatenate([[True], array[1:] != array[:-1]]))
    ids, rows = np.unique(array[runs], return_inverse=True)
    return ids.astype(np.int64), np.repeat(rows.astype(np.int32), np.diff(runs, append=len(array)))
