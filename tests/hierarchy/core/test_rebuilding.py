"""A rebuild stays close to the previous tree, but not at any price."""

import json
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hierarchy.core import Tree
from tests.hierarchy.core.planted import Site, planted_posts, recovery, titles

# Unlike a tree of 20 planted topics, this one can be cut in many equally good ways.
LOPSIDED = (20, 10, 5, 3, 1, 1)


def lopsided_posts(count, seed=0):
    return planted_posts(count, LOPSIDED, tags_per_leaf=12, seed=seed)


def new_interest(count):
    posts = planted_posts(count, (1,), seed=1)
    return [(user, f"new-{link}", [f"new{tag}" for tag in tags]) for user, link, tags in posts]


def kept(before, after):
    return len(set(before) & set(after)) / len(before)


def test_a_tree_comes_back_from_json():
    tree = Site().build(planted_posts(300), min_count=5)

    assert any(leaf.rare_tags for leaf in tree.leaves)
    assert Tree.from_stored(json.loads(json.dumps(asdict(tree)["topics"]))) == tree


def test_a_leaf_may_be_stored_without_rare_tags():
    stored = [{"names": [1], "descriptors": [{"names": [1], "leaves": [{"tags": [1], "neighbours": []}]}]}]

    assert Tree.from_stored(stored).leaves[0].rare_tags == ()


def test_unchanged_data_gives_the_same_tree():
    site, posts = Site(), lopsided_posts(2000)
    texts = titles(posts)
    fresh = site.build(posts[:1500], texts)
    grown = site.build(posts, texts, previous=fresh)

    assert site.build(posts[:1500], texts, previous=fresh) == fresh
    assert site.build(posts, texts, previous=grown) == grown


@pytest.mark.parametrize("seed", [0, 1])
def test_a_few_new_posts_leave_members_names_and_order(seed):
    site, posts = Site(), lopsided_posts(3000, seed)
    before = site.build(posts[:2940], seed=seed)

    after = site.build(posts, previous=before, seed=seed)

    def staying(tree):
        old, new = site.topic_of(before), site.topic_of(tree)
        return np.mean([old.get(tag) == new[tag] for _, _, tags in posts for tag in set(tags)])

    assert staying(after) >= 0.9 > staying(site.build(posts, seed=seed))
    assert kept(*([topic.label for topic in tree.topics] for tree in (before, after))) >= 0.9
    assert kept(*([d.tag for t in tree.topics for d in t.descriptors] for tree in (before, after))) >= 0.9
    assert kept(*([leaf.tags[:3] for leaf in tree.leaves] for tree in (before, after))) >= 0.8


def test_a_tree_grown_in_ten_steps_is_as_coherent_as_a_fresh_one():
    site, posts, tree = Site(), lopsided_posts(1000), None
    for size in range(500, 1001, 50):
        tree = site.build(posts[:size], previous=tree)

    unseen = lopsided_posts(1000, seed=9)
    assert site.coherence(tree, unseen) >= 0.9 * site.coherence(site.build(posts), unseen)


def test_the_poor_tree_of_a_young_site_does_not_last():
    site, posts, tree = Site(), planted_posts(20_000, (3,) * 20), None
    for size in 30, 100, 300, 1000, 3000, 20_000:
        tree = site.build(posts[:size], previous=tree)

    assert len(tree.topics) == 20
    assert recovery(site.topics(tree), depth=1) > 0.95


@pytest.mark.parametrize("steps", [[40], [3, 6, 10, 20, 40]])
def test_a_small_new_interest_gets_a_leaf(steps):
    site, posts = Site(), planted_posts(3000)
    tree = before = site.build(posts, topics=6)

    for size in steps:
        tree = site.build(posts + new_interest(40)[:size], topics=6, previous=tree)

    (leaf,) = (leaf for leaf in tree.leaves if "new0#0#0" in site.named(leaf.tags))
    assert all(tag.startswith("new") for tag in site.named(leaf.tags))
    assert [topic.label for topic in tree.topics] == [topic.label for topic in before.topics]


@pytest.mark.parametrize("steps", [[200], [10, 30, 60, 120, 200]])
def test_a_big_new_interest_gets_a_topic(steps):
    site, posts = Site(), lopsided_posts(2000)
    tree = before = site.build(posts)

    for size in steps:
        tree = site.build(posts + new_interest(200)[:size], previous=tree)

    assert len(tree.topics) == 20
    assert any(all(tag.startswith("new") for tag in site.named(topic.label)) for topic in tree.topics)
    assert kept(*([topic.names[0] for topic in each.topics] for each in (before, tree))) >= 0.7


def test_a_name_yields_only_to_a_much_better_one():
    site, posts = Site(), planted_posts(2000)
    before = site.build(posts, topics=6)
    name, rival = site.named(before.topics[0].names[:3:2])

    def first_names(extra):
        more = [(f"user{number % 40}", f"more{number}", [rival]) for number in range(extra)]
        trees = (site.build(posts + more, topics=6, previous=tree) for tree in (before, None))
        return [site.named(topic.names[0] for topic in tree.topics) for tree in trees]

    rebuilt, fresh = first_names(100)
    assert name in rebuilt
    assert rival in fresh
    assert rival in first_names(1000)[0]


def test_the_papers_method_ignores_the_previous_tree():
    site, posts = Site(), planted_posts(500)

    assert site.build(posts, method="paper", previous=site.build(posts)) == site.build(posts, method="paper")


_POSTS = st.lists(
    st.tuples(
        st.sampled_from("uvwx"),
        st.integers(0, 30).map("link{}".format),
        st.lists(st.integers(0, 60).map("tag{}".format), min_size=1, max_size=6),
    ),
    min_size=1,
    max_size=50,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=20)
@given(old=_POSTS, new=_POSTS, method=st.sampled_from(["default", "paper"]), topics=st.integers(1, 25))
def test_any_tree_can_precede_any_site(old, new, method, topics):
    site = Site()

    tree = site.build(new, topics=topics, previous=site.build(old, method=method))

    placed = [tag for tags in site.topics(tree) for tag in tags]
    assert sorted(placed) == sorted({tag for _, _, tags in new for tag in tags})
    assert len(tree.topics) == len(site.build(new, topics=topics).topics)
    assert site.build(new, topics=topics, previous=tree) == tree
