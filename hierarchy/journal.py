"""Which bookmarks a reader changed last, so that every web process can mend its counts, not redo them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Subquery

from folkweb.accounts.models import User
from folkweb.bookmarks.models import Bookmark, OwnTally
from hierarchy.models import Reader

LENGTH = 100


def record(*, before: Sequence[Bookmark], after: Sequence[Bookmark], **signal: Any) -> None:
    """Called within each write. It adds one entry for each step that `OwnTally.changes` takes."""
    touched = defaultdict(set)
    for bookmark in (*before, *after):
        touched[bookmark.owner_id].add(bookmark.id)
    for owner, earlier in Reader.objects.filter(owner__in=touched).values_list("owner", "touched"):
        Reader.objects.filter(owner=owner).update(touched=[*earlier, *touched[owner]][-LENGTH:])


def latest_changes(owner: User) -> tuple[int, list[int]]:
    """The number of their changes, and the bookmarks of the last few, oldest first, read at one moment."""
    touched = Subquery(Reader.objects.filter(owner=owner).values("touched"))
    changes, ids = OwnTally.objects.filter(owner=owner).values_list("changes", touched).first() or (0, None)
    return changes, ids or []
