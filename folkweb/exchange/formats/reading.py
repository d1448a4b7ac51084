"""Recognise what a file holds, and give its records."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from folkweb.exchange.formats import (
    bibsonomy,
    chrome,
    delicious,
    firefox,
    hetrec,
    instapaper,
    netscape,
    pinboard,
    pocket,
    posts_csv,
    posts_file,
    raindrop,
)
from folkweb.exchange.formats.records import Record, UnreadableFileError
from folkweb.exchange.formats.sources import Source
from folkweb.exchange.formats.unpacking import unpack

# The first that recognises a file reads it. Markup is last, as a title in any format may quote some.
FORMATS = (
    posts_file.LINES,
    firefox.JSON,
    chrome.JSON,
    pinboard.JSON,
    delicious.JSON,
    posts_file.ARRAY,
    pocket.CSV,
    raindrop.CSV,
    instapaper.CSV,
    posts_csv.CSV,
    pinboard.XML,
    pocket.HTML,
    netscape.HTML,
)
DUMPS = (hetrec.DUMP, bibsonomy.DUMP)

_OTHER_FILES = {
    rb"(\xef\xbb\xbf)?\s*\Z": "is empty",
    rb"\xff\xd8\xff|\x89PNG|GIF8|RIFF....WEBP|....ftyp(hei|avif)": "is a picture, not a file of bookmarks",
    rb"%PDF": "is a PDF document, not a file of bookmarks",
    rb"\xd0\xcf\x11\xe0": "is a spreadsheet or an office document; save it as CSV",
    rb"SQLite format|bplist": "is a program's own database; export the bookmarks from it as HTML",
    rb"PK\x03\x04|\x1f\x8b": "is an archive inside an archive; unpack it first",
    rb".{257}ustar|7z\xbc|Rar!|BZh|\xfd7zXZ": "is an archive other than ZIP or gzip; unpack it first",
    rb'\s*(?:(?:\[|\{\s*"\w*"\s*:|<\w+>)\s*){100}': "is nested too deeply to be a file of bookmarks",
    rb"(\xef\xbb\xbf)?\s*[\[{]": "looks like JSON, but is cut off or not a known export of bookmarks",
    rb"(\xef\xbb\xbf)?\s*<": "looks like HTML or XML, but is cut off or not a known export of bookmarks",
    rb"[^\0\n,;\t]*[,;\t][^\0]*\Z": "is in no known format of bookmarks; a table needs a column headed url",
}
_EXPORT_SUFFIXES = (".csv", ".gz", ".htm", ".html", ".json", ".jsonl", ".xml", ".zip")


class _Part(NamedTuple):
    """What one reader reads. `name` is put before its places and errors."""

    format: str
    name: str
    sources: list[Source]
    read: Callable[[], Iterator[Record]]


class Reading:
    """The records of a file. Iterate once; the file closes at the end, or on leaving a `with` block."""

    def __init__(self, parts: list[_Part], closing: ExitStack) -> None:
        self.format = ", ".join(dict.fromkeys(part.format for part in parts if part.format))
        self._parts = parts
        self._closing = closing

    def __iter__(self) -> Iterator[Record]:
        failures = []
        with self._closing:
            for part in self._parts:
                try:
                    yield from _records(part)
                except UnreadableFileError as error:
                    failures.append(f"{part.name}: {error}" if part.name else str(error))
        if failures:
            raise UnreadableFileError("; ".join(failures))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()


def read(
    path: Path, *, max_bytes: int | None = None, progress: Callable[[float], None] | None = None
) -> Reading:
    """Open a file, ZIP or folder. This call and the iteration both may raise UnreadableFileError.

    `max_bytes` limits the unpacked size. `progress` is told the fraction done, now and then.
    """
    with ExitStack() as closing:
        parts = _parts(unpack(path, max_bytes, closing))
        if progress:
            _share_progress([source for part in parts for source in part.sources], progress)
        return Reading(parts, closing.pop_all())


def _parts(sources: list[Source]) -> list[_Part]:
    for dump in DUMPS:
        if tables := dump.tables(sources):
            return [_Part(dump.name, "", tables, partial(dump.read, *tables))]
    parts = []
    for source in sources:
        if found := next((each for each in FORMATS if each.recognises(source.head)), None):
            parts.append(_Part(found.name, source.name, [source], partial(found.read, source)))
        elif not source.name:
            raise UnreadableFileError(_why_unknown(source))
        elif source.name.lower().endswith(_EXPORT_SUFFIXES):
            parts.append(_Part("", "", [source], partial(_skip, source)))
    if not any(part.format for part in parts):
        example = f" ({sources[0].name}: {_why_unknown(sources[0])})" if sources else ""
        raise UnreadableFileError(f"the ZIP or folder holds no file of bookmarks{example}")
    return parts


def _why_unknown(source: Source) -> str:
    for pattern, description in _OTHER_FILES.items():
        if re.match(pattern, source.first_bytes, re.DOTALL):
            return f"the file {description}"
    return "the file is in no known format of bookmarks"


def _skip(source: Source) -> Iterator[Record]:
    yield Record(source.name, None, _why_unknown(source))


def _records(part: _Part) -> Iterator[Record]:
    last = part.sources[-1]
    for record in part.read():
        if last.warning and record.post:
            record = record._replace(problem="; ".join(filter(None, (record.problem, last.warning))))
            last.warning = ""
        yield record._replace(place=f"{part.name}, {record.place}") if part.name else record
    last.progress(1.0)


def _share_progress(sources: list[Source], progress: Callable[[float], None]) -> None:
    """Give each source a stretch of the whole, by its size. The total never goes back."""
    total = sum(source.size for source in sources)
    reached = 0.0

    def report(start: int, size: int, fraction: float) -> None:
        nonlocal reached
        reached = max(reached, (start + size * min(fraction, 1.0)) / total)
        progress(reached)

    start = 0
    for source in sources:
        source.progress = partial(report, start, source.size)
        start += source.size
