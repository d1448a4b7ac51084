"""When to rebuild (Hassan, Karim, Javed and Arshad, section V-D)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Self

DAY = 86_400
YEAR = 365 * DAY
SMALLEST_WINDOW = 50
LEAST_GROWTH, MOST_GROWTH, GROWTH = 20, 10_000, 0.5
# A rebuild straight after a change has seen little of it, so a drop that lasts gets this many.
REBUILDS_A_DROP = 3


class Cause(StrEnum):
    DROP = "drop"
    INTERVAL = "interval"
    GROWTH = "growth"


class Level(NamedTuple):
    """A mean F1, its variance, and how many rebuilds have tried to get back to it."""

    mean: float
    variance: float
    tries: int = 0

    @classmethod
    def of(cls, scores: Sequence[float]) -> Self:
        mean = math.fsum(scores) / len(scores)
        return cls(mean, math.fsum([(score - mean) ** 2 for score in scores]) / len(scores) ** 2)


class Since(NamedTuple):
    """What has happened since the last rebuild, which left `level` behind and saw `posts` posts.

    `scores` holds the F1 of each post, oldest first.
    """

    scores: Sequence[float]
    level: Level | None
    posts: int
    added: int
    seconds: float


@dataclass(frozen=True)
class Monitor:
    """A drop must pass both `threshold` and so many standard `errors`. `interval` is in seconds."""

    threshold: float = 0.02
    window: int = 1000
    interval: float = math.inf
    errors: float = 3.5  # Three would do for one look, but the monitor looks again and again.

    def paced(self, *, scored: int, age: float) -> Self:
        """On a quiet site the window shrinks to a year's posts.

        scored: the posts of the last year. age: seconds since the first post, which may be less than one.
        """
        yearly = round(scored * YEAR / min(max(age, 1), YEAR))
        return replace(self, window=min(self.window, max(yearly, SMALLEST_WINDOW)))

    def cause(self, since: Since) -> Cause | None:
        if self._lost_level(since):
            return Cause.DROP
        if since.added >= min(max(GROWTH * since.posts, LEAST_GROWTH), MOST_GROWTH):
            return Cause.GROWTH
        return Cause.INTERVAL if since.added and since.seconds >= self.interval else None

    def level_to_keep(self, since: Since) -> Level | None:
        """What a rebuild now leaves behind, to be held against F1 until that has a level of its own."""
        if lost := self._lost_level(since):
            return lost._replace(tries=lost.tries + 1) if lost.tries + 1 < REBUILDS_A_DROP else None
        return Level.of(since.scores[-self.window :]) if 2 * len(since.scores) >= self.window else since.level

    def _lost_level(self, since: Since) -> Level | None:
        """The level is that of the first window after the rebuild, once half a window more has come."""
        scores, level = since.scores, since.level
        if 2 * len(scores) >= 3 * self.window:
            level, scores = Level.of(scores[: self.window]), scores[self.window :]
        if level is None or 2 * len(scores) < self.window:
            return None
        recent = Level.of(scores[-self.window :])
        noise = self.errors * math.sqrt(level.variance + recent.variance)
        return level if level.mean - recent.mean > max(self.threshold, noise) else None
