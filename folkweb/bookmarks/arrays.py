"""The folksonomy as arrays, for the maths: the public one, or one person's own."""

from collections.abc import Callable, Collection
from itertools import islice
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet
from numpy.typing import ArrayLike, NDArray

from folkweb.accounts.models import User
from folkweb.bookmarks.models import Bookmark
from folkweb.bookmarks.text import words
from folkweb.database import fetch, integers, on_postgresql

_CHUNK = 100_000


class Assignments(NamedTuple):
    """One entry for each tag on each bookmark."""

    bookmarks: NDArray[np.int32]
    users: NDArray[np.int32]
    tags: NDArray[np.int32]
    links: NDArray[np.int64]


class Tagging(NamedTuple):
    """One person's bookmarks, the untagged too.

    ids, archived: (bookmarks,). rows, tags: (assignments,); a row is a place in `ids`.
    """

    ids: NDArray[np.int64]
    archived: NDArray[np.bool_]
    rows: NDArray[np.int64]
    tags: NDArray[np.int64]

    def tags_on(self, ids: ArrayLike) -> NDArray[np.int64]:
        """With repeats."""
        return self.tags[np.isin(self.ids, ids)[self.rows]]

    def replaced(self, ids: ArrayLike, new: "Tagging") -> "Tagging":
        """Without the bookmarks with these ids, and with the new ones."""
        stays = ~np.isin(self.ids, ids)
        entries = stays[self.rows]
        rows = (np.cumsum(stays) - 1)[self.rows[entries]]
        kept = self.ids[stays], self.archived[stays], rows, self.tags[entries]
        new = new._replace(rows=new.rows + len(kept[0]))
        return Tagging._make(map(np.concatenate, zip(kept, new, strict=True)))


def public_assignments(progress: Callable[[int], None] = lambda read: None) -> Assignments:
    """One consistent reading. `progress` hears how many bookmarks have been read."""
    return _assignments(Bookmark.objects.all(), "listed_tag_ids", progress)


def own_assignments(owner: User, progress: Callable[[int], None]) -> Assignments:
    """With private bookmarks and tags."""
    return _assignments(Bookmark.objects.filter(owner=owner), "tag_ids", progress)


def link_texts(owner: User | None) -> dict[int, list[str]]:
    """The words of each link's title and a token for its host: as the owner saved it, or as is public."""
    bookmarks = Bookmark.objects.filter(owner=owner) if owner else Bookmark.objects.filter(listed=True)
    # Of a link's titles the last in this order wins, whichever was saved first.
    rows = sorted(bookmarks.values_list("link", "title", "host"))
    return {link: [*words(title), f"site:{host}"] for link, title, host in rows}


def own_tagging(owner: User, only: Collection[int] | None = None) -> Tagging:
    """Of all their bookmarks, or `only` those with these ids.

    A page may wait for this, so the database joins it all into one text. There, each bookmark starts with a
    negative number that holds its id and whether it is archived.
    """
    join = "string_agg" if on_postgresql() else "group_concat"
    # Adding 0 keeps the database from going through all the owner's bookmarks for the sake of a few.
    which = "owner_id" if only is None else f"id IN {integers(only)} AND owner_id + 0"
    [(text,)] = fetch(
        f"""SELECT {join}((-2 * id - CAST(archived AS integer)) || ' ' || tag_ids, ' ')
        FROM {Bookmark._meta.db_table} WHERE {which} = {owner.pk:d}"""
    )
    numbers = np.fromstring(text or "", np.int64, sep=" ")
    starts = numbers < 0
    ids, archived = np.divmod(-numbers[starts], 2)
    return Tagging(ids, archived.astype(bool), np.cumsum(starts)[~starts] - 1, numbers[~starts])


def _assignments(bookmarks: QuerySet[Bookmark], column: str, progress: Callable[[int], None]) -> Assignments:
    rows = bookmarks.exclude(**{column: ""}).values_list("id", "owner_id", "link", column).iterator(_CHUNK)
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
