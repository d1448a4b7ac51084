"""The posts file: JSON Lines with every field of a bookmark."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import orjson

from folkweb.bookmarks.posts import Post
from folkweb.exchange.formats.dates import Dates
from folkweb.exchange.formats.documents import NOT_AN_OBJECT, has_key, read_array
from folkweb.exchange.formats.entries import Entry, dates_in, record
from folkweb.exchange.formats.records import Record, UnreadableFileError
from folkweb.exchange.formats.sources import Format, Source

_ARRAY_START = re.compile(r"\s*\[\s*(\{|\]\s*\Z)")
_OBJECT_ON_A_LINE = re.compile(r'(?:\A|[\r\n])[ \t]*\{[ \t]*"')


def _recognises(head: str) -> bool:
    return (
        not _ARRAY_START.match(head)
        and bool(_OBJECT_ON_A_LINE.search(head))
        and has_key(head, "url")
        and not has_key(head, "roots|children")
    )


def _read(source: Source) -> Iterator[Record]:
    dates = Dates(lambda: _all_dates(source))
    for place, fields in _entries(source):
        yield record(place, fields, dates)


def _all_dates(source: Source) -> Iterator[object]:
    with suppress(UnreadableFileError):  # The first pass reports it when it gets there.
        yield from dates_in(_entries(Source(source.name, source.size, source.open)))


def _entries(source: Source) -> Iterator[Entry]:
    for number, line in source.lines(errors="surrogateescape"):
        try:
            fields = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            if line.isspace():
                continue
            if line.startswith("{") and not line.endswith(("\n", "}")):
                raise UnreadableFileError(f"the file is cut off in line {number}") from error
            cause = "UTF-8; save the file as UTF-8" if "UTF-8" in error.msg else f"JSON ({error.msg})"
            fields = f"the line is not valid {cause}"
        else:
            if type(fields) is not dict:
                fields = NOT_AN_OBJECT
        yield f"line {number}", fields


def write(posts: Iterable[Post]) -> Iterator[str]:
    for post in posts:
        fields = {name: value for name in Post.__slots__ if (value := getattr(post, name)) not in ("", None)}
        yield orjson.dumps(fields, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE).decode()


LINES = Format("Posts file", _recognises, _read)
ARRAY = Format(
    "JSON list of posts",
    lambda head: head.strip() == "[]" or (_ARRAY_START.match(head) and has_key(head, "url")),
    lambda source: read_array(source, lambda item: item),
)
