"""The sparse clustering against the formulas of the paper's section III-A, written out as they stand."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from folkweb.bookmarks.posts import Post
from recommender.core.clocks import WorkClock
from recommender.core.clustering import fit_clusters, public_before, reassign
from recommender.core.history import History
from recommender.core.text import FORM_SHIFT, code_of
from recommender.replaying import corpus_of
from tests.recommender.streams import stream


def literal_scores(counts, post):
    """f for each cluster. counts[k][j] is how often cluster k uses tag j."""
    tags, scores = len(post), []
    for k in range(len(counts)):
        rest = counts.sum(0) - counts[k]
        score_for = score_against = 0
        for j in range(tags):
            inside = (counts[k][j] + 1) / (counts[k].sum() + tags)
            outside = (rest[j] + 1) / (rest.sum() + tags)
            weight = inside / outside if inside > outside else outside / inside
            score_for += post[j] * weight * (inside > outside) / sum(post)
            score_against += post[j] * weight * (outside > inside) / sum(post)
        scores.append(score_for - score_against)
    return np.array(scores)


def fitted(posts, clusters, **options):
    segment = corpus_of(posts).segment
    numbers = public_before(segment, len(segment), len(segment))
    return fit_clusters(segment, numbers, clusters, clock=WorkClock(), **options), History.before(segment, 0)


def forms(*keys):
    return np.array([code_of(key) >> FORM_SHIFT for key in keys])


@pytest.mark.parametrize("seed", range(5))
def test_each_round_moves_posts_as_the_formulas_do(seed):
    random = np.random.default_rng(seed)
    posts = random.random((40, 14)) < 0.15
    posts[np.arange(40), np.arange(40) % 14] = True
    labels = random.integers(9, size=40)
    for _ in range(4):
        counts = np.array([posts[labels == k].sum(0) for k in np.unique(labels)])
        scores = np.array([literal_scores(counts, post) for post in posts])
        labels, objective = reassign(csr_array(posts.astype(np.float32)), labels)
        assert scores[np.arange(40), labels] == pytest.approx(scores.max(1), rel=1e-5)
        assert objective == pytest.approx(scores.max(1).sum(), rel=1e-5)


def test_a_new_post_is_scored_as_the_formulas_do():
    clusters, _ = fitted(stream(120), 6)
    counts = csr_array((clusters.counts, clusters.members, clusters.starts)).toarray().T
    post = np.isin(clusters.vocabulary, [code_of("old1x1"), code_of("old5x0")])
    assert clusters.scores(forms("old1x1", "old5x0", "unknown")) == pytest.approx(
        literal_scores(counts, post)
    )


def test_it_suggests_the_tags_of_the_subject():
    clusters, history = fitted(stream(600), 30)
    assert set(history.names(clusters.suggest(forms("old3x1")))) == {f"old3x{n}" for n in range(5)}


def test_weighing_by_use_keeps_a_rare_tag_from_leading():
    posts = [
        Post(f"https://a.example/{n}", tags) for n, tags in enumerate([["a", "common"]] * 20 + [["b"]] * 40)
    ]
    posts[0].tags = ["a", "common", "rare"]
    posts[20:34] = [replace(post, tags=["b", "common"]) for post in posts[20:34]]
    for by_use, order in (True, ["a", "common", "rare"]), (False, ["a", "rare", "common"]):
        clusters, history = fitted(posts, 2, by_use=by_use)
        assert history.names(clusters.suggest(forms("a")))[:3] == order


def test_private_posts_and_dot_tags_stay_out_of_the_clusters():
    posts = [*stream(50), *stream(50, shift_at=0, start=50, public=False)]
    posts[0].tags.append(".secret")
    clusters, history = fitted(posts, 5)
    assert {name[:3] for name in history.names(clusters.vocabulary)} == {"old"}
