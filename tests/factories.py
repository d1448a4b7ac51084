"""Posts and bookmarks for tests, and readings of pages."""

import json
import random
from datetime import UTC, datetime, timedelta

from selectolax.lexbor import LexborHTMLParser

from folkweb.bookmarks.links import link_of
from folkweb.bookmarks.models import Bookmark
from folkweb.bookmarks.posts import Post
from folkweb.exchange.formats import Record
from folkweb.exchange.importing import Importer

EPOCH = datetime(2020, 1, 1, tzinfo=UTC)


def import_posts(posts, **options):
    importer = Importer(**options)
    importer.add(Record(f"line {number}", post) for number, post in enumerate(posts, 1))
    return importer.report


def bookmark(owner, url, *tags, **fields):
    import_posts([Post(url, list(tags), **fields)], owner=owner.username)
    return Bookmark.objects.get(owner=owner, link=link_of(url).id)


def community(size, *, subjects=4, seed=0):
    """Public posts. A subject has four groups of five tags, named like `s2g1t4`, and a broad tag `s2`."""
    chance = random.Random(seed)
    for number in range(size):
        subject, group = f"s{chance.randrange(subjects)}", chance.randrange(4)
        tags = [f"{subject}g{group}t{tag}" for tag in chance.sample(range(5), 3)]
        tags += chance.choice([[subject], [f"{subject}g{chance.randrange(4)}t0"]])
        yield Post(
            f"https://{subject}.example.org/{group}/{number // 3}",
            tags,
            user=f"fan-of-{subject}-{number % 3}",
            title=f"Page {number // 3} on {subject}",
            time=EPOCH + timedelta(hours=number),
            public=True,
        )


def posts_file(path, posts):
    names = ["url", "tags", "user", "title", "public"]
    lines = [
        {name: getattr(post, name) for name in names} | {"time": post.time.isoformat()} for post in posts
    ]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def select(response, selector):
    return LexborHTMLParser(response.text).css(selector)


def texts(response, selector):
    return [" ".join(node.text().split()) for node in select(response, selector)]


def addresses(response, selector):
    return [node.attributes["href"] for node in select(response, selector)]
