"""One bookmark from two of the same link."""

from operator import attrgetter

from folkweb.bookmarks.models import Bookmark
from folkweb.bookmarks.text import MAX_TAG_LENGTH, MAX_TAGS, distinct_tags

_CONTENT = attrgetter("title", "description", "notes", "tags", "created", "public", "unread", "archived")


def merge(kept: Bookmark, other: Bookmark) -> bool:
    """Unite the tags and text, keep the earliest date, and let private win. Says whether `kept` changed."""
    before = _CONTENT(kept)
    if kept.title in {"", kept.url}:
        kept.title = other.title or kept.title
    elif other.title not in {"", other.url} and other.title.casefold() not in kept.title.casefold():
        kept.notes = _unite(kept.notes, f"Also titled: {other.title}")
    kept.description = _unite(kept.description, other.description)
    kept.notes = _unite(kept.notes, other.notes)
    kept.tags = distinct_tags(kept.tags + other.tags)
    fit_tags(kept)
    kept.created = min(kept.created, other.created)
    kept.public &= other.public
    kept.unread |= other.unread
    kept.archived |= other.archived
    if _CONTENT(kept) == before:
        return False
    kept.modified = max(kept.modified, other.modified)
    return True


def fit_tags(bookmark: Bookmark) -> int:
    """Move tags that are too long, or too many, to the notes. Says how many."""
    tags = bookmark.tags
    if len(tags) <= MAX_TAGS and max(map(len, tags), default=0) <= MAX_TAG_LENGTH:
        return 0
    bookmark.tags = [tag for tag in tags if len(tag) <= MAX_TAG_LENGTH][:MAX_TAGS]
    fitting = set(bookmark.tags)
    bookmark.notes = _unite(bookmark.notes, "Tags: " + ", ".join(tag for tag in tags if tag not in fitting))
    return len(tags) - len(fitting)


def _unite(first: str, second: str) -> str:
    if second in first:
        return first
    return second if first in second else f"{first}\n\n{second}"
