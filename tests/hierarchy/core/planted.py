"""Generated posts with a known tree, and a site that keeps its tags' ids from one build to the next."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import combinations, count

import numpy as np
from sklearn.metrics import adjusted_rand_score

from hierarchy.core import Folksonomy, Tree, build_tree


def planted_posts(count, leaves_per_topic=(3,) * 6, *, tags_per_leaf=8, users=40, seed=0):
    """Posts whose tags, named topic#leaf#tag, come mostly from one leaf and sometimes from its topic."""
    rng = np.random.default_rng(seed)
    leaves = [(topic, leaf) for topic, size in enumerate(leaves_per_topic) for leaf in range(size)]
    popularity = 1 / np.arange(2, tags_per_leaf + 2)
    popularity /= popularity.sum()
    posts = []
    for number in range(count):
        topic, leaf = leaves[rng.integers(len(leaves))]
        places = [(topic, leaf)] * 3
        if rng.random() < 0.5:
            places.append((topic, rng.integers(leaves_per_topic[topic])))
        if rng.random() < 0.1:
            places.append(leaves[rng.integers(len(leaves))])
        ranks = rng.choice(tags_per_leaf, len(places), p=popularity)
        tags = [f"{topic}#{leaf}#{rank}" for (topic, leaf), rank in zip(places, ranks, strict=True)]
        posts.append((f"user{rng.integers(users)}", f"link{number}", tags))
    return posts


def recovery(groups, depth):
    """1 when the groups of tags are the planted topics (depth 1) or leaves (depth 2)."""
    found = [number for number, group in enumerate(groups) for _ in group]
    planted = ["#".join(tag.split("#")[:depth]) for group in groups for tag in group]
    return adjusted_rand_score(planted, found)


def titles(posts, *, seed=0):
    """By link, a title with some of its planted tags, words of their leaf and topic, filler and a host."""
    rng = np.random.default_rng(seed)
    result = {}
    for _, link, tags in posts:
        topic, leaf, _ = tags[0].split("#")
        said = [tag for tag in tags if tag.count("#") == 2 and rng.random() < 0.3]
        about = [f"t{topic}w{rng.integers(15)}", f"t{topic}l{leaf}w{rng.integers(10)}"]
        filler = [f"any{number}" for number in rng.integers(60, size=4)]
        result[link] = [*said, *about, *filler, f"host{rng.integers(20)}.example"]
    return result


class Site:
    def __init__(self):
        self.ids = defaultdict(count(1000, 3).__next__)

    @property
    def names(self):
        return {number: name for name, number in self.ids.items()}

    def build(self, posts, texts=None, **options):
        rows = [[self.ids[name] for name in (user, tag, link)] for user, link, tags in posts for tag in tags]
        folksonomy, names = Folksonomy.from_arrays(*np.transpose(rows)), self.names
        folksonomy = replace(folksonomy, tag_names=[names[tag] for tag in folksonomy.tag_ids.tolist()])
        texts = texts and {self.ids[link]: words for link, words in texts.items()}
        return build_tree(folksonomy, texts=texts, **options)

    def named(self, tags):
        names = self.names
        return [names[tag] for tag in tags]

    def topics(self, tree):
        """The names of each topic's tags, rare ones included."""
        leaves = (Tree((topic,)).leaves for topic in tree.topics)
        return [self.named(tag for leaf in held for tag in leaf.tags + leaf.rare_tags) for held in leaves]

    def topic_of(self, tree):
        return {tag: number for number, tags in enumerate(self.topics(tree)) for tag in tags}

    def coherence(self, tree, posts):
        """The modularity of the tree's topics on the posts' pairs of tags."""
        topic_of = self.topic_of(tree)
        known = ([topic_of[tag] for tag in set(tags) if tag in topic_of] for _, _, tags in posts)
        pairs = [pair for topics in known for pair in combinations(topics, 2)]
        ends = Counter(topic for pair in pairs for topic in pair)
        inside = np.mean([first == second for first, second in pairs])
        return inside - sum((ends[topic] / ends.total()) ** 2 for topic in ends)
