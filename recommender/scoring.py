"""Scoring a new post against what was suggested for it.

An offer is a small file, not a row, so that a suggestion never waits for the database's write lock.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings

from folkweb.bookmarks.models import Bookmark
from folkweb.bookmarks.text import tag_key
from recommender.core.posts import SUGGESTED, f1
from recommender.models import Score

OFFER_SECONDS = 6 * 3600
SCORES_KEPT = 100_000


def note_offer(user: int, link: int, keys: Sequence[str]) -> None:
    _folder().mkdir(parents=True, exist_ok=True)
    offer = _folder() / f"{user}-{link}"
    offer.unlink(missing_ok=True)  # Replacing a file's content would have the file system flush it at once.
    offer.touch(mode=0o600)
    with offer.open("ab") as file:
        file.write("".join(f"{key}\n" for key in keys).encode())


def score(*, bookmark: Bookmark, **signal: Any) -> None:
    """A post without tags says nothing about the suggestions."""
    offer = _folder() / f"{bookmark.owner_id}-{bookmark.link}"
    with suppress(FileNotFoundError):
        offered = offer.read_bytes().decode().split("\n")[:SUGGESTED]  # Two requests may both have written.
        offer.unlink()
        if tags := set(map(tag_key, bookmark.tags)):
            Score.objects.create(f1=f1(len(tags.intersection(offered)), len(tags)))


def newest_score() -> int:
    return Score.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


def forget_old() -> None:
    if (old := Score.objects.filter(pk__lte=newest_score() - SCORES_KEPT)).exists():
        old.delete()
    for offer in _folder().glob("*"):
        with suppress(FileNotFoundError):
            if offer.stat().st_mtime < time.time() - OFFER_SECONDS:
                offer.unlink()


def _folder() -> Path:
    return Path(settings.DATA, "recommender", "offers")
