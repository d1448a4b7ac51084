"""What linkding's routes give back."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Generic, TypeVar

from django.http import HttpRequest
from pydantic import Field

from folkweb.api import tagnames
from folkweb.api.inputs import MAX_PAGE, MAX_VISITOR_PAGE, Stretch
from folkweb.bookmarks import models

Item = TypeVar("Item")
Stamp = Annotated[str, Field(json_schema_extra={"format": "date-time"})]


@dataclass
class Bookmark:
    id: int
    url: str
    title: str
    description: str
    notes: str
    tag_names: list[str]
    is_archived: bool
    unread: bool
    shared: bool
    date_added: Stamp
    date_modified: Stamp
    web_archive_snapshot_url: str
    favicon_url: None = None
    preview_image_url: None = None
    website_title: None = None
    website_description: None = None


@dataclass
class Tag:
    id: int
    name: str
    date_added: Stamp


@dataclass
class Page(Generic[Item]):
    count: int
    next: str | None
    previous: str | None
    results: list[Item]


def bookmark_for(reader_id: int | None, row: models.Bookmark) -> Bookmark:
    """Anyone but the owner sees only what is public, and not when it was edited."""
    own, added = row.owner_id == reader_id, _stamp(row.created)
    digits = added[:19].translate(_STAMP_PUNCTUATION)
    return Bookmark(
        id=row.id,
        url=row.url,
        title=row.title,
        description=row.description,
        notes=row.notes if own else "",
        tag_names=tagnames.as_shown(row.tags if own else row.listed_tags),
        is_archived=own and row.archived,
        unread=own and row.unread,
        shared=row.public,
        date_added=added,
        date_modified=_stamp(row.modified) if own else added,
        web_archive_snapshot_url=f"https://web.archive.org/web/{digits}/{row.url}",
    )


def tag(number: int, name: str, created: datetime) -> Tag:
    return Tag(number, tagnames.hyphenated(name), _stamp(created))


def page(
    request: HttpRequest, asked: Stretch, read: Callable[[int, int], tuple[int, list[Item]]]
) -> Page[Item]:
    """`read` takes a limit and an offset, and gives the total and those items."""
    limit = min(asked.limit, MAX_PAGE if request.user.is_authenticated else MAX_VISITOR_PAGE)
    count, results = read(limit, asked.offset)

    def link(offset: int) -> str:
        query = request.GET.copy()
        query["limit"], query["offset"] = str(limit), str(offset)
        if offset <= 0:
            del query["offset"]
        return request.build_absolute_uri(f"{request.path}?{query.urlencode()}")

    following = link(asked.offset + limit) if asked.offset + limit < count else None
    return Page(count, following, link(asked.offset - limit) if asked.offset else None, results)


_STAMP_PUNCTUATION = str.maketrans("", "", "-:T")


def _stamp(time: datetime) -> str:
    """Always with a fraction: versions of the Pinkt app cut the text at its full stop."""
    return time.isoformat(timespec="microseconds").replace("+00:00", "Z")
