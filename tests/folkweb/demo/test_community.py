import json
from collections import Counter, defaultdict
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest

from folkweb.bookmarks.text import words
from folkweb.demo.community import DEMO_USER, read_outline, sample_posts
from hierarchy.core import Folksonomy
from hierarchy.core.tree import build_tree


@pytest.fixture(scope="module")
def links():
    return read_outline()


@pytest.fixture(scope="module")
def posts():
    return sample_posts()


@pytest.fixture(scope="module")
def groups(links):
    tags = defaultdict(set)
    for link in links:
        tags[link.topic, link.head] |= {link.head, *link.tags}
    return tags


def test_outline_has_twenty_topics_of_several_groups(groups):
    sizes = Counter(topic for topic, _ in groups)
    assert len(sizes) == 20
    assert [topic for topic, size in sizes.items() if len(topic) != 2 or not 4 <= size <= 7] == []
    assert [group for group, tags in groups.items() if not 5 <= len(tags) <= 8] == []


def test_each_tag_has_one_home_and_bridges_lead_to_another(links, groups):
    homes = Counter(tag for tags in [*groups.values(), *{link.topic for link in links}] for tag in tags)
    assert [tag for tag, count in homes.items() if count > 1 or tag != tag.strip().lower()] == []
    for link in links:
        assert set(link.bridges) <= homes.keys() - groups[link.topic, link.head], link.url


def test_links_are_distinct_https_addresses(links):
    assert len({link.url for link in links}) == len(links)
    for link in links:
        address = urlsplit(link.url)
        assert (address.scheme, "." in address.netloc, " " in link.url) == ("https", True, False), link.url


def test_seed_fixes_the_posts(posts):
    assert sample_posts(0) == posts
    assert sample_posts(1) != posts


def test_posts_are_records_of_the_posts_file_oldest_first(posts):
    assert 4000 <= len(posts) <= 5000
    assert json.loads(json.dumps(posts)) == posts
    required = {"user", "url", "title", "tags", "time", "public"}
    assert all(required <= post.keys() <= required | {"unread", "archived", "notes"} for post in posts)
    times = [datetime.fromisoformat(post["time"]) for post in posts]
    assert times == sorted(times)
    assert datetime(2023, 1, 1, tzinfo=UTC) <= times[0] < times[-1] < datetime(2027, 1, 1, tzinfo=UTC)


def test_nobody_saves_a_link_twice(posts):
    assert len({(post["user"], post["url"]) for post in posts}) == len(posts)


def test_tags_fit_their_link(links, posts):
    fitting = {link.url: {*link.topic, link.head, *link.tags, *link.bridges, "toread"} for link in links}
    for post in posts:
        assert set(post["tags"]) <= fitting[post["url"]]
        assert len(set(post["tags"])) == len(post["tags"])


def test_accounts_are_plainly_samples(posts):
    users = {post["user"] for post in posts}
    assert len(users) == 80
    assert {user for user in users if not user.startswith("sample-")} == {DEMO_USER}


@pytest.mark.parametrize("field", ["user", "url"])
def test_activity_and_popularity_are_skewed(posts, field):
    counts = sorted(Counter(post[field] for post in posts if post["user"] != DEMO_USER).values())
    assert counts[-1] >= 3 * counts[len(counts) // 2]


def test_demo_account_has_something_behind_every_filter(links, posts):
    mine = [post for post in posts if post["user"] == DEMO_USER]
    topics = {link.url: link.topic for link in links}
    assert 240 <= len(mine) <= 260
    assert len({topics[post["url"]] for post in mine}) == 8
    assert sum(not post["public"] for post in mine) == pytest.approx(len(mine) / 3, abs=1)
    assert sum(not post["tags"] for post in mine) == 12
    for field in ("unread", "archived", "notes"):
        assert 5 <= sum(field in post for post in mine) <= 40, field


def test_public_posts_grow_a_full_tree(links, posts):
    public = [(post["user"], post["url"], post["tags"]) for post in posts if post["public"]]
    folksonomy = Folksonomy.from_posts(public)
    topics = build_tree(folksonomy).to_dict(folksonomy.tag_names)["topics"]
    uses = Counter(tag for _, _, tags in public for tag in tags)
    outlined = {frozenset(link.topic) for link in links}
    assert len(topics) == 20
    assert sum(frozenset(topic["label"]) in outlined for topic in topics) >= 15
    assert sum(len(topic["descriptors"]) >= 3 for topic in topics) >= 15
    for topic in topics:
        tags = [tag for item in topic["descriptors"] for leaf in item["leaves"] for tag in leaf["tags"]]
        assert sum(uses[tag] for tag in tags) <= 0.15 * uses.total(), topic["label"]


@pytest.mark.parametrize("seed", [0, 1])
def test_no_topic_takes_a_stranger_for_the_sake_of_its_name(posts, seed):
    public = [post for post in posts if post["public"]]
    folksonomy = Folksonomy.from_posts((post["user"], post["url"], post["tags"]) for post in public)
    titles = {post["url"]: words(post["title"]) for post in public}
    texts = dict(enumerate(map(titles.get, folksonomy.resource_names)))
    tree = build_tree(folksonomy, texts=texts, seed=seed).to_dict(folksonomy.tag_names)
    topic_of = {
        tag: topic["label"]
        for topic in tree["topics"]
        for item in topic["descriptors"]
        for leaf in item["leaves"]
        for tag in leaf["tags"]
    }
    for tag, fellow in ("flexbox", "css"), ("devops", "linux"), ("cargo", "rust"), ("classics", "books"):
        assert topic_of[tag] == topic_of[fellow]
