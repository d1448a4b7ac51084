"""The HetRec 2011 Delicious dump: tab-separated tables with headers and no quoting."""

import io
from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from folkweb.exchange.formats import dumps
from folkweb.exchange.formats.dumps import Assignment, Dump, Resource
from folkweb.exchange.formats.records import Record, UnreadableFileError
from folkweb.exchange.formats.sources import Source

_NAME = "HetRec Delicious"
_CLOCK = ("year", "month", "day", "hour", "minute", "second")
_IDS = {"userid", "bookmarkid", "tagid"}


def _columns(text: str) -> list[str]:
    first_line = io.StringIO(text[:300], newline=None).readline()
    return [name.strip().lower() for name in first_line.rstrip().split("\t")]


def _tables(sources: list[Source]) -> list[Source]:
    def having(columns: set[str]) -> Source | None:
        return next((source for source in sources if columns <= set(_columns(source.head))), None)

    tags = having({"id", "value"})
    bookmarks = having({"id", "md5", "title", "url"})
    assignments = having({*_IDS, "timestamp"}) or having({*_IDS, *_CLOCK})
    if not (bookmarks or assignments):
        return []
    if not (tags and bookmarks and assignments):
        missing = "tags.dat" if not tags else "bookmarks.dat" if not bookmarks else "user_taggedbookmarks.dat"
        raise dumps.incomplete(_NAME, missing)
    return [tags, bookmarks, assignments]


def _rows(source: Source) -> Iterator[tuple[int, dict[str, str]] | Record]:
    text = source.text("\n", code_pages=["iso-8859-1"])
    columns = _columns(text)
    if columns != _columns(source.head):
        raise UnreadableFileError(f"the header of {source.name} is damaged")
    lines = io.StringIO(text)
    for number, line in enumerate(lines, 1):
        cells = line.rstrip("\n").split("\t")
        if number == 1 or line.isspace():
            continue
        if len(cells) < len(columns) and not line.endswith("\n"):
            raise UnreadableFileError(f"{source.name} is cut off in line {number}")
        if len(cells) < len(columns) or "".join(cells[len(columns) :]):
            yield dumps.bad_row(source, number, f"the row has {len(cells)} cells, not {len(columns)}")
        else:
            yield number, dict(zip(columns, cells, strict=False))
        if not number % 4096:
            source.progress(lines.tell() / len(text))


def _time(row: dict[str, str]) -> str:
    if "timestamp" in row:
        return row["timestamp"]
    try:
        year, month, day, hour, minute, second = (int(row[name]) for name in _CLOCK)
        return datetime(year, month, day, hour, minute, second, tzinfo=ZoneInfo("Europe/Madrid")).isoformat()
    except (ValueError, OverflowError):
        return "|".join(row[name] for name in _CLOCK)


def _assignments(source: Source, tags: dict[str, str]) -> Iterator[Assignment | Record]:
    for item in _rows(source):
        if isinstance(item, Record):
            yield item
            continue
        line, row = item
        if row["tagid"] in tags:
            yield Assignment(line, row["userid"], row["bookmarkid"], tags[row["tagid"]], _time(row))
        else:
            yield dumps.bad_row(source, line, f"the dump has no tag {row['tagid'][:40]}")


def _read(tags: Source, bookmarks: Source, assignments: Source) -> Iterator[Record]:
    names = {}
    for item in _rows(tags):
        if isinstance(item, Record):
            yield item
        else:
            names[item[1]["id"]] = item[1]["value"]
    resources = (
        item if isinstance(item, Record) else Resource(item[1]["id"], item[1]["url"], item[1]["title"], "")
        for item in _rows(bookmarks)
    )
    yield from dumps.join(resources, _assignments(assignments, names), assignments)


DUMP = Dump(_NAME, _tables, _read)
