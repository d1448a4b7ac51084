import numpy as np
import pytest

from recommender.core.monitor import DAY, REBUILDS_A_DROP, YEAR, Cause, Level, Monitor, Since


def noise(size, chance, seed=0):
    """F1 of posts with three tags, each of which is suggested with this chance."""
    return (np.random.default_rng(seed).binomial(3, chance, size) / 4).tolist()


def since(scores, level=None, **changes):
    return Since(scores, level, posts=10**6, added=0, seconds=0)._replace(**changes)


def ever_fires(monitor, scores):
    return any(monitor.cause(since(scores[:end])) for end in range(1500, len(scores), 125))


def test_standard_errors_keep_it_from_firing_on_noise():
    streams = [noise(10_000, 0.4, seed) for seed in range(30)]
    assert sum(ever_fires(Monitor(errors=0), scores) for scores in streams) >= 5
    assert sum(ever_fires(Monitor(), scores) for scores in streams) <= 1


def test_a_drop_must_pass_the_threshold():
    scores = [0.4] * 1000 + [0.37] * 1000
    assert Monitor().cause(since(scores)) is Cause.DROP
    assert Monitor(threshold=0.04).cause(since(scores)) is None


def test_a_drop_just_after_a_rebuild_is_held_against_the_level_before():
    level = Monitor().level_to_keep(since(noise(1000, 0.5)))
    assert Monitor().cause(since(noise(500, 0.2), level)) is Cause.DROP
    assert Monitor().cause(since(noise(500, 0.5, seed=1), level)) is None


def test_a_drop_that_no_rebuild_mends_becomes_the_new_level():
    level, rebuilds = Level.of(noise(1000, 0.5)), 0
    while Monitor().cause(state := since(noise(500, 0.2), level)):
        level, rebuilds = Monitor().level_to_keep(state), rebuilds + 1
    assert rebuilds == REBUILDS_A_DROP


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seconds": 2 * DAY, "added": 1}, Cause.INTERVAL),
        ({"seconds": 2 * DAY}, None),
        ({"seconds": DAY / 2, "added": 1}, None),
        ({"posts": 100, "added": 50}, Cause.GROWTH),
        ({"posts": 100, "added": 49}, None),
        ({"added": 10_000}, Cause.GROWTH),
    ],
)
def test_time_and_growth_start_a_rebuild(changes, cause):
    assert Monitor(interval=DAY).cause(since([], **changes)) is cause


@pytest.mark.parametrize(
    ("scored", "age", "window"),
    [(5000, 3 * YEAR, 1000), (200, 3 * YEAR, 200), (3, YEAR, 50), (70, 7 * DAY, 1000)],
)
def test_the_window_shrinks_on_a_quiet_site(scored, age, window):
    assert Monitor().paced(scored=scored, age=age).window == window
