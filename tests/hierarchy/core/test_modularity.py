import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from hierarchy.core.modularity import HARD, Bound, Goal

seeds = given(st.integers(0, 10**6))
quick = settings(derandomize=True, database=None, deadline=None, max_examples=25)


def random_graph(nodes, rng):
    weights = rng.random((nodes, nodes)) * (rng.random((nodes, nodes)) < 0.2)
    return weights + weights.T


def plain_modularity(weights, groups, resolution):
    shares = weights / weights.sum()
    chance = np.outer(shares.sum(axis=1), shares.sum(axis=1))
    return (shares - resolution * chance)[np.equal.outer(groups, groups)].sum()


@quick
@seeds
def test_no_single_move_improves_a_refined_split(seed):
    rng = np.random.default_rng(seed)
    weights = random_graph(24, rng)
    goal = Goal(csr_array(weights), [Bound(np.ones(24), 2, 8)], resolution=1.3)

    groups = goal.refine(np.arange(24) % 4, rng, heat=0.2)

    reached = plain_modularity(weights, groups, 1.3)
    assert goal.value(groups) == pytest.approx((0, reached))
    for node, group in np.ndindex(24, 4):
        moved = np.where(np.arange(24) == node, group, groups)
        if all(2 <= size <= 8 for size in np.bincount(moved)):
            assert plain_modularity(weights, moved, 1.3) <= reached + 1e-12


@quick
@seeds
def test_a_hard_bound_is_met_from_any_start_and_against_another(seed):
    rng = np.random.default_rng(seed)
    loads = np.round(1000 / rng.permutation(np.arange(3, 103)))
    hard = Bound(loads, 0.005 * loads.sum(), 0.15 * loads.sum(), priority=HARD)
    impossible = Bound(np.ones(100), low=50)
    lopsided = np.maximum(0, np.arange(100) - 80)

    groups = Goal(csr_array(random_graph(100, rng)), [hard, impossible]).refine(lopsided, rng, heat=0.1)

    totals = np.bincount(groups, loads, minlength=20)
    assert hard.low <= totals.min() <= totals.max() <= hard.high
