"""Grouping the words of a graph into balanced topics, leaves and descriptors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.preprocessing import normalize

from hierarchy.core.cooccurrence import Index, Matrix, Sparse, Vector, between
from hierarchy.core.kmeans import centroids, split
from hierarchy.core.labels import LEAST_SUBJECT
from hierarchy.core.modularity import HARD, Bound, Goal

MAX_LEAF_TAGS = 40
MAX_DESCRIPTOR_LEAVES = 4
# Leaves are planned with this much room, so that a word of up to as many spellings always fits in one.
MAX_SPELLINGS = 10

_TOPIC_RESOLUTION = 1.1
_LEAF_RESOLUTION = 0.8


@dataclass(frozen=True, eq=False)
class Graph:
    """Words, or groups of words.

    weights: (nodes, nodes) symmetric. vectors: (nodes, d) of length 1 or 0.
    uses, tags: (nodes,) how many of each a node stands for.
    """

    weights: Sparse
    vectors: Matrix
    uses: Vector
    tags: Vector

    def __len__(self) -> int:
        return len(self.uses)

    def only(self, nodes: Index) -> Self:
        """The graph among these nodes."""
        weights = self.weights[nodes][:, nodes]
        return type(self)(weights, self.vectors[nodes], self.uses[nodes], self.tags[nodes])

    def merged(self, groups: Index) -> Self:
        """The graph whose nodes are these groups (nodes,)."""
        vectors = normalize(centroids(self.vectors, groups, np.sqrt(self.uses)))
        uses, tags = (np.bincount(groups, values).astype(np.float64) for values in (self.uses, self.tags))
        return type(self)(between(self.weights, groups), vectors, uses, tags)

    def kmeans(self, count: int, rng: np.random.Generator) -> Index:
        """(nodes,) exactly `count` groups of similar nodes."""
        return split(self.vectors, count, np.sqrt(self.uses), rng)


def draft_leaves(graph: Graph, count: int, topics: int, rng: np.random.Generator) -> Index:
    """(words,) small groups of words, from which topics are put together."""
    bounds = [Bound(graph.tags, high=MAX_LEAF_TAGS), Bound(graph.uses, high=1.5 * graph.uses.sum() / topics)]
    goal = Goal(graph.weights, bounds, resolution=min(3, 1 + count / 20))
    return goal.refine(graph.kmeans(count, rng), rng, heat=0, sweeps=5)


def find_topics(graph: Graph, drafts: Index, subject: Vector, count: int, rng: np.random.Generator) -> Index:
    """(words,) `count` balanced topics, given each word's draft leaf and its score as a subject.

    Whole drafts move first, and then single words. Only the former are held to the preferred least size
    of a topic, so that it is not filled up with unrelated words.
    """
    of_drafts, of_words = (
        Goal(graph.weights, _topic_bounds(graph, subject, count, least), _TOPIC_RESOLUTION)
        for least in (0.32, 0.22)
    )

    def improve(topics: Index) -> Index:
        keys, pieces = np.unique(drafts * count + topics, return_inverse=True)
        moved = of_drafts.merged(pieces).refine(keys % count, rng, heat=0.15, sweeps=100)
        # No one temperature suits all sites, so each try has its own.
        return of_words.refine(moved[pieces], rng, heat=rng.uniform(0.01, 0.08))

    coarse = graph.merged(drafts)
    # A large graph gets fewer tries, to keep the time level.
    starts = min(12, max(2, 22_000 // len(graph)))
    best = max((improve(coarse.kmeans(count, rng)[drafts]) for _ in range(starts)), key=of_words.value)
    for _ in range(2 * starts):
        best = max(best, improve(best), key=of_words.value)
    return best


def _topic_bounds(graph: Graph, subject: Vector, count: int, least: float) -> list[Bound]:
    """Of 20 topics each must have 0.5% to 15% of all uses, and should have `least` times the mean."""
    mean = graph.uses.sum() / count
    # A word that is too heavy for any topic is left room for a few companions.
    uses = np.where(graph.uses > 3 * mean, np.floor(2.7 * mean), graph.uses)
    telling = np.round(graph.uses * subject)
    return [
        Bound(uses, 0.1 * mean, 3 * mean, priority=HARD),
        Bound(uses, least * mean, 2.94 * mean),
        Bound(telling, low=0.7 * least * telling.sum() / count),
        # Opinions like `beautiful` go well together, but a topic of nothing else would have no honest name.
        Bound(np.round(uses * (subject - 0.45 * telling.sum() / graph.uses.sum()))),
        Bound((subject >= LEAST_SUBJECT).astype(np.float64), low=2),
        Bound(graph.tags, 2, max(MAX_LEAF_TAGS, 4 * graph.tags.sum() / count)),
    ]


def find_leaves(
    graph: Graph, topics: Index, drafts: Index, count: int, least: int, rng: np.random.Generator
) -> Index:
    """(words,) about `count` leaves within the topics; more if it takes more to hold the tags.

    least: the fewest leaves of a topic that has the words for them.
    """
    counts = _share_leaves(graph, topics, drafts, count, least)
    leaves = np.empty_like(topics)
    for topic, first in enumerate(np.cumsum(counts) - counts):
        members = np.flatnonzero(topics == topic)
        part, mean = graph.only(members), len(members) / counts[topic]
        bounds = [
            Bound(part.tags, high=MAX_LEAF_TAGS, priority=HARD),
            Bound(np.ones(len(part)), low=min(mean // 1, max(2, mean // 3))),
        ]
        goal = Goal(part.weights, bounds, _LEAF_RESOLUTION)
        leaves[members] = first + _best_split(part, counts[topic], goal, rng)
    return leaves


def _share_leaves(graph: Graph, topics: Index, drafts: Index, count: int, least: int) -> Index:
    """(topics,) how many leaves each topic gets: in proportion to the drafts that it took in."""
    words = np.bincount(topics)
    claims = np.bincount(topics, 1 / np.bincount(drafts)[drafts])
    counts = np.ceil(np.bincount(topics, graph.tags) / (MAX_LEAF_TAGS - MAX_SPELLINGS)).astype(np.int64)
    counts = np.maximum(counts, np.minimum(least, words // 3))
    while counts.sum() < count and (has_room := counts < words // 2).any():
        counts[np.argmax(has_room * claims / (counts + 0.5))] += 1
    return counts


def find_descriptors(leaves: Graph, topics: Index, rng: np.random.Generator) -> Index:
    """(leaves,) groups of one to four related leaves of a topic, given each leaf's topic (leaves,)."""
    descriptors = np.full_like(topics, -1)
    for topic in range(topics.max() + 1):
        members = np.flatnonzero(topics == topic)
        part, size = leaves.only(members), len(members)
        count = max(min(size, 3), min(15, round(0.55 * size)), -(-size // MAX_DESCRIPTOR_LEAVES))
        goal = Goal(part.weights, [Bound(np.ones(size), high=MAX_DESCRIPTOR_LEAVES)])
        descriptors[members] = descriptors.max() + 1 + _best_split(part, count, goal, rng)
    return descriptors


def _best_split(graph: Graph, count: int, goal: Goal, rng: np.random.Generator) -> Index:
    if count in (1, len(graph)):
        return np.arange(len(graph)) % count
    return max((goal.refine(graph.kmeans(count, rng), rng, heat=0.1) for _ in range(3)), key=goal.value)
