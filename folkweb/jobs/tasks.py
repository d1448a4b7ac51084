from celery import shared_task

from folkweb.jobs import queueing


@shared_task
def revive_jobs() -> None:
    queueing.revive()
