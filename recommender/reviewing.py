"""Working through one's untagged bookmarks."""

import time
from collections.abc import Mapping, Sequence

from folkweb.accounts.models import User
from folkweb.bookmarks import changes, index, store
from folkweb.bookmarks.models import Bookmark, Undo
from folkweb.bookmarks.query import Clause, Kind
from folkweb.bookmarks.search import Scope
from folkweb.bookmarks.text import tag_key
from folkweb.jobs import queueing
from folkweb.jobs.models import Job
from folkweb.jobs.running import Progress
from recommender.core.posts import Page, Suggestion
from recommender.services import suggest_for

MEASURED, LEAST_OWN = 1000, 50
_CHUNK, _MOST_READ = 100, 100_000


def untagged(owner: User) -> index.Match:
    return Scope(owner).match([Clause(Kind.STATE, "untagged")])


def suggestions_for(bookmark: Bookmark) -> list[Suggestion]:
    """From everything but the bookmark itself. The older it is, the less one's latest posts say about it."""
    now = time.time()
    moment = now + abs(now - bookmark.created.timestamp())
    text = bookmark.url, bookmark.link, bookmark.host, bookmark.title, bookmark.description
    return suggest_for(Page(bookmark.owner_id, moment, *text), without=bookmark.id if bookmark.tags else None)


def accept(owner: User, tags: Mapping[int, Sequence[str]]) -> Undo:
    """Tag bookmarks by id, but for any that has been given tags in the meantime."""
    return changes.change(owner, list(tags), lambda each: {} if each.tags else {"tags": list(tags[each.id])})


def request_bulk(owner: User) -> Job:
    task = "recommender.tasks.accept_sure_tags"
    return queueing.enqueue(key=_key(owner), task=task, title="Accept the sure suggestions", owner=owner)


def bulk_job(owner: User) -> Job | None:
    return Job.objects.filter(key=_key(owner)).order_by("pk").first()


def accept_sure(job: Job, progress: Progress) -> None:
    """All suggestions are made before any is applied, so that none rests on another."""
    from recommender import reading  # Only a process that suggests needs NumPy.

    assert job.owner
    progress("Measuring precision", 0)
    sure, precision = measure(job.owner)
    ids, tags = index.find(untagged(job.owner)) if precision else [], {}
    for number, chunk in enumerate(reading.in_chunks(ids, _CHUNK)):
        progress("Suggesting tags", number * _CHUNK / len(ids))
        for bookmark in store.load(chunk):
            if names := [each.tag for each in suggestions_for(bookmark) if each.score >= sure]:
                tags[bookmark.id] = names
    progress("Saving")
    job.result = {"undo": accept(job.owner, tags).pk, "precision": precision}


def measure(owner: User) -> tuple[float, float | None]:
    """The score that makes a suggestion sure, and the precision from there up.

    It is measured on tagged bookmarks, each treated as if it were in the queue: on an even sample of the
    owner's or, if they have too few, on the site's newest.
    """
    from recommender import reading
    from recommender.core.calibration import sure_score

    ids = reading.newest_tagged(_MOST_READ, owner=owner.pk)
    ids = ids[:: len(ids) // MEASURED + 1] if len(ids) >= LEAST_OWN else reading.newest_tagged(MEASURED)
    return sure_score(
        [
            (each.score, tag_key(each.tag) in map(tag_key, bookmark.tags))
            for bookmark in store.load(ids)
            for each in suggestions_for(bookmark)
        ]
    )


def _key(owner: User) -> str:
    return f"review:{owner.pk}"
