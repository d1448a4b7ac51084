from celery import shared_task


@shared_task
def check_recommender() -> None:
    """Runs every few seconds."""
