"""What every reader gives."""

from typing import NamedTuple

from folkweb.bookmarks.posts import Post


class Record(NamedTuple):
    """One entry of a file. `place` finds it again: "line 12", "bookmark 3".

    With a post, `problem` tells what was wrong but mended; without one, why the entry is skipped.
    """

    place: str
    post: Post | None
    problem: str = ""


class UnreadableFileError(ValueError):
    """The file, or the rest of it, can't be read. The message names the cause."""
