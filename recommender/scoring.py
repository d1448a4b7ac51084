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
from folkweb.datafolder import write_whole
from recommender.core.posts import f1
from recommender.models import Score

OFFER_SECONDS = 6 * 3600
SCORES_KEPT = 100_000


def note_offer(user: int, link: int, keys: Sequence[str]) -> None:
    _folder().mkdir(parents=True, exist_ok=True)
    with suppress(FileNotFoundError):  # Another request about this link took the draft; its offer stands.
        write_whole(_folder() / f"{user}-{link}", "\n".join(keys).encode())


def score(*, bookmark: Bookmark, **signal: Any) -> None:
    """A post without tags says nothing about the suggestions."""
    offer = _folder() / f"{bookmark.owner_id}-{bookmark.link}"
    with suppress(FileNotFoundError):
        offered = offer.read_bytes().decode().split("\n")
        offer.unlink()
        if tags := set(map(tag_key, bookmark.tags)):
            Score.objects.create(f1=f1(len(tags.intersection(offered)), len(tags)))


def newest_score() -> int:
    return Score.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


def forget_old() -> None:
    Score.objects.filter(pk__lte=newest_score() - SCORES_KEPT).delete()
    for offer in _folder().glob("*"):
        with suppress(FileNotFoundError):
            if offer.stat().st_mtime < time.time() - OFFER_SECONDS:
                offer.unlink()


def _folder() -> Path:
    return Path(settings.DATA, "recommender", "offers")
