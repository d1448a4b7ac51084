from celery import shared_task

from folkweb.exchange import services
from folkweb.jobs.running import run_queued


@shared_task
def import_upload(job_id: int) -> None:
    run_queued(job_id, services.run_import)
    services.discard_uploads()


@shared_task
def sweep_uploads() -> None:
    services.discard_uploads()
