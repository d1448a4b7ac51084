from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone


class Job(models.Model):
    """A piece of background work. The row is the truth; a broker message only says where to look."""

    class State(models.TextChoices):
        QUEUED = "queued", "Waiting"
        RUNNING = "running", "Running"
        DONE = "done", "Done"
        FAILED = "failed", "Failed"

    ACTIVE = [State.QUEUED, State.RUNNING]

    key = models.TextField(help_text="What it works on. One job a key runs, and one more may wait.")
    title = models.TextField()
    cause = models.TextField(blank=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    task = models.TextField(blank=True, help_text="The Celery task; blank if a command runs the job itself.")
    queue = models.TextField(blank=True)
    options = models.JSONField(default=dict)

    state = models.TextField(choices=State, default=State.QUEUED)
    attempts = models.IntegerField(default=0)
    worker = models.TextField(blank=True, help_text="The host and process that took it last.")
    stage = models.TextField(blank=True)
    fraction = models.FloatField(default=0)
    timings = models.JSONField(default=list, help_text="[stage, seconds] for each finished stage.")
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    created = models.DateTimeField(default=timezone.now)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)
    heartbeat = models.DateTimeField(default=timezone.now, help_text="When it was last sent or seen alive.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key", "state"], condition=Q(state__in=["queued", "running"]), name="one_job_a_key"
            )
        ]
        indexes = [models.Index("key", name="job_by_key"), models.Index("state", name="job_by_state")]

    def __str__(self) -> str:
        return self.title

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def seconds(self) -> float | None:
        return ((self.finished or timezone.now()) - self.started).total_seconds() if self.started else None
