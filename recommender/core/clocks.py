"""What a budget counts: seconds on a live site, and work in a replay, which must come out the same twice."""

import time
from typing import Protocol


class Clock(Protocol):
    def now(self) -> float: ...

    def spend(self, seconds: float) -> None:
        """Hear of work that takes about this long on one ordinary core."""


class WallClock:
    def now(self) -> float:
        return time.perf_counter()

    def spend(self, seconds: float) -> None:
        """Real time passes by itself."""


class WorkClock:
    def __init__(self) -> None:
        self._spent = 0.0

    def now(self) -> float:
        return self._spent

    def spend(self, seconds: float) -> None:
        self._spent += seconds
