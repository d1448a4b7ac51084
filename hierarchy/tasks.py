from celery import shared_task

from folkweb.jobs.running import run_queued
from hierarchy import schedule


@shared_task
def check_site_tree() -> None:
    schedule.build_if_due()


@shared_task
def build_site_tree(job_id: int) -> None:
    from hierarchy import building  # Only the worker that builds needs NumPy and its kin.

    run_queued(job_id, building.build)
