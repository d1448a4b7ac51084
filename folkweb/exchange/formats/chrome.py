"""The Bookmarks file in the profile of Chrome, Edge and their relatives."""

import re
from collections.abc import Iterator

from folkweb.exchange.formats.documents import has_key, load, numbered, objects, walk
from folkweb.exchange.formats.entries import Fields
from folkweb.exchange.formats.records import Record, UnreadableFileError
from folkweb.exchange.formats.sources import Format, Source

_MICROSECONDS_FROM_1601_TO_1970 = 11_644_473_600 * 10**6


def _unix_time(value: object) -> object:
    if isinstance(value, str | int) and re.fullmatch(r"1[0-9]{16}", str(value)):
        return int(value) - _MICROSECONDS_FROM_1601_TO_1970
    return value


def _read(source: Source) -> Iterator[Record]:
    document = load(source)
    roots = document.get("roots") if isinstance(document, dict) else None
    if not isinstance(roots, dict):
        raise UnreadableFileError("the JSON has no “roots” with Chrome's folders")
    found: list[Fields | str] = [
        {
            "url": node.get("url"),
            "title": node.get("name"),
            "time": _unix_time(node.get("date_added")),
            "folders": folders,
        }
        for root in objects(list(roots.values()))
        for node, folders in walk(root, "name")
        if node.get("type") != "folder"
    ]
    yield from numbered(source, found)


JSON = Format("Chrome JSON", lambda head: has_key(head, "roots|sync_metadata"), _read)
