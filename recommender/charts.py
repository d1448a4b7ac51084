"""The geometry of the charts, in percent of their frame; templates draw them as SVG."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from django.template.loader import render_to_string

from folkweb.templating import day
from recommender.core import tuning
from recommender.models import Rebuild

if TYPE_CHECKING:
    from recommender.core.replay import Replay

POINTS = 200
CELLS = 20

Tick = tuple[float, str]


class Line(NamedTuple):
    """`marks` are its rebuilds: where, and why."""

    name: str
    points: str
    last: float
    marks: list[Tick]


class Timeline(NamedTuple):
    lines: list[Line]
    across: list[Tick]
    up: list[Tick]


class Heatmap(NamedTuple):
    """`cells` are x, y, side and a shade from 0 to 1; `low` and `high` the values at those ends."""

    cells: list[tuple[float, float, float, float]]
    low: float
    high: float
    trials: list[tuple[float, float]]
    chosen: tuple[float, float]
    across: Sequence[Tick]
    up: Sequence[Tick]


def timeline_of(
    scores: Sequence[tuple[int, datetime, float]], rebuilds: Sequence[Rebuild], window: int
) -> Timeline:
    """The site's F1. scores: id, time and F1, oldest first."""
    ids, times, values = zip(*scores, strict=True)
    marks = [
        (bisect_right(ids, each.last_score), f"{each.cause}, {day(each.created)}")
        for each in rebuilds
        if each.last_score >= ids[0] - 1
    ]
    across = [(share, day(times[share * (len(times) - 1) // 100])) for share in (0, 50, 100)]
    return _timeline({"F1": (values, marks)}, window, across)


def plot_of(replays: Mapping[str, "Replay"]) -> str:
    """An SVG file of each policy's F1."""
    series = {
        name: (replay.scores or [0], [(event.posts, str(event.cause)) for event in replay.events])
        for name, replay in replays.items()
    }
    first = next(iter(replays.values()))
    across = [(share, f"{len(first.scores) * share // 100:,}") for share in range(0, 101, 25)]
    context = {"chart": _timeline(series, first.monitor.window, across), "window": first.monitor.window}
    return render_to_string("recommender/plot.svg", context)


def surfaces_of(trials: Sequence[tuning.Trial], chosen: tuning.Trial) -> list[Heatmap]:
    """The fits of F1 and of time, with N across and K up."""
    posts, clusters, _, _ = map(np.array, zip(*trials, strict=True))
    centres, side = (np.arange(CELLS) + 0.5) / CELLS, 100 / CELLS
    grid = [each.min() + centres * np.ptp(each) for each in (posts, clusters)]

    def place(trial: tuning.Trial) -> tuple[float, float]:
        across, up = (trial[0] - posts.min()) / np.ptp(posts), (trial[1] - clusters.min()) / np.ptp(clusters)
        return round(100 * across, 1), round(100 - 100 * up, 1)

    across = [(share, f"{round(posts.min() + np.ptp(posts) * share / 100):,}") for share in (0, 50, 100)]
    up = [
        (100 - share, f"{round(clusters.min() + np.ptp(clusters) * share / 100)}") for share in (0, 50, 100)
    ]
    maps = []
    for surface in tuning.surfaces(trials):
        values = surface.over(*grid).clip(0)
        shades = (values - values.min()) / (np.ptp(values) + 1e-12)
        cells = [
            (n * side, 100 - (k + 1) * side, side, round(shade, 2))
            for (n, k), shade in np.ndenumerate(shades)
        ]
        maps.append(
            Heatmap(cells, values.min(), values.max(), list(map(place, trials)), place(chosen), across, up)
        )
    return maps


def _timeline(
    series: Mapping[str, tuple[Sequence[float], Sequence[tuple[int, str]]]],
    window: int,
    across: Sequence[Tick],
) -> Timeline:
    """Each line is the mean over the last `window` scores; the first few would only show noise."""
    count = max(len(scores) for scores, _ in series.values())
    ends = np.unique(np.linspace(min(window, count) // 10 + 1, count, POINTS).astype(int))
    starts = np.maximum(ends - window, 0)
    sums = [np.cumsum([0, *scores]) for scores, _ in series.values()]
    means = np.array([(each[ends] - each[starts]) / (ends - starts) for each in sums])
    step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.2) if np.ptp(means) <= 5 * step)
    low, high = math.floor(means.min() / step), math.floor(means.max() / step) + 1
    heights = 100 * (high - means / step) / (high - low)
    lines = [
        Line(
            name,
            " ".join(f"{100 * end / count:.1f},{y:.1f}" for end, y in zip(ends, heights[row], strict=True)),
            float(means[row, -1]),
            [(round(100 * posts / count, 1), cause) for posts, cause in marks],
        )
        for row, (name, (_, marks)) in enumerate(series.items())
    ]
    up = [
        (round(100 * (high - tick) / (high - low), 1), f"{tick * step:.2f}") for tick in range(low, high + 1)
    ]
    return Timeline(lines, list(across), up)
