import math

import numpy as np
import pytest

from recommender.core.calibration import sure_score
from recommender.core.clocks import WorkClock
from recommender.core.ranker import Examples, Ranker, fit_ranker, slopes


def examples(posts):
    """A candidate is taken if its first two features, which are far from standard, are both high."""
    features = np.random.default_rng(0).normal(20, 5, (posts, 8, 4)).astype(np.float16)
    real = np.arange(8) < np.full((posts, 1), 7)
    return Examples(features, real, (features[:, :, :2] > 20).all(2) & real, np.ones(posts, np.float32))


def test_the_gradient_is_that_of_the_logistic_loss():
    random, batch = np.random.default_rng(1), examples(3)
    layers = [random.normal(0, 0.5, shape) for shape in [(5, 6), (7, 3), (4, 1)]]
    inputs = random.normal(size=(24, 4))

    def loss():
        chances = Ranker(layers).chances(inputs).reshape(3, 8)[:, :7]
        return -np.log(np.where(batch.taken[:, :7], chances, 1 - chances)).sum() / 3

    for layer, slope in zip(layers, slopes(layers, inputs, batch), strict=True):
        for cell in np.ndindex(layer.shape):
            before = loss()
            layer[cell] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(slope[cell], abs=1e-4)
            layer[cell] -= 1e-7


def test_it_learns_a_rule_that_is_not_linear():
    data = examples(2000)
    ranker = fit_ranker(data, clock=WorkClock(), deadline=math.inf)
    chances = ranker.chances(data.features[data.real].astype(np.float32))
    assert ((chances > 0.5) == data.taken[data.real]).mean() > 0.95


def test_a_feature_that_never_varied_has_no_say():
    data = examples(100)
    data.features[:, :, 3] = 0
    ranker, features = (
        fit_ranker(data, clock=WorkClock(), deadline=math.inf),
        data.features[0].astype(np.float32),
    )
    assert (ranker.chances(features) == ranker.chances(features + np.float32([0, 0, 0, 7]))).all()


def test_it_stops_at_the_deadline():
    clock = WorkClock()
    fit_ranker(examples(2000), clock=clock, deadline=0.02)
    assert 0.015 < clock.now() < 0.025


def test_good_suggestions_do_not_carry_worse_ones_over_the_bar():
    outcomes = [(0.9, True)] * 100 + [(0.8, n < 8) for n in range(10)] + [(0.6, n < 6) for n in range(10)]
    assert sure_score(outcomes) == (0.8, 108 / 110)


@pytest.mark.parametrize(
    "outcomes", [[], [(0.9, True)] * 5 + [(0.2, False)] * 50, [(0.99, True), (0.99, False)] * 50]
)
def test_nothing_is_sure_without_the_measurements(outcomes):
    assert sure_score(outcomes) == (math.inf, None)
