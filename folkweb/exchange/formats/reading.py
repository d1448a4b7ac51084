"""Open a file of bookmarks."""

import gzip
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Self

from folkweb.exchange.formats import posts_file
from folkweb.exchange.formats.records import Record


class Reading:
    """The records of a file, and the name of its format."""

    def __init__(self, path: Path) -> None:
        self.format = "Folkweb posts file"
        self._path = path

    def __iter__(self) -> Iterator[Record]:
        with gzip.open(self._path) if self._path.suffix == ".gz" else self._path.open("rb") as lines:
            yield from posts_file.read(lines)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass


def read(
    path: Path, *, max_bytes: int | None = None, progress: Callable[[float], None] | None = None
) -> Reading:
    return Reading(path)
