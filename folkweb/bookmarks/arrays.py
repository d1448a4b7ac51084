"""The public folksonomy as arrays, for the maths."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from folkweb.bookmarks.models import Bookmark

_CHUNK = 100_000


class Assignments(NamedTuple):
    """One entry for each tag on each bookmark."""

    bookmarks: NDArray[np.int32]
    users: NDArray[np.int32]
    tags: NDArray[np.int32]
    links: NDArray[np.int64]


def public_assignments(progress: Callable[[int], None]) -> Assignments:
    """One consistent reading. `progress` hears how many bookmarks have been read."""
    tagged = Bookmark.objects.exclude(listed_tag_ids="")
    rows = tagged.values_list("id", "owner_id", "link", "listed_tag_ids").iterator(_CHUNK)
    layout = np.dtype([("id", np.int32), ("owner", np.int32), ("link", np.int64), ("tags", object)])
    none = np.empty(0, np.int32)
    parts = [Assignments(none, none, none, np.empty(0, np.int64))]
    while len(chunk := np.fromiter(islice(rows, _CHUNK), layout)):
        sizes = np.fromiter((tags.count(" ") + 1 for tags in chunk["tags"]), np.intp, len(chunk))
        tags = np.fromstring(" ".join(chunk["tags"]), np.int32, sep=" ")
        parts.append(
            Assignments(
                chunk["id"].repeat(sizes), chunk["owner"].repeat(sizes), tags, chunk["link"].repeat(sizes)
            )
        )
        progress((len(parts) - 2) * _CHUNK + len(chunk))
    return Assignments(*map(np.concatenate, zip(*parts, strict=True)))
