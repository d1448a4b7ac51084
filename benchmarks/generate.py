"""Generated posts of any number, skewed and topical as those of a real site are."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int32]

PAPER_POSTS = 7_281_940
LEAF_TAGS = 21
TOPICS_A_FIELD = 15


@dataclass(frozen=True)
class Shape:
    """A site at PAPER_POSTS posts. The defaults are del.icio.us as Grahl, Hotho and Stumme crawled it.

    A skew is the exponent of a Zipf law. `focus` is the chance that a tag is drawn from its resource's
    topic, and that a post is by someone from that topic's field.
    """

    users: int = 75_085
    tags: int = 456_666
    resources: int = 3_006_114
    topics: int = 300
    tags_a_post: float = 2.615
    user_skew: float = 0.8
    tag_skew: float = 1.1
    resource_skew: float = 0.85
    focus: float = 0.6


SHAPES = {
    "paper": Shape(),
    "crowd": Shape(users=900_000, tags=40_000, resources=250_000, user_skew=0.5, focus=0.95),
    "flat": Shape(user_skew=0.0, tag_skew=0.0, resource_skew=0.0, focus=0.2),
    "solo": Shape(users=1, resources=PAPER_POSTS, tag_skew=1.4),
}


class Posts(NamedTuple):
    """Posts in random order. Users, resources and tags are numbered from 0, the most used about first.

    users, resources: (posts,); no pair occurs twice.
    tags: (assignments,); those of post i are tags[starts[i] : starts[i + 1]], at least one and distinct.
    topics: tag or resource n belongs to topic n % topics.
    """

    users: Numbers
    resources: Numbers
    starts: NDArray[np.int64]
    tags: Numbers
    topics: int

    def assignments(self) -> tuple[Numbers, Numbers, Numbers]:
        """Users, tags and resources, each (assignments,), as `Folksonomy.from_arrays` takes them."""
        counts = np.diff(self.starts)
        return np.repeat(self.users, counts), self.tags, np.repeat(self.resources, counts)

    def leaves(self) -> list[list[int]]:
        """The most used tags of each topic."""
        used = np.flatnonzero(np.bincount(self.tags))
        leaves = (used[used % self.topics == topic][:LEAF_TAGS].tolist() for topic in range(self.topics))
        return [leaf for leaf in leaves if leaf]


def generate_posts(count: int, *, shape: Shape = SHAPES["paper"], seed: int = 0) -> Posts:
    """Generate exactly `count` posts. Resources grow in step with posts; users and tags more slowly."""
    if count < 1:
        raise ValueError(f"count must be at least 1, got {count}")
    random = np.random.default_rng(seed)
    scale = count / PAPER_POSTS
    resources = min(count, math.ceil(shape.resources * count / PAPER_POSTS))
    users = min(count, max(math.ceil(shape.users * scale**0.75), 2 * (count - 1) // resources))
    users = 1 if shape.users == 1 and resources == count else users
    tags = min(count, math.ceil(shape.tags * scale**0.75))
    topics = max(1, min(shape.topics, tags // LEAF_TAGS))

    resource_of = _zipf(random, count, resources, shape.resource_skew)
    resource_of[:resources] = np.arange(resources)
    fields = max(1, min(users, topics // TOPICS_A_FIELD))
    user_of = _draw(random, resource_of % topics % fields, fields, users, shape.user_skew, shape.focus)
    user_of[:users] = np.arange(users)
    _replace_repeated_posts(random, user_of, resource_of, users, resources)
    order = random.permutation(count)
    user_of, resource_of = user_of[order], resource_of[order]

    post_of = np.repeat(np.arange(count), random.geometric(1 / shape.tags_a_post, count))
    tag_of = _draw(random, resource_of[post_of] % topics, topics, tags, shape.tag_skew, shape.focus)
    unused = np.flatnonzero(np.bincount(tag_of, minlength=tags) == 0)
    post_of = np.concatenate([post_of, random.integers(count, size=len(unused))])
    pairs = np.sort(post_of * tags + np.concatenate([tag_of, unused]))
    post_of, tag_of = np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], tags)
    starts = np.searchsorted(post_of, np.arange(count + 1))
    return Posts(
        user_of.astype(np.int32), resource_of.astype(np.int32), starts, tag_of.astype(np.int32), topics
    )


def _zipf(random: np.random.Generator, count: int, size: int, skew: float) -> NDArray[np.int64]:
    """Draw `count` numbers below `size`, by a Zipf law whose head is a little flattened."""
    weights = (np.arange(size) + 10.0) ** -skew
    draws = np.repeat(np.arange(size), random.multinomial(count, weights / weights.sum()))
    return random.permutation(draws)


def _draw(
    random: np.random.Generator, wanted: NDArray[np.int64], groups: int, size: int, skew: float, focus: float
) -> NDArray[np.int64]:
    """Draw a number below `size` for each entry, and with chance `focus` move it into the wanted group."""
    draws = _zipf(random, len(wanted), size, skew)
    moved = draws - draws % groups + wanted
    return np.where((random.random(len(wanted)) < focus) & (moved < size), moved, draws)


def _replace_repeated_posts(
    random: np.random.Generator,
    user_of: NDArray[np.int64],
    resource_of: NDArray[np.int64],
    users: int,
    resources: int,
) -> None:
    """Draw again, in place, every post whose user and resource are those of an earlier one."""
    while True:
        repeated = np.ones(len(user_of), dtype=bool)
        repeated[np.unique(user_of * resources + resource_of, return_index=True)[1]] = False
        if not repeated.any():
            return
        user_of[repeated] = random.integers(users, size=repeated.sum())
        resource_of[repeated] = random.integers(resources, size=repeated.sum())
