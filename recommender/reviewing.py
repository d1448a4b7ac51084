"""Working through one's untagged bookmarks."""

import math
import time
from collections.abc import Mapping, Sequence

from folkweb.accounts.models import User
from folkweb.bookmarks import changes, index, listing
from folkweb.bookmarks.models import Bookmark, Undo
from folkweb.bookmarks.query import Clause, Kind
from folkweb.bookmarks.search import Scope
from folkweb.jobs import queueing
from folkweb.jobs.models import Job
from folkweb.jobs.running import Progress
from recommender.core.posts import Page, Suggestion
from recommender.services import suggest_for

_CHUNK = 100


def untagged(owner: User) -> index.Match:
    return Scope(owner).match([Clause(Kind.STATE, "untagged")])


def with_suggestions(owner: User, ids: Sequence[int]) -> list[tuple[Bookmark, list[Suggestion]]]:
    now = time.time()
    return [
        (each, suggest_for(Page(owner.pk, now, each.url, each.link, each.host, each.title, each.description)))
        for each in listing.shown(Scope(owner), ids)
    ]


def sure_score() -> float:
    """Suggestions from this score up were measured to be right at least 70% of the time."""
    from recommender import files

    model = files.model()
    return model.sure if model else math.inf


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
    assert job.owner
    ids, sure, tags = index.find(untagged(job.owner)), sure_score(), {}
    for start in range(0, len(ids), _CHUNK):
        progress("Suggesting tags", start / len(ids))
        for bookmark, suggestions in with_suggestions(job.owner, ids[start : start + _CHUNK]):
            if names := [each.tag for each in suggestions if each.score >= sure]:
                tags[bookmark.id] = names
    progress("Saving")
    job.result = {"undo": accept(job.owner, tags).pk}


def _key(owner: User) -> str:
    return f"review:{owner.pk}"
