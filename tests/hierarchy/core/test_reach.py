"""Rare tags and titles: every bookmark should be reached, and under a name that means something."""

import numpy as np
import pytest

from hierarchy.core.tree import METHODS
from tests.hierarchy.core.planted import Site, planted_posts, recovery, titles


def leaf_with(site, tree, tag):
    """The names of the main tags of the leaf that has this rare one."""
    (leaf,) = (leaf for leaf in tree.leaves if tag in site.named(leaf.rare_tags))
    return site.named(leaf.tags)


def one_tag_each(posts):
    return [(user, link, tags[:1]) for user, link, tags in posts]


@pytest.mark.parametrize("method", METHODS)
def test_a_rare_tag_follows_any_evidence(method):
    words = {"1#0#0": "book", "2#0#0": "python"}
    posts = [(u, link, [words.get(tag, tag) for tag in tags]) for u, link, tags in planted_posts(2000)]
    posts += [
        ("ann", "a", ["beside", "0#0#0"]),
        ("ann", "b", ["beside", "at one remove"]),
        ("ann", "c", ["Books", "3#0#0"]),
        ("ann", "d", ["python-tips"]),
        ("ann", "e", ["same link"]),
        ("bob", "e", ["4#0#0"]),
        ("ann", "f", ["alone"]),
    ]
    site = Site()

    tree = site.build(posts, topics=6, method=method, min_count=5)

    assert "0#0#0" in leaf_with(site, tree, "beside")
    assert "0#0#0" in leaf_with(site, tree, "at one remove")
    assert "book" in leaf_with(site, tree, "Books")
    assert "python" in leaf_with(site, tree, "python-tips")
    assert "4#0#0" in leaf_with(site, tree, "same link")
    assert "alone" not in site.topic_of(tree)


def test_rare_tags_come_most_used_first_and_take_no_room():
    extra = [
        ("ann", f"extra{number}-{use}", ["0#0#0", f"rare{number}"])
        for number in range(60)
        for use in range(1 + number % 2)
    ]
    site = Site()

    tree = site.build(planted_posts(2000) + extra, topics=6, min_count=5)

    (leaf,) = (leaf for leaf in tree.leaves if leaf.rare_tags)
    assert [int(name[4:]) % 2 for name in site.named(leaf.rare_tags)] == [1] * 30 + [0] * 30
    assert len(leaf.tags) <= 40
    assert '"rare_tags": ["rare1"' in str(tree.to_dict(site.names)).replace("'", '"')


def test_titles_reach_the_bookmarks_whose_only_tag_is_their_own():
    posts = planted_posts(1500, users=1)
    texts = titles(posts)
    lone = {link: tags[0][0] for _, link, tags in posts[::5]}
    posts = [(user, link, [f"only-{link}"] if link in lone else tags) for user, link, tags in posts]
    site = Site()

    topic_of = site.topic_of(site.build(posts, texts, topics=6))

    assert np.mean([any(tag in topic_of for tag in tags) for _, _, tags in posts]) >= 0.95
    assert (
        np.mean([topic_of[f"only-{link}"] == topic_of[f"{topic}#0#0"] for link, topic in lone.items()]) > 0.9
    )


def test_titles_group_folders():
    posts = one_tag_each(planted_posts(2000, users=1))
    site = Site()

    assert recovery(site.topics(site.build(posts, titles(posts), topics=6)), depth=1) > 0.9
    assert recovery(site.topics(site.build(posts, topics=6)), depth=1) < 0.2


def test_misleading_titles_do_not_outweigh_tags_that_occur_together():
    posts = planted_posts(2000)
    site = Site()

    tree = site.build(posts, titles(planted_posts(2000, seed=1)), topics=6)

    assert recovery(site.topics(tree), depth=1) == 1


@pytest.mark.parametrize("texts", [{}, {"link0": []}, {"link0": ["-"]}, {"elsewhere": ["word"]}])
def test_texts_may_be_missing_or_empty(texts):
    posts = [*one_tag_each(planted_posts(100)), ("ann", "blank", [""])]

    assert len(Site().build(posts, texts).topics) == 10


@pytest.mark.parametrize("marks", [["ungelesen"], ["ungelesen", "import-2019"]])
def test_a_mark_that_is_used_on_its_own_names_nothing(marks):
    posts = planted_posts(2000, users=1)
    texts = titles(posts)
    posts = [(user, link, marks if n % 8 == 0 else tags) for n, (user, link, tags) in enumerate(posts)]
    site = Site()

    tree = site.build(posts, texts, topics=6)

    groups = [*tree.topics, *(descriptor for topic in tree.topics for descriptor in topic.descriptors)]
    assert set(marks) <= site.topic_of(tree).keys()
    assert set(marks).isdisjoint(site.named(name for group in groups for name in group.names))


def test_a_word_has_no_more_spellings_than_fit_in_a_leaf():
    posts = [("ann", f"link{dashes}", ["a" + "-" * dashes + "b"]) for dashes in range(90)]

    sizes = [len(leaf.tags) for leaf in Site().build(posts).leaves]

    assert sum(sizes) == 90
    assert max(sizes) <= 40
