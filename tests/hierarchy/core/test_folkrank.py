import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.generate import SHAPES, generate_posts
from hierarchy.core import parallel
from hierarchy.core.folkrank import FolkRank, NotConvergedError, Preference, Ranked, accuracy, ranker, solver
from hierarchy.core.folkrank.graph import Graph
from hierarchy.core.folkrank.plain import deviation, plain_scores, random_walk
from hierarchy.core.folkrank.preference import share_out
from hierarchy.core.folksonomy import Folksonomy

PROMISE = 1e-3
SMALL = Folksonomy.from_arrays([1, 1, 2, 2, 9], [3, 17, 3, 5, 8], [-7, -7, 2**62, 2**62, 4])

seeded = settings(max_examples=150, deadline=None, derandomize=True, database=None)


@pytest.fixture
def float32(monkeypatch):
    monkeypatch.setattr(ranker, "LARGE", 0)


@pytest.fixture(scope="module")
def site():
    posts = generate_posts(8000)
    return Folksonomy.from_arrays(*posts.assignments()), posts.leaves()[:40]


@st.composite
def cases(draw):
    ids = [st.integers(-2, draw(st.integers(-2, 8))) for _ in range(3)]
    assignments = draw(st.lists(st.tuples(*ids), min_size=1, max_size=60, unique=True))
    data = Folksonomy.from_arrays(*zip(*assignments, strict=True))

    def some(known, least):
        return st.lists(st.sampled_from(known.tolist()), min_size=least, max_size=4)

    preference = st.builds(
        Preference,
        tags=some(data.tag_ids, 1),
        users=some(data.user_ids, 0),
        resources=some(data.resource_ids, 0),
    )
    return data, draw(st.lists(preference, min_size=1, max_size=6))


def solve_directly(data, preference, damping=0.85, by_use=False, tagged_only=False):
    """Every node's score by a dense solve that shares no code with the product."""
    first_tag, first_resource = len(data.user_ids), len(data.user_ids) + len(data.tag_ids)
    triples = np.column_stack([data.users, data.tags + first_tag, data.resources + first_resource])
    graph = np.zeros((triples.max() + 1,) * 2)
    for triple in triples:
        graph[np.ix_(triple, triple)] += 1 - np.eye(3)
    degrees = graph.sum(axis=0)
    chosen = np.concatenate(
        [
            np.isin(data.user_ids, preference.users),
            np.isin(data.tag_ids, preference.tags),
            np.isin(data.resource_ids, preference.resources),
        ]
    )
    shares = chosen * (degrees if by_use else 1.0)
    weights = np.linalg.solve(np.eye(len(graph)) - damping * graph / degrees, shares / shares.sum())
    scores = (1 - damping) * weights - degrees / degrees.sum()
    if tagged_only:
        listed = np.union1d(triples[chosen[triples[:, 1]]], triples[:, 1])
        scores[np.setdiff1d(np.arange(len(scores)), listed)] = -np.inf
    return scores


def assert_right(data, ranking, exact, top):
    parts = np.split(exact, np.cumsum([len(data.user_ids), len(data.tag_ids)]))
    for (ids, scores), part in zip(ranking, parts, strict=True):
        assert len(set(ids)) == len(scores) == min(top, np.isfinite(part).sum())
        assert np.lexsort((ids, -scores)).tolist() == list(range(len(ids)))
    assert deviation(data, ranking, exact) <= PROMISE


def assert_agrees_with_twin(data, leaves):
    walk, overall = random_walk(data)
    for leaf, ranking in zip(leaves, FolkRank(data).rank(leaves), strict=True):
        assert_right(data, ranking, plain_scores(walk, overall, share_out(data, leaf, None)), 50)


def as_lists(rankings):
    return [[(ids.tolist(), scores.tolist()) for ids, scores in ranking] for ranking in rankings]


@pytest.mark.parametrize("large", [0, ranker.LARGE], ids=["float32", "float64"])
@seeded
@given(
    cases(),
    st.sampled_from([0.01, 0.5, 0.85, 0.99, 0.9999]),
    st.integers(1, 12),
    st.booleans(),
    st.booleans(),
)
def test_agrees_with_a_dense_solve(large, case, damping, top, by_use, tagged_only):
    data, preferences = case
    options = {"by_use": by_use, "tagged_only": tagged_only}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranker, "LARGE", large)
        rankings = FolkRank(data, damping=damping).rank(preferences, top=top, **options)
    for preference, ranking in zip(preferences, rankings, strict=True):
        assert_right(data, ranking, solve_directly(data, preference, damping, **options), top)


@seeded
@given(cases())
def test_the_twin_agrees_with_a_dense_solve(case):
    data, (preference, *_) = case
    scores = plain_scores(*random_walk(data), share_out(data, preference, None))
    assert scores == pytest.approx(solve_directly(data, preference), abs=1e-10)


@pytest.mark.parametrize("shape", SHAPES)
def test_agrees_with_the_twin_on_sites_of_each_shape(shape, float32):
    posts = generate_posts(20_000, shape=SHAPES[shape])
    rarest = [int(posts.tags.max())]
    assert_agrees_with_twin(Folksonomy.from_arrays(*posts.assignments()), [*posts.leaves()[:5], rarest])


def test_a_hub_keeps_its_many_small_terms(float32):
    resources = np.arange(300_000)
    data = Folksonomy.from_arrays(np.minimum(resources, 1), resources % 3, resources)
    assert_agrees_with_twin(data, [[0]])


def test_a_long_chain_is_followed_to_its_end():
    steps = np.arange(150)
    data = Folksonomy.from_arrays(steps // 2, (steps + 1) // 2, steps)
    (ranking,) = FolkRank(data, damping=0.999).rank([[0]], top=200)
    assert_right(data, ranking, solve_directly(data, Preference(tags=[0]), 0.999), 200)


def test_a_preference_needs_no_tag():
    preferences = [Preference(users=[2]), Preference(resources=[-7, 4])]
    for preference, ranking in zip(preferences, FolkRank(SMALL).rank(preferences), strict=True):
        assert_right(SMALL, ranking, solve_directly(SMALL, preference), 50)


def test_equal_scores_go_to_the_smaller_ids():
    resources = np.arange(100)[::-1] - 50
    (ranking,) = FolkRank(Folksonomy.from_arrays([0] * 100, [0] * 100, resources)).rank([[0]], top=3)
    assert ranking.resources.ids.tolist() == [-50, -49, -48]


@pytest.mark.parametrize("large", [0, ranker.LARGE], ids=["float32", "float64"])
def test_results_depend_on_neither_cores_nor_company(site, large, monkeypatch):
    data, leaves = site
    monkeypatch.setattr(ranker, "LARGE", large)
    monkeypatch.setattr(parallel, "cores", lambda: 3)
    together = as_lists(FolkRank(data).rank(leaves))
    monkeypatch.setattr(parallel, "cores", lambda: 1)
    assert as_lists(FolkRank(data).rank(leaves[::-1])) == together[::-1]
    assert as_lists(FolkRank(data).rank(leaves[:2])) == together[:2]


def test_progress_counts_up_in_the_callers_thread(site):
    data, leaves = site
    calls = []
    FolkRank(data).rank(leaves, progress=lambda *counts: calls.append((*counts, threading.get_ident())))
    assert len(calls) > 1
    assert calls == sorted(calls)
    assert calls[-1][0] == len(leaves)
    assert {call[1:] for call in calls} == {(len(leaves), threading.get_ident())}


def test_the_error_bound_holds_at_every_step(site):
    data, leaves = site
    graph, shares = Graph(data), share_out(data, leaves[0], None)
    exact = plain_scores(*random_walk(data), shares, tolerance=1e-14)
    exact = exact[np.concatenate([graph.users.rows, graph.tags.rows + graph.first_tag])] / graph.degrees
    iteration = solver.Solver(graph, 0.85, 1, np.float64)
    iteration.start([graph.seed(shares)])
    for _ in range(8):
        error = np.sqrt(graph.degrees @ (iteration.y[:, 0] / graph.volume - exact) ** 2)
        assert error <= iteration.error[0] <= 10 * error
        iteration.step(np.array([True]))


def test_running_out_of_steps_is_an_error(site, monkeypatch):
    data, leaves = site
    monkeypatch.setattr(solver, "step_limit", lambda damping: 2)
    with pytest.raises(NotConvergedError, match="2 steps"):
        FolkRank(data).rank(leaves)


def test_scores_near_zero_are_left_to_float64(float32):
    data = Folksonomy.from_arrays([0, 0, 1], [0, 1, 1], [0, 1, 2])
    everything = Preference(users=[0, 1], tags=[0, 1], resources=[0, 1, 2])
    (ranking,) = FolkRank(data).rank([everything], by_use=True)
    assert accuracy.needs_float64(Graph(data), ranking, 0.85)
    assert max(np.abs(ranked.scores).max() for ranked in ranking) < 1e-14


def test_deviation_sees_a_wrong_score_and_a_missing_entry():
    exact = solve_directly(SMALL, Preference(tags=[3]))
    (ranking,) = FolkRank(SMALL).rank([[3]])
    ids, scores = ranking.tags
    assert deviation(SMALL, ranking._replace(tags=Ranked(ids, scores * 1.002)), exact) > PROMISE
    assert deviation(SMALL, ranking._replace(tags=Ranked(ids[1:], scores[1:])), exact) > PROMISE


@pytest.mark.parametrize("data", [SMALL, Folksonomy.from_arrays([], [], [])])
def test_no_preferences_give_no_rankings(data):
    assert FolkRank(data).rank([], by_use=True, tagged_only=True) == []


@pytest.mark.parametrize(
    ("preferences", "options", "message"),
    [
        ([[3], [4]], {}, "unknown tag id 4"),
        ([[2**70]], {}, "unknown tag id"),
        ([Preference(users=[3])], {}, "unknown user id 3"),
        ([Preference(resources=[2**62 - 1])], {}, "unknown resource id"),
        ([[]], {}, "at least one"),
        ([Preference()], {}, "at least one"),
        ([3], {}, "list of tag ids"),
        ([[3.0]], {}, "must be integers"),
        ([["css"]], {}, "must be integers"),
        ([[3]], {"top": 0}, "top must"),
        ([[3]], {"top": 1.5}, "top must"),
        ([[3]], {"progress": 1}, "progress must"),
        ([Preference(users=[1])], {"tagged_only": True}, "tagged_only needs"),
    ],
)
def test_a_bad_request_is_refused(preferences, options, message):
    with pytest.raises(ValueError, match=message):
        FolkRank(SMALL).rank(preferences, **options)


@pytest.mark.parametrize("damping", [0, 1, -0.5, float("nan"), "0.85", None])
def test_a_bad_damping_is_refused(damping):
    with pytest.raises(ValueError, match="damping must"):
        FolkRank(SMALL, damping=damping)
