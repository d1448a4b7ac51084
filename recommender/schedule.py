"""When the recommender is rebuilt, and when its index is made anew."""

from datetime import timedelta

from django.utils import timezone

from folkweb.bookmarks.models import Bookmark
from folkweb.jobs import queueing
from folkweb.jobs.models import Job
from recommender import journal, scoring
from recommender.core.monitor import DAY, YEAR, Cause, Level, Monitor, Since
from recommender.models import Rebuild, Score, SuggestionSettings

KEY, TITLE = "suggestions:model", "Rebuild the recommender"
INDEX_KEY = "suggestions:index"
LARGE_IMPORT = 500
STALE_INDEX = 300  # Each web process reads the bookmarks that the index lacks, so they are kept few.


def request_rebuild(cause: str) -> Job:
    return queueing.enqueue(key=KEY, task="recommender.tasks.rebuild_recommender", title=TITLE, cause=cause)


def check() -> None:
    """An import is left to finish first, since it would outdate the result at once."""
    if (
        queueing.is_busy("suggestions:")
        or queueing.is_busy(queueing.IMPORT_KEY)
        or not Bookmark.objects.exists()
    ):
        return
    scoring.forget_old()
    if not queueing.is_resting(KEY) and (cause := _why_due()):
        request_rebuild(cause)
    elif not queueing.is_resting(INDEX_KEY) and _index_is_stale():
        task = "recommender.tasks.index_bookmarks"
        queueing.enqueue(key=INDEX_KEY, task=task, title="Index bookmarks for suggestions")


def state() -> tuple[Monitor, Since]:
    """The monitor as the admin set it, and what it has to go on."""
    settings, now, last = SuggestionSettings.load(), timezone.now(), _last()
    first = Score.objects.order_by("pk").values_list("created", flat=True).first() or now
    newest = Score.objects.order_by("-pk").values_list("pk", flat=True)[: settings.window]
    this_year = Score.objects.filter(pk__in=newest, created__gte=now - timedelta(seconds=YEAR)).count()
    monitor = Monitor(settings.threshold / 100, settings.window, settings.interval * DAY)
    return monitor.paced(scored=this_year, age=(now - first).total_seconds()), Since(
        scores=list(Score.objects.filter(pk__gt=last.last_score).order_by("pk").values_list("f1", flat=True)),
        level=Level(*last.level) if last.level else None,
        posts=last.report["posts"],
        added=journal.count_after(last.last_write),
        seconds=(now - last.created).total_seconds(),
    )


def _last() -> Rebuild:
    return Rebuild.objects.order_by("pk").last() or Rebuild(last_write=0, last_score=0, report={"posts": 0})


def _why_due() -> str:
    from recommender import files  # NumPy is loaded by the first check, not at start-up.

    last = _last()
    if last.pk and files.model() is None:
        return "The model was missing or damaged"
    monitor, since = state()
    cause = monitor.cause(since)
    if cause is Cause.DROP:
        return "F1 dropped"
    if (imported := journal.count_after(last.last_write, in_bulk=True)) >= LARGE_IMPORT:
        return f"{imported:,} bookmarks were imported or changed in bulk"
    if cause is Cause.GROWTH:
        return f"{since.added:,} bookmarks were added or changed"
    return "The interval passed" if cause else ""


def _index_is_stale() -> bool:
    from recommender import memory

    index = memory.usable_index()
    return index is None or journal.count_after(index.mark.id) >= STALE_INDEX
