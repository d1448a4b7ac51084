"""Saving one bookmark as a person or their program gave it."""

from typing import Any

from django.core.exceptions import ValidationError
from django.dispatch import Signal
from django.utils import timezone

from folkweb.accounts.models import User
from folkweb.bookmarks import store
from folkweb.bookmarks.links import BadURLError, link_of
from folkweb.bookmarks.models import Bookmark
from folkweb.bookmarks.text import MAX_TAG_LENGTH, MAX_TAGS, distinct_tags
from folkweb.jobs.queueing import send

# Sent with `bookmark` after a new one is saved here, never by an import. A receiver's error is only logged.
posted = Signal()


class AlreadySavedError(ValidationError):
    def __init__(self, existing: Bookmark) -> None:
        super().__init__({"url": "You have already saved this link."})
        self.existing = existing


def saved_as(owner: User, url: str) -> Bookmark | None:
    """The owner's bookmark of this link, however it was spelled."""
    try:
        return Bookmark.objects.filter(owner=owner, link=link_of(url.strip()).id).first()
    except BadURLError:
        return None


def create(owner: User, *, fetch: bool = True, **fields: Any) -> Bookmark:
    """`fields` are Bookmark's. With `fetch`, a worker fills in a missing title from the page."""
    now = timezone.now()
    bookmark = Bookmark(owner=owner, **{"created": now, "modified": now} | fields)
    with store.writing():
        _check_and_save(bookmark)
    if fetch and not bookmark.title:
        send("folkweb.bookmarks.tasks.fill_in_from_page", bookmark.id)
    posted.send_robust(Bookmark, bookmark=bookmark)
    return bookmark


def update(owner: User, bookmark_id: int, **fields: Any) -> Bookmark:
    """Change only the given fields. Raises DoesNotExist unless the bookmark is the owner's."""
    with store.writing():
        bookmark = Bookmark.objects.get(owner=owner, pk=bookmark_id)
        link = bookmark.link
        for name, value in {"modified": timezone.now(), **fields}.items():
            setattr(bookmark, name, value)
        _check_and_save(bookmark, former_link=link)
    return bookmark


def check_tags(names: list[str]) -> list[str]:
    tags = distinct_tags(names)
    if len(tags) > MAX_TAGS:
        raise ValidationError({"tags": f"A bookmark takes at most {MAX_TAGS:,} tags."})
    if any(len(tag) > MAX_TAG_LENGTH for tag in tags):
        raise ValidationError(
            {"tags": f"A tag has at most {MAX_TAG_LENGTH} characters. Commas separate tags."}
        )
    return tags


def _check_and_save(bookmark: Bookmark, *, former_link: int | None = None) -> None:
    bookmark.url = bookmark.url.strip()
    try:
        bookmark.link, bookmark.host = link_of(bookmark.url)
    except BadURLError as error:
        raise ValidationError({"url": f"This can't be saved, as {error}."}) from error
    bookmark.tags = check_tags(bookmark.tags)
    if bookmark.link != former_link:
        if existing := Bookmark.objects.filter(owner_id=bookmark.owner_id, link=bookmark.link).first():
            raise AlreadySavedError(existing)
        if bookmark.imported and bookmark.imported_link is None:
            bookmark.imported_link = former_link
    store.save([bookmark])
