"""The posts file: JSON Lines with every field of a bookmark."""

from collections.abc import Iterable, Iterator
from datetime import datetime

import orjson

from folkweb.bookmarks.posts import Post
from folkweb.exchange.formats.records import Record


def read(lines: Iterable[bytes]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        try:
            post = Post(**orjson.loads(line))
            post.time = datetime.fromisoformat(str(post.time)) if post.time else None
            post.modified = datetime.fromisoformat(str(post.modified)) if post.modified else None
        except (TypeError, ValueError):
            yield Record(f"line {number}", None, "the line is not a post")
        else:
            yield Record(f"line {number}", post)
