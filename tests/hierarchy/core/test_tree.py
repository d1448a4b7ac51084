"""What `build_tree` promises, on planted, tiny and arbitrary sites."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from hierarchy.core import likeness
from hierarchy.core.folksonomy import Folksonomy
from hierarchy.core.levels import Tree
from hierarchy.core.tree import METHODS, build_tree
from tests.hierarchy.core.planted import planted_posts, recovery


def grow(posts, **options):
    """The tree by name."""
    folksonomy = Folksonomy.from_posts(posts)
    return build_tree(folksonomy, **options).to_dict(folksonomy.tag_names)["topics"]


def leaves_of(topic):
    return [leaf["tags"] for descriptor in topic["descriptors"] for leaf in descriptor["leaves"]]


def tags_of(topic):
    return [tag for leaf in leaves_of(topic) for tag in leaf]


def topic_shares(posts, topics):
    uses = Counter(tag for _, _, tags in posts for tag in set(tags))
    totals = np.array([sum(uses[tag] for tag in tags_of(topic)) for topic in topics])
    return totals / totals.sum()


def topic_names(posts, **options):
    """Every name and stand-in of every topic."""
    folksonomy = Folksonomy.from_posts(posts)
    tree = build_tree(folksonomy, **options)
    return [[folksonomy.tag_names[tag] for tag in topic.names] for topic in tree.topics]


def assert_well_formed(tree, folksonomy, method):
    uses = dict(zip(folksonomy.tag_ids.tolist(), np.bincount(folksonomy.tags), strict=True))

    def assert_largest_first(groups):
        sizes = [sum(uses[tag] for leaf in leaves for tag in leaf.tags) for leaves in groups]
        assert sizes == sorted(sizes, reverse=True)
        assert sizes[-1] > 0

    tags = [tag for leaf in tree.leaves for tag in leaf.tags]
    assert len(tags) == len(set(tags))
    assert {type(tag) for tag in tags} == {int}
    assert_largest_first(Tree((topic,)).leaves for topic in tree.topics)
    for number, leaf in enumerate(tree.leaves):
        assert len(set(leaf.neighbours)) == len(leaf.neighbours) <= 6
        assert set(leaf.neighbours) <= set(range(len(tree.leaves))) - {number}
        assert method == "paper" or len(leaf.tags) <= 40
    for topic in tree.topics:
        assert_largest_first(descriptor.leaves for descriptor in topic.descriptors)
        assert len({descriptor.tag for descriptor in topic.descriptors}) == len(topic.descriptors)
        for descriptor in topic.descriptors:
            assert_largest_first([leaf] for leaf in descriptor.leaves)
            assert method == "paper" or len(descriptor.leaves) <= 4
        for group, leaves in [(topic, Tree((topic,)).leaves), *((d, d.leaves) for d in topic.descriptors)]:
            members = tags if method == "paper" else [tag for leaf in leaves for tag in leaf.tags]
            assert 1 <= len(set(group.names)) == len(group.names) <= 8
            assert set(group.names) <= set(members)


@pytest.mark.parametrize("shape", [(3,) * 6, (2, 5, 3, 4), (3,) * 20])
def test_a_planted_tree_is_recovered(shape):
    topics = grow(planted_posts(100 * sum(shape), shape), topics=len(shape), leaves=sum(shape))

    assert recovery([tags_of(topic) for topic in topics], depth=1) == 1
    assert recovery([leaf for topic in topics for leaf in leaves_of(topic)], depth=2) > 0.95


def test_a_planted_tree_is_recovered_from_the_strongest_links_alone(monkeypatch):
    monkeypatch.setattr(likeness, "_MOST_LINKS", 2000)

    topics = grow(planted_posts(2000), topics=6, leaves=18)

    assert recovery([tags_of(topic) for topic in topics], depth=1) == 1


def test_neighbours_are_first_the_leaves_of_the_same_planted_topic():
    folksonomy = Folksonomy.from_posts(planted_posts(2000))
    leaves = build_tree(folksonomy, topics=6, leaves=18).leaves
    planted = [folksonomy.tag_names[leaf.tags[0]].split("#")[0] for leaf in leaves]

    for leaf, topic in zip(leaves, planted, strict=True):
        assert [planted[other] for other in leaf.neighbours[:2]] == [topic, topic]


def test_a_lopsided_site_is_balanced():
    posts = planted_posts(4000, (30, 10, 5, 1, 1, 1), tags_per_leaf=12)

    topics = grow(posts)

    shares = topic_shares(posts, topics)
    assert len(shares) == 20
    assert 0.01 <= shares.min() <= shares.max() <= 0.15
    assert len({tag for topic in topics for tag in topic["label"]}) == 40


def test_only_a_tag_heavier_than_the_bound_makes_a_topic_exceed_it():
    posts = [(user, link, [*tags, "imported"]) for user, link, tags in planted_posts(2000, (3,) * 10)]

    topics = grow(posts)

    shares = topic_shares(posts, topics)
    assert "imported" in tags_of(topics[0])
    assert 0.005 <= shares[1:].min() <= shares[1:].max() <= 0.15


@pytest.mark.parametrize("users", [1, 40])
def test_a_tag_that_goes_with_everything_names_nothing(users):
    posts = planted_posts(2000, users=users)
    for _, _, tags in posts[::3]:
        tags.append("à lire")

    topics = grow(posts, topics=6)

    assert any("à lire" in tags_of(topic) for topic in topics)
    assert all("à lire" not in names for names in topic_names(posts, topics=6))
    assert all(descriptor["tag"] != "à lire" for topic in topics for descriptor in topic["descriptors"])


def test_one_members_own_tag_names_no_topic():
    posts = planted_posts(2000) + [("user0", f"own{n}", ["mine", f"0#0#{n % 8}"]) for n in range(400)]

    assert any("mine" in tags_of(topic) for topic in grow(posts, topics=6))
    assert all("mine" not in names for names in topic_names(posts, topics=6))


def test_an_opinion_that_others_do_not_share_names_no_topic():
    posts = [
        (f"user{(number + fan) % 40}", link, [*tags, "great"] if fan == 0 and tags[0][0] == "0" else tags)
        for number, (_, link, tags) in enumerate(planted_posts(1000))
        for fan in range(3)
    ]

    assert all("great" not in names for names in topic_names(posts, topics=6))


def test_spellings_share_a_leaf_and_never_a_label():
    spellings = {"0#0#0": "book", "0#0#1": "books", "2#0#0": "web-design", "2#1#0": "webdesign"}
    posts = [(u, link, [spellings.get(tag, tag) for tag in tags]) for u, link, tags in planted_posts(2000)]

    leaves = [leaf for topic in grow(posts, topics=6) for leaf in leaves_of(topic)]
    names = [name for names in topic_names(posts, topics=6) for name in names]

    for pair in {"book", "books"}, {"web-design", "webdesign"}:
        (leaf,) = (leaf for leaf in leaves if pair <= set(leaf))
        assert not pair <= set(leaf[:3])
        assert len(pair & set(names)) == 1


def test_a_plural_that_many_use_for_another_subject_stays_apart():
    words = {"0#0#0": "window", "1#0#0": "windows"}
    posts = [(u, link, [words.get(tag, tag) for tag in tags]) for u, link, tags in planted_posts(3000)]

    assert not any({"window", "windows"} <= set(tags_of(topic)) for topic in grow(posts, topics=6))


def test_tags_that_never_share_a_post_are_grouped_by_their_links():
    posts = [(f"user{n}", link, [tag]) for _, link, tags in planted_posts(1500) for n, tag in enumerate(tags)]

    assert recovery([tags_of(topic) for topic in grow(posts, topics=6)], depth=1) > 0.9


@pytest.mark.parametrize("method", METHODS)
def test_a_post_with_a_thousand_tags_adds_none_of_them(method):
    posts = [*planted_posts(30), ("spammer", "spam", [f"spam{n}" for n in range(1000)])]

    tags = [tag for topic in grow(posts, method=method) for tag in tags_of(topic)]

    assert tags
    assert not any(tag.startswith("spam") for tag in tags)


@pytest.mark.parametrize("method", METHODS)
def test_no_posts_give_an_empty_tree(method):
    assert build_tree(Folksonomy.from_posts([]), method=method) == Tree(())


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("users", "most_tags"), [(40, None), (1, None), (40, 1), (1, 1)])
@pytest.mark.parametrize("count", [1, 30, 500])
def test_small_sites_give_a_tree(method, count, users, most_tags):
    posts = [(user, link, tags[:most_tags]) for user, link, tags in planted_posts(count, users=users)]
    folksonomy = Folksonomy.from_posts(posts)

    tree = build_tree(folksonomy, method=method)

    assert_well_formed(tree, folksonomy, method)
    assert len(tree.topics) <= min(20, count)
    assert count == 1 or len(tree.topics) > 1
    assert count == 1 or all(len(topic.label) == 2 for topic in tree.topics)


@pytest.mark.parametrize("method", METHODS)
def test_a_site_where_no_tag_is_used_twice_keeps_them_all(method):
    topics = grow([("ann", f"link{n}", [f"tag{n}"]) for n in range(100)], method=method)

    assert sum(len(tags_of(topic)) for topic in topics) == 100


def test_min_count_is_the_least_use_of_a_tag():
    posts = planted_posts(500)
    uses = Counter(tag for _, _, tags in posts for tag in set(tags))

    tags = {tag for topic in grow(posts, min_count=12) for tag in tags_of(topic)}

    assert tags == {tag for tag, count in uses.items() if count >= 12}


@pytest.mark.parametrize("method", METHODS)
def test_a_min_count_that_nothing_reaches_gives_an_empty_tree(method):
    assert grow(planted_posts(30), method=method, min_count=31) == []


@pytest.mark.parametrize("method", METHODS)
def test_the_tree_ignores_order_numbering_and_threads(method):
    folksonomy = Folksonomy.from_posts(planted_posts(1500, (3,) * 8))
    rng = np.random.default_rng(0)
    order = rng.permutation(len(folksonomy.tags))
    columns = folksonomy.users, folksonomy.tags, folksonomy.resources
    users, tags, resources = (7 * rng.permutation(column.max() + 1)[column[order]] for column in columns)
    names = {
        int(tag): folksonomy.tag_names[row] for tag, row in zip(tags, folksonomy.tags[order], strict=True)
    }
    shuffled = replace(
        Folksonomy.from_arrays(users, tags, resources), tag_names=[names[tag] for tag in sorted(names)]
    )

    with threadpool_limits(1):
        expected = build_tree(folksonomy, method=method, seed=3)
    with threadpool_limits(2):
        tree = build_tree(shuffled, method=method, seed=3)

    assert tree.to_dict(names) == expected.to_dict(folksonomy.tag_names)
    assert [leaf.neighbours for leaf in tree.leaves] == [leaf.neighbours for leaf in expected.leaves]


@pytest.mark.parametrize("method", METHODS)
def test_progress_hears_of_each_stage(method):
    stages = []

    grow(planted_posts(30), method=method, progress=stages.append)

    assert stages == ["Counting tags", "Grouping tags", "Naming topics"]


@pytest.mark.parametrize("options", [{"method": "best"}, {"topics": 0}, {"leaves": 0}, {"min_count": -1}])
def test_bad_options_are_refused_by_name(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        grow([], **options)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    posts=st.lists(
        st.tuples(
            st.integers(0, 4), st.integers(0, 30), st.lists(st.integers(-5, 60), min_size=1, max_size=6)
        ),
        min_size=1,
        max_size=50,
    ),
    method=st.sampled_from(METHODS),
    topics=st.integers(1, 25),
    leaves=st.none() | st.integers(1, 80),
)
def test_any_site_gives_a_well_formed_tree(posts, method, topics, leaves):
    assignments = {(user, tag * 10**12, link) for user, link, tags in posts for tag in tags}
    folksonomy = Folksonomy.from_arrays(*zip(*assignments, strict=True))

    tree = build_tree(folksonomy, method=method, topics=topics, leaves=leaves)

    assert_well_formed(tree, folksonomy, method)
    assert len(tree.topics) <= topics
    assert method == "paper" or sum(len(leaf.tags) for leaf in tree.leaves) == len(folksonomy.tag_ids)
