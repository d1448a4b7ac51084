"""Choosing the words that name a group."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr
from sklearn.preprocessing import normalize

from hierarchy.core.cooccurrence import Index, Matrix, Sparse, Usage, Vector, largest, membership
from hierarchy.core.layout import MAX_NAMES, children
from hierarchy.core.past import steady_order
from hierarchy.core.spelling import look_alike, parts, same_word

# A word that scores less for saying something of a subject names a topic only if no other can.
LEAST_SUBJECT = 0.2
# A name yields only to one with this many times its merit.
RENAMING = 2
_CANDIDATES = 2 * MAX_NAMES
_MOST_HABITS = 400_000
# Worth this many repeats by other people, the guess from a word's group steadies its own figure.
_PRIOR_REPEATS = 5
# Even a broad subject is in its titles this often, relative to the median tag.
_LEAST_ECHO = 0.15
_PRIOR_ECHOES = 0.15
_CROWD = 10
# One member's own word counts as a subject if this share of its titles have it.
_PROOF = 0.1
# Words whose vectors have this cosine go together.
_RELATED = 0.2
_UNFIT = 0.3


def voices(usage: Usage) -> Vector:
    """(tags,) a count of uses in which many people outweigh one busy person."""
    damped = usage.by_user.copy()
    damped.data **= 0.6
    return np.asarray((damped.sum(axis=1) - 0.7 * damped.max(axis=1).toarray()).round(6))


def subject_scores(usage: Usage, weights: Sparse, groups: Index, echoes: Vector) -> Vector:
    """(words,) from 0 to 1, how far each word says what a link is about.

    weights: (words, words). groups: (words,) any split into small groups of related words.
    echoes: (words,) as `Titles.echoes` gives them, or zeros.
    """
    is_private_word = is_personal(usage) & (echoes < np.maximum(1, _PROOF * usage.uses))
    scores = _focus(usage, weights, groups) * _agreement(usage, groups) * _echo(usage, echoes)
    return scores * np.where(is_private_word, 0.1, 1)


def is_personal(usage: Usage) -> NDArray[np.bool_]:
    """(words,) whether a word is the habit of just one member of a community.

    A site that one person dominates is no community.
    """
    posts = np.bincount(usage.users)
    is_community = len(posts) >= 3 and posts.max() <= 0.75 * posts.sum()
    return np.asarray(is_community & (usage.people == 1) & (usage.uses >= 3))


@dataclass(frozen=True, eq=False)
class Namer:
    """Ranks the words of groups as their names.

    weights: (words, words) without a diagonal. vectors: (words, d) of length 1 or 0. merit: (words,).
    names: (words,) or empty.
    """

    weights: Sparse
    vectors: Matrix
    merit: Vector
    names: Sequence[str]

    def rank(self, groups: Index, subject: Vector, places: Vector) -> list[list[int]]:
        """For each group the members that could name it, best first, no two of which look alike.

        All arguments are (words,); places are those among the group's previous names, or infinite.
        A word's merit is scaled by how much of its weight stays in the group. Words that say too little of
        a subject name only a group without any other.
        """
        links = (self.weights @ membership(groups)).toarray()
        belonging = (links[np.arange(len(groups)), groups] + 1) / (links.sum(axis=1) + 1)
        scores = self.merit * np.sqrt(belonging)
        was_name = np.isfinite(places)
        allowed = subject * np.where(was_name, RENAMING, 1) >= LEAST_SUBJECT
        result = []
        for members in children(groups, np.argsort(-scores, kind="stable")):
            ranked = members[allowed[members]] if subject[members].max() >= LEAST_SUBJECT else members
            candidates = ranked[(np.arange(len(ranked)) < _CANDIDATES) | was_name[ranked]]
            result.append(self._pick(candidates, scores, places))
        return result

    def _pick(self, candidates: Index, scores: Vector, places: Vector) -> list[int]:
        """After the first, prefer words that go with it and don't repeat it (`metal`, `heavy metal`)."""
        picked = steady_order(candidates, scores, places, RENAMING)[:1]
        first, names = picked[0], self.names
        others = candidates[candidates != first]
        fit = scores.copy()
        fit[others] *= ((self.vectors[others] @ self.vectors[first]).round(6) / _RELATED).clip(_UNFIT, 1)
        if not names:
            return (picked + steady_order(others, fit, places, RENAMING))[:MAX_NAMES]
        said = set(parts(names[first]))
        fit[others] *= [1 if said.isdisjoint(parts(names[word])) else _UNFIT for word in others]
        left = others
        while len(picked) < MAX_NAMES:
            left = left[[not look_alike(names[word], names[picked[-1]]) for word in left]]
            if not len(left):
                break
            picked += steady_order(left, fit, places, RENAMING)[:1]
        if len(picked) == 1:
            # A mere resemblance is better than half a label.
            ordered = steady_order(others, fit, places, RENAMING)
            picked += [word for word in ordered if not same_word(names[word], names[first])][:1]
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


def _echo(usage: Usage, echoes: Vector) -> Vector:
    """(words,) low for a word like `pending`, which is not in the titles of its links as other tags are.

    A word that many people use needs no such proof. Where titles echo no tags, every word stays at 1.
    """
    expected = _LEAST_ECHO * np.median(echoes / usage.uses) * usage.uses
    return np.maximum(
        (echoes + _PRIOR_ECHOES) / (expected + _PRIOR_ECHOES), (usage.people / _CROWD) ** 2
    ).clip(max=1)
