"""Finding the nearest leaf for the tags that are too rare to shape the tree."""

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from sklearn.preprocessing import normalize

from hierarchy.core.cooccurrence import Index, Sparse, Usage, Vector, membership
from hierarchy.core.past import NOWHERE
from hierarchy.core.spelling import parts, word_numbers
from hierarchy.core.titles import Titles

_TAGS_AT_ONCE = 20_000
# A tag that is only ever used with other rare tags follows them, at up to this many removes.
_ROUNDS = 3


def attach(usage: Usage, leaf_of: Index, titles: Titles | None) -> Index:
    """(tags,) `leaf_of` with a leaf for each tag that was NOWHERE, if anything relates it to one.

    A spelling of a word that has a leaf goes there. Other words go, all spellings together, where their
    posts and titles point; failing that, their links; failing that, the parts of their name.
    """
    if (leaf_of != NOWHERE).all():
        return leaf_of
    word_of = np.array(word_numbers(usage.names) or range(len(leaf_of)))
    # Tags come by falling use, so this is each word's most used spelling with a leaf, or else without.
    by_place = np.argsort(leaf_of == NOWHERE, kind="stable")
    leaders = by_place[np.unique(word_of[by_place], return_index=True)[1]]
    leaves, uses = leaf_of[leaders], np.bincount(word_of, usage.uses).astype(np.float64)
    texts = titles.vectors(usage.merged(word_of, leaders)) if titles else None

    # Most of a large site's posts have no word that is waiting, and fewer have with each round.
    words = usage.around(np.flatnonzero(leaf_of == NOWHERE)).merged(word_of, leaders)
    for step in range(_ROUNDS + 1):
        if step < _ROUNDS:
            _place(leaves, uses, words.tagged.astype(np.float64), texts)
        else:
            _place(leaves, uses, words.by_resource, None)
        if (leaves != NOWHERE).all():
            break
        words = words.around(np.flatnonzero(leaves == NOWHERE))
    if words.names:
        _place_by_name(leaves, words.names)
    return np.where(leaf_of == NOWHERE, leaves[word_of], leaf_of)


def _place(leaves: Index, uses: Vector, seen: Sparse, texts: "Sparse | None") -> None:
    """Give the words without a leaf (words,) the one most like them, in place.

    seen: (words, posts or resources). Likeness is the sum of a word's cosines with the leaf's words by that,
    in which a tag that is seen everywhere counts for little, plus its cosine with the leaf's texts.
    """
    placed, waiting = np.flatnonzero(leaves != NOWHERE), np.flatnonzero(leaves == NOWHERE)
    members = membership(leaves[placed]).T.tocsr()
    scale = 1 / np.sqrt(uses)
    own = csr_array(diags_array(scale[waiting]) @ seen[waiting])
    of_leaves = csr_array(members @ diags_array(scale[placed]) @ seen[placed])
    if texts is not None:
        own = hstack([own, texts[waiting]], format="csr")
        of_leaves = hstack([of_leaves, csr_array(normalize(members @ texts[placed]))], format="csr")
    to_leaves = csr_array(of_leaves.T)
    for start in range(0, len(waiting), _TAGS_AT_ONCE):
        block = slice(start, start + _TAGS_AT_ONCE)
        likeness = (own[block] @ to_leaves).toarray().round(9)
        leaves[waiting[block]] = np.where(likeness.any(axis=1), likeness.argmax(axis=1), NOWHERE)


def _place_by_name(leaves: Index, names: list[str]) -> None:
    """Put `python-tips` with `python` or `tips`, whichever has a leaf and comes first, in place."""
    leaf_by_name = dict(zip(names, leaves.tolist(), strict=True))
    for word in np.flatnonzero(leaves == NOWHERE).tolist():
        found = (leaf_by_name.get(part, NOWHERE) for part in parts(names[word]))
        leaves[word] = next((leaf for leaf in found if leaf != NOWHERE), NOWHERE)
