"""Grouping the words of a graph into balanced topics, leaves and descriptors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.preprocessing import normalize

from hierarchy.core.cooccurrence import Index, Matrix, Sparse, Vector, between
from hierarchy.core.kmeans import centroids, split
from hierarchy.core.labels import LEAST_SUBJECT
from hierarchy.core.layout import children
from hierarchy.core.modularity import HARD, Bound, Goal
from hierarchy.core.past import NOWHERE
from hierarchy.core.steady import follow

MAX_LEAF_TAGS = 40
MAX_DESCRIPTOR_LEAVES = 4
# Leaves are planned with this much room, so that a word of up to as many spellings always fits in one.
MAX_SPELLINGS = 10

_TOPIC_RESOLUTION = 1.05
# Each topic should have two of the best names, of which there are this many a topic.
_GOOD_NAMES = 4
_HOMESICK = 0.5
_SOUND_WORDS, _SOUND_SHARE = 5, 0.75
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


def find_topics(
    graph: Graph,
    drafts: Index,
    subject: Vector,
    merit: Vector,
    count: int,
    old: Index,
    rng: np.random.Generator,
) -> Index:
    """(words,) `count` balanced topics, given each word's draft leaf, score as a subject and merit as a name.

    old: here and below, the group of each node in the previous tree, or NOWHERE.

    Whole drafts move first, and then single words. Only the former are held to the preferred least size
    of a topic, so that it is not filled up with unrelated words. A previous topic may shrink further yet.
    """
    of_drafts, of_words, of_old = (
        Goal(graph.weights, _topic_bounds(graph, subject, merit, count, least, known), _TOPIC_RESOLUTION)
        for least, known in ((0.32, _GOOD_NAMES), (0.22, _GOOD_NAMES), (0.16, 2 * _GOOD_NAMES))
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
    return follow(of_old, old, _sent_home(of_old, best, drafts), range(count, count + 1))


def _sent_home(lenient: Goal, topics: Index, drafts: Index) -> Index:
    """(words,) the topics after returning what one took for the sake of a good name, with hardly a tie.

    Whole drafts go first, and then single words: those that gain over half of their ties to others by it.
    """
    for pieces in np.unique(drafts * len(topics) + topics, return_inverse=True)[1], np.arange(len(topics)):
        goal = lenient.merged(pieces)
        ties = goal.degrees - goal.shares.diagonal()
        topics = goal.settle(topics[np.unique(pieces, return_index=True)[1]], _HOMESICK * ties)[pieces]
    return topics


def _topic_bounds(
    graph: Graph, subject: Vector, merit: Vector, count: int, least: float, known: int
) -> list[Bound]:
    """Of 20 topics each must have 0.5% to 15% of all uses, and should have `least` times the mean."""
    mean = graph.uses.sum() / count
    # A word that is too heavy for any topic is left room for a few companions.
    uses = np.where(graph.uses > 3 * mean, np.floor(2.7 * mean), graph.uses)
    telling = np.round(graph.uses * subject)
    can_name = subject >= LEAST_SUBJECT
    can_name &= merit >= np.sort(merit * can_name)[-min(len(merit), known * count)]
    return [
        Bound(uses, 0.1 * mean, 3 * mean, priority=HARD),
        Bound(uses, least * mean, 2.94 * mean),
        Bound(telling, low=0.7 * least * telling.sum() / count),
        # Opinions like `beautiful` go well together, but a topic of nothing else would have no honest name.
        Bound(np.round(uses * (subject - 0.45 * telling.sum() / graph.uses.sum()))),
        # This makes a small topic split off a large one, where else it would be put together from leftovers.
        Bound(can_name.astype(np.float64), low=2),
        Bound(graph.tags, 2, max(MAX_LEAF_TAGS, 4 * graph.tags.sum() / count)),
    ]


def find_leaves(
    graph: Graph,
    topics: Index,
    drafts: Index,
    count: int,
    least: int,
    spare: int,
    old: Index,
    rng: np.random.Generator,
) -> Index:
    """(words,) about `count` leaves within the topics; more if it takes more to hold the tags.

    least: the fewest leaves of a topic that has the words for them.
    spare: how many more than its share a topic may have.
    """
    counts = _share_leaves(graph, topics, drafts, count, least)
    # A word that came to a topic without any fellow of its leaf is new there.
    _, piece, fellows = np.unique((old + 1) * len(counts) + topics, return_inverse=True, return_counts=True)
    old = np.where((fellows[piece] == 1) & (np.bincount(old + 1)[old + 1] > 1), NOWHERE, old)
    leaves = np.full_like(topics, -1)
    for members, wanted in zip(children(topics), counts.tolist(), strict=True):
        part = graph.only(members)
        fresh = _natural_leaves(
            part, wanted, int(_fewest_leaves(part.tags.sum(), len(part), least)), spare, rng
        )
        # Small leaves are neither drained nor padded.
        sizes = np.r_[np.bincount(fresh), np.bincount(old[members] + 1)[1:]]
        smallest = int(sizes[sizes > 0].min())
        kept = follow(_leaf_goal(part, smallest), old[members], fresh, _about(fresh.max() + 1), patience=3)
        leaves[members] = leaves.max() + 1 + kept
    return leaves


def _natural_leaves(graph: Graph, count: int, fewest: int, spare: int, rng: np.random.Generator) -> Index:
    """(words,) a topic's leaves: `count` of them, unless it has fewer subjects than that, or more."""

    def split_in(count: int) -> Index:
        mean = len(graph) // count
        return _best_split(graph, count, _leaf_goal(graph, min(mean, max(2, mean // 3))), rng)

    leaves = split_in(count)
    # The leaves that a topic has no subjects for are filled with odds and ends.
    if (sound := max(fewest, _count_sound(graph, leaves))) < count:
        return split_in(sound)
    value = _leaf_goal(graph, 1).value
    for more in range(count + 1, min(count + spare, len(graph) // 3) + 1):
        finer = split_in(more)
        if value(finer) <= value(leaves) or _count_sound(graph, finer) < more:
            break
        leaves = finer
    return leaves


def _leaf_goal(graph: Graph, least_words: int) -> Goal:
    bounds = [
        Bound(graph.tags, high=MAX_LEAF_TAGS, priority=HARD),
        Bound(np.ones(len(graph)), low=least_words),
    ]
    return Goal(graph.weights, bounds, _LEAF_RESOLUTION)


def _count_sound(graph: Graph, leaves: Index) -> int:
    """How many subjects the leaves (words,) hold: linked words that are several, or most of their leaf."""
    first, second = graph.weights.nonzero()
    inside = leaves[first] == leaves[second]
    links = coo_array((np.ones(inside.sum()), (first[inside], second[inside])), shape=graph.weights.shape)
    pieces = connected_components(links, directed=False)[1]
    sizes = np.bincount(pieces)[pieces]
    is_sound = sizes >= np.minimum(_SOUND_WORDS, _SOUND_SHARE * np.bincount(leaves)[leaves])
    return len(np.unique(pieces[is_sound]))


def _fewest_leaves(tags: "Vector | float", words: "Index | int", least: int) -> Index:
    """How many leaves it takes to hold these tags, or `least` if there are words for as many."""
    needed = np.ceil(tags / (MAX_LEAF_TAGS - MAX_SPELLINGS)).astype(np.int64)
    return np.asarray(np.maximum(needed, np.minimum(least, words // 3)))


def _share_leaves(graph: Graph, topics: Index, drafts: Index, count: int, least: int) -> Index:
    """(topics,) how many leaves each topic gets: in proportion to the drafts that it took in."""
    words = np.bincount(topics)
    claims = np.bincount(topics, 1 / np.bincount(drafts)[drafts])
    counts = _fewest_leaves(np.bincount(topics, graph.tags).astype(np.float64), words, least)
    while counts.sum() < count and (has_room := counts < words // 2).any():
        counts[np.argmax(has_room * claims / (counts + 0.5))] += 1
    return counts


def find_descriptors(
    leaves: Graph, topics: Index, has_name: NDArray[np.bool_], old: Index, rng: np.random.Generator
) -> Index:
    """(leaves,) groups of one to four related leaves of a topic, given each leaf's topic (leaves,).

    has_name: (leaves,) whether it has a word fit to name a descriptor. Others join one that has, if they can.
    """
    descriptors = np.full_like(topics, -1)
    for members in children(topics):
        part, size, named = leaves.only(members), len(members), has_name[members].astype(np.float64)
        count = min(max(min(size, 3), min(15, round(0.55 * size))), int(named.sum()))
        count = max(count, -(-size // MAX_DESCRIPTOR_LEAVES))
        bounds = [Bound(np.ones(size), high=MAX_DESCRIPTOR_LEAVES, priority=HARD), Bound(named, low=1)]
        goal = Goal(part.weights, bounds)
        fresh = _best_split(part, count, goal, rng)
        descriptors[members] = (
            descriptors.max() + 1 + follow(goal, old[members], fresh, _about(count), patience=8)
        )
    return descriptors


def _about(count: int) -> range:
    """The numbers of groups that a rebuild may keep where a fresh build would make `count`."""
    return range(max(1, round(0.7 * count)), round(1.4 * count) + 2)


def _best_split(graph: Graph, count: int, goal: Goal, rng: np.random.Generator) -> Index:
    if count in (1, len(graph)):
        return np.arange(len(graph)) % count
    return max((goal.refine(graph.kmeans(count, rng), rng, heat=0.1) for _ in range(3)), key=goal.value)
