from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils.module_loading import import_string

from folkweb.bookmarks import store
from folkweb.jobs import queueing
from folkweb.jobs.models import Job


class Killed(BaseException):
    """Like the death of a process, it gives a job no chance to record anything."""


@pytest.fixture
def second_batch_fails(monkeypatch):
    """Within it, batches hold two bookmarks, and the second call of this function of `store` raises."""

    @contextmanager
    def failing(name, error=Killed):
        real, calls = getattr(store, name), []

        def write(batch):
            if calls:
                raise error
            calls.append(real(batch))

        monkeypatch.setattr(store, "BATCH", 2)
        with monkeypatch.context() as patch:
            patch.setattr(store, name, write)
            try:
                yield
            except Killed:
                Job.objects.update(heartbeat=F("heartbeat") - timedelta(minutes=1))

    return failing


@pytest.fixture
def worker():
    """Does what the scheduler and a worker would."""

    def work():
        queueing.revive()
        for job in Job.objects.filter(state=Job.State.QUEUED):
            import_string(job.task)(job.pk)

    return work
