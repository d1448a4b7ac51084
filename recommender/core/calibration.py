"""Which suggestions are right often enough to be accepted unseen."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.optimize import isotonic_regression

from recommender.core.posts import SURE_PRECISION

LEAST_MEASURED = 20
LEAST_SCORE = 0.5  # However lucky it was in a sample, a tag that the ranker itself doubts is not sure.


def sure_score(outcomes: Sequence[tuple[float, bool]]) -> tuple[float, float | None]:
    """The lowest score that is itself right 70% of the time, and the precision from there up.

    outcomes: a score, and whether the tag was taken. Precision at a score is read from an isotonic fit, so
    the best suggestions can't carry worse ones. Too few measurements make no score sure.
    """
    if len(outcomes) >= LEAST_MEASURED:
        scores, taken = np.array(outcomes).T
        distinct, group, counts = np.unique(scores, return_inverse=True, return_counts=True)
        precision = isotonic_regression(np.bincount(group, taken) / counts, weights=counts).x
        lowest = float(
            distinct[(precision >= SURE_PRECISION) & (distinct >= LEAST_SCORE)].min(initial=math.inf)
        )
        if len(sure := taken[scores >= lowest]) >= LEAST_MEASURED:
            return lowest, float(sure.mean())
    return math.inf, None
