"""When the site's tree is built."""

from datetime import timedelta
from typing import Any

from django.forms import model_to_dict
from django.utils import timezone

from folkweb.bookmarks.models import Tally
from folkweb.jobs import queueing
from folkweb.jobs.models import Job
from hierarchy.models import Tree, TreeSettings

KEY, TITLE = "tree", "Build the site's tree"
ENOUGH_CHANGE = 0.02
LONGEST_WAIT = timedelta(days=1)
REST_AFTER_FAILURE = timedelta(minutes=15)


def build_options() -> dict[str, Any]:
    return model_to_dict(TreeSettings.load(), exclude=["id"])


def request_build(cause: str) -> Job:
    task = "hierarchy.tasks.build_site_tree"
    return queueing.enqueue(key=KEY, task=task, title=TITLE, cause=cause, options=build_options())


def build_if_due() -> None:
    """An import is left to finish first, since it would outdate the tree at once."""
    rest_began = timezone.now() - REST_AFTER_FAILURE
    last = Job.objects.filter(key=KEY).exclude(task="").order_by("pk").last()
    resting = last and last.state == Job.State.FAILED and last.heartbeat > rest_began
    if not (resting or queueing.is_busy(KEY) or queueing.is_busy("import:")) and (cause := _why_due()):
        request_build(cause)


def _why_due() -> str:
    tally, tree = Tally.load(), Tree.objects.defer("topics").order_by("pk").last()
    if tree is None:
        return "There was no tree" if tally.listed else ""
    changes = tally.changes - tree.changes
    if changes and (changes >= ENOUGH_CHANGE * tree.listed or tree.created < timezone.now() - LONGEST_WAIT):
        return f"{changes:,} change{'s' * (changes > 1)} to public bookmarks"
    return ""
