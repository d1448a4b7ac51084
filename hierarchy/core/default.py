"""The default method: the paper's three levels, balanced and named for a site of any size."""

import math
from collections.abc import Callable

import numpy as np

from hierarchy.core.cooccurrence import MAX_POST_TAGS, Index, Sparse, Usage, between, without_diagonal
from hierarchy.core.grouping import (
    MAX_SPELLINGS,
    Graph,
    draft_leaves,
    find_descriptors,
    find_leaves,
    find_topics,
)
from hierarchy.core.labels import LEAST_SUBJECT, name_groups, subject_scores, voices
from hierarchy.core.layout import Layout, Sizes
from hierarchy.core.likeness import contexts, embed, tag_graph
from hierarchy.core.spelling import word_groups

_MOST_LEAVES = 300
_MOST_TAGS_PER_LEAF = 25
_WORDS_PER_LEAF = 10


def default_layout(
    usage: Usage, sizes: Sizes, rng: np.random.Generator, progress: Callable[[str], None]
) -> Layout | None:
    """Group and name words, each of which stands for all its spellings. None when no tag is used enough."""
    usage = usage.only(_common_tags(usage, sizes))
    if not len(usage.ids):
        return None
    tag_weights = tag_graph(usage)
    word_of = _words(usage, tag_weights)
    by_voices = np.lexsort((-voices(usage), usage.people == 1))
    spelling = by_voices[np.unique(word_of[by_voices], return_index=True)[1]]
    words = usage.merged(word_of, spelling)

    progress("Grouping tags")
    weights = between(tag_weights, word_of)
    to_others = without_diagonal(weights)
    uses, tags = (np.bincount(word_of, values).astype(np.float64) for values in (usage.uses, None))
    graph = Graph(weights, embed(to_others, rng), uses, tags)
    topics = max(1, min(sizes.topics, len(graph) // 3))
    leaves = sizes.leaves or min(
        _MOST_LEAVES, len(graph) // 3, max(2 * topics, len(graph) // _WORDS_PER_LEAF)
    )
    leaves = max(topics, min(leaves, len(graph) // 2))
    least_leaves = 3 if sizes.leaves is None and leaves >= 3 * topics else 1
    drafts = draft_leaves(graph, leaves, topics, rng)
    subject = subject_scores(words, to_others, drafts)
    topic_of = find_topics(graph, drafts, subject, topics, rng)
    leaf_of = find_leaves(graph, topic_of, drafts, leaves, least_leaves, rng)
    topic_of_leaf = _parents(leaf_of, topic_of)
    descriptor_of = find_descriptors(graph.merged(leaf_of), topic_of_leaf, rng)

    progress("Naming topics")
    # A broad subject scores lower than a narrow one, yet makes the better name.
    merit = voices(words) * np.where(subject >= LEAST_SUBJECT, np.minimum(1, 2 * subject), subject / 2)

    def names(groups: Index, least_subject: float) -> list[list[int]]:
        ranked = name_groups(groups, to_others, merit, subject >= least_subject, words.names)
        return [spelling[group].tolist() for group in ranked]

    # A leaf's title should not be one word three times, so the other spellings come last.
    importance = np.lexsort((-merit[word_of], spelling[word_of] != np.arange(len(word_of))))
    return Layout(
        usage,
        tag_weights,
        importance,
        leaf_of[word_of],
        descriptor_of,
        _parents(descriptor_of, topic_of_leaf),
        descriptor_names=names(descriptor_of[leaf_of], 0),
        topic_names=names(topic_of, LEAST_SUBJECT),
    )


def _common_tags(usage: Usage, sizes: Sizes) -> Index:
    """The tags to arrange: those used 5 times, or less on a small site, and no more than leaves can hold."""
    tags = np.flatnonzero(usage.tagged @ (usage.sizes <= MAX_POST_TAGS))
    if not len(tags):
        tags = np.arange(len(usage.ids))
    enough_for_topics = int(usage.uses[tags[: 3 * sizes.topics][-1]])
    least = sizes.min_count or min(5, math.ceil(math.sqrt(len(usage.users)) / 15), enough_for_topics)
    return tags[usage.uses[tags] >= least][: _MOST_TAGS_PER_LEAF * max(_MOST_LEAVES, sizes.leaves or 0)]


def _words(usage: Usage, weights: Sparse) -> Index:
    """(tags,) a number for each word, shared by its spellings."""
    if not usage.names:
        return np.arange(len(usage.ids))
    rows = contexts(weights)

    def unrelated(first: int, second: int) -> bool:
        """Whether many people use both tags, and in quite different company."""
        is_known = min(usage.people[first], usage.people[second]) >= 20
        return bool(is_known and rows[[first]].multiply(rows[[second]]).sum() < 0.02)

    groups = word_groups(usage.names, unrelated)
    words = [group[at : at + MAX_SPELLINGS] for group in groups for at in range(0, len(group), MAX_SPELLINGS)]
    return np.repeat(np.arange(len(words)), list(map(len, words)))[np.argsort(np.concatenate(words))]


def _parents(groups: Index, parent_of_member: Index) -> Index:
    """(groups,) each group's parent, given the group and the parent of every member."""
    return parent_of_member[np.unique(groups, return_index=True)[1]]
