from celery import shared_task

from folkweb.jobs.running import run_queued
from folkweb.preferences import leaving, visibility


@shared_task
def apply_exclusion(job_id: int) -> None:
    run_queued(job_id, visibility.relist_public)


@shared_task
def apply_dot_tags(job_id: int) -> None:
    run_queued(job_id, visibility.relist_dot_tagged)


@shared_task
def erase_account(job_id: int) -> None:
    run_queued(job_id, leaving.erase)
