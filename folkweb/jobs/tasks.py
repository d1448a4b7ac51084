from celery import shared_task

from folkweb.jobs import queueing
from folkweb.sqlite import checkpoint_if_due


@shared_task
def revive_jobs() -> None:
    queueing.revive()
    checkpoint_if_due()  # For writes other than those of bookmarks.
