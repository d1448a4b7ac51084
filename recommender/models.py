from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from folkweb.database import Singleton


class SuggestionSettings(Singleton):
    """When the recommender is rebuilt, and how long that may take."""

    threshold = models.FloatField(
        default=2,
        validators=[MinValueValidator(0), MaxValueValidator(100)],
        help_text="Points of F1. A drop of more than this, and more than noise explains, starts a rebuild.",
    )
    window = models.PositiveIntegerField(
        default=1000,
        validators=[MinValueValidator(10), MaxValueValidator(20_000)],
        help_text="F1 is the mean over this many posts, or over a year's posts on a quiet site.",
    )
    interval = models.FloatField(
        default=7,
        validators=[MinValueValidator(0.001), MaxValueValidator(3650)],
        help_text="Days. After so long, any new bookmark starts a rebuild.",
    )
    budget = models.FloatField(
        default=60,
        validators=[MinValueValidator(1), MaxValueValidator(86_400)],
        help_text="Seconds that a rebuild may take, trial runs aside.",
    )


class Write(models.Model):
    """One transaction on tagged bookmarks. Those after the stored index are what the index lacks."""

    stamp = models.BigIntegerField(help_text="Random, so that an index never fits another database.")
    saved = models.TextField(blank=True, help_text="The ids of the bookmarks to read anew.")
    struck = models.TextField(blank=True, help_text="The ids of those whose earlier state no longer holds.")
    count = models.IntegerField(default=0, help_text="How many bookmarks it touched.")

    def __str__(self) -> str:
        return f"Write of {self.count} bookmarks"


class Score(models.Model):
    """The F1 of the suggestions for one post. It names neither the post nor its owner."""

    created = models.DateTimeField(default=timezone.now)
    f1 = models.FloatField()

    def __str__(self) -> str:
        return f"F1 {self.f1:.3f}"


class Rebuild(models.Model):
    """A finished rebuild, whether or not its model was taken."""

    created = models.DateTimeField(default=timezone.now)
    cause = models.TextField()
    last_write = models.BigIntegerField(help_text="The newest Write when its data was read.")
    last_score = models.BigIntegerField(help_text="The newest Score when it ended.")
    level = models.JSONField(null=True, help_text="The monitor's `Level` that it left behind.")
    report = models.JSONField(help_text="The fields of `core.rebuilding.Report`.")

    def __str__(self) -> str:
        return f"Rebuild of {self.created:%Y-%m-%d %H:%M}"
