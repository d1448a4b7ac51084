"""Choosing the words that name a group."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr
from sklearn.preprocessing import normalize

from hierarchy.core.cooccurrence import Index, Matrix, Sparse, Usage, Vector, largest, membership
from hierarchy.core.layout import MAX_NAMES
from hierarchy.core.spelling import look_alike, parts, same_word

# A word that scores less for saying something of a subject names a topic only if no other can.
LEAST_SUBJECT = 0.2
_CANDIDATES = 2 * MAX_NAMES
_MOST_HABITS = 400_000
# Worth this many repeats by other people, the guess from a word's group steadies its own figure.
_PRIOR_REPEATS = 5


def voices(usage: Usage) -> Vector:
    """(tags,) a count of uses in which many people outweigh one busy person."""
    damped = usage.by_user.copy()
    damped.data **= 0.6
    return np.asarray((damped.sum(axis=1) - 0.7 * damped.max(axis=1).toarray()).round(6))


def subject_scores(usage: Usage, weights: Sparse, groups: Index) -> Vector:
    """(words,) from 0 to 1, how far each word tells others what a link is about.

    weights: (words, words). groups: (words,) any split into small groups of related words.
    """
    return _focus(usage, weights, groups) * _agreement(usage, groups) * np.where(_personal(usage), 0.1, 1)


def name_groups(
    groups: Index, weights: Sparse, merit: Vector, allowed: NDArray[np.bool_], names: Sequence[str]
) -> list[list[int]]:
    """For each group the members that could name it, best first, no two of which look alike.

    groups, merit, allowed, names: (words,); names may be empty. A word's merit is scaled by how much of its
    weight (words, words) stays in the group. Words that aren't allowed name only a group without any other.
    """
    links = (weights @ membership(groups)).toarray()
    belonging = (links[np.arange(len(groups)), groups] + 1) / (links.sum(axis=1) + 1)
    scores = merit * np.sqrt(belonging)
    order = np.argsort(-scores, kind="stable")
    result = []
    for group in range(groups.max() + 1):
        members = order[groups[order] == group]
        ranked = (members[allowed[members]] if allowed[members].any() else members)[:_CANDIDATES].tolist()
        result.append((_distinct(ranked, scores, names) if names else ranked)[:MAX_NAMES])
    return result


def _distinct(ranked: list[int], scores: Vector, names: Sequence[str]) -> list[int]:
    """Drop look-alikes, and halve the score of a word that repeats the first: `heavy metal` after `metal`."""
    first, *others = ranked
    said = set(parts(names[first]))
    others.sort(key=lambda word: -scores[word] * (1 if said.isdisjoint(parts(names[word])) else 0.5))
    picked = [first]
    for word in others:
        if len(picked) < MAX_NAMES and not any(look_alike(names[word], names[other]) for other in picked):
            picked.append(word)
    if len(picked) == 1:
        # A mere resemblance is better than half a label.
        picked += [word for word in others if not same_word(names[word], names[first])][:1]
    return picked


def _focus(usage: Usage, weights: Sparse, groups: Index) -> Vector:
    """(words,) near 0 for a word like `toread`, which goes with whatever the site, or its own users, tag."""
    links = (weights @ membership(groups)).toarray()
    linked = links.any(axis=1)
    focus = np.ones(len(groups))
    if not linked.any():
        return focus
    profiles: Matrix = normalize(links, "l1")
    of_site = links.sum(axis=0) / links.sum()
    habits = largest(usage.by_user, _MOST_HABITS, usage.by_user.data)
    of_its_users = normalize(habits @ (normalize(habits.T, "l1") @ profiles) + 0.01 * of_site, "l1")
    for expected in of_site, of_its_users:
        divergence = rel_entr(profiles, expected).sum(axis=1).round(6)[linked] + 0.01
        usual = np.quantile(divergence, 0.5, weights=usage.uses[linked], method="inverted_cdf")
        focus[linked] *= np.sqrt(np.minimum(1, divergence / (0.4 * usual)))
    return focus


def _agreement(usage: Usage, groups: Index) -> Vector:
    """(words,) low for a word like `seen live`, which others who tag the same resource seldom repeat.

    Where few resources are shared there is little evidence, and every word stays near 1.
    """
    repeats = usage.by_resource.power(2).sum(axis=1) - usage.uses
    if not repeats.any():
        return np.ones(len(groups))
    chances = usage.by_resource @ (np.bincount(usage.resources) - 1)
    expected = 0.7 * chances * repeats.sum() / chances.sum()
    of_group = (np.bincount(groups, repeats) + _PRIOR_REPEATS) / (
        np.bincount(groups, expected) + _PRIOR_REPEATS
    )
    of_word = (repeats + _PRIOR_REPEATS * np.minimum(1, of_group)[groups]) / (expected + _PRIOR_REPEATS)
    return np.asarray(np.minimum(1, of_word) ** 1.5)


def _personal(usage: Usage) -> NDArray[np.bool_]:
    """(words,) whether a word is the habit of just one member of a community.

    A site that one person dominates is no community.
    """
    posts = np.bincount(usage.users)
    is_community = len(posts) >= 3 and posts.max() <= 0.75 * posts.sum()
    return np.asarray(is_community & (usage.people == 1) & (usage.uses >= 3))
