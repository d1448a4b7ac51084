"""How alike tags are: a graph that leaves no tag alone if it can help it, and a vector for each tag."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from hierarchy.core.cooccurrence import Index, Matrix, Sparse, Usage, Vector, damp, largest, membership
from hierarchy.core.titles import Titles

_DIMENSIONS = 128
_GUESSED_LINKS = 12
_TAGS_AT_ONCE = 500
_MOST_LINKS = 600_000
# A tag should have links of its use to this power. Likeness that sums to less than _FAINT is mostly chance.
_ENOUGH_POWER = 0.75
_FAINT = 0.02


def tag_graph(usage: Usage, titles: Titles | None) -> Sparse:
    """(tags, tags) symmetric weights: the damped number of posts that have both tags.

    A tag that never shares a post gets weak links to the tags most like it in their resources or,
    counting for less, their people. One that shares few posts for its use makes up the lack with links to
    the tags whose titles are most like its own.
    """
    weights = _strongest(usage.pairs(damp))
    degrees: Vector = weights.sum(axis=1)
    sources = [(usage.by_resource, 0.5), (usage.by_user, 0.005)] if not degrees.all() else []
    guessed = _nearest(
        degrees == 0,
        lambda tags: np.sum([share * _cosines(counts, counts[tags]) for counts, share in sources], axis=0),
    )
    if titles:
        lack = (usage.uses**_ENOUGH_POWER - degrees).clip(min=0)
        texts = titles.vectors(usage)
        alike = _nearest(lack > 0, lambda tags: (texts @ texts[tags].T).toarray().T ** 2)
        guessed = guessed + csr_array(diags_array(lack / (alike.sum(axis=1) + _FAINT)) @ alike)
    return csr_array(weights + guessed + guessed.T)


def _nearest(is_wanted: NDArray[np.bool_], likeness_of: Callable[[Index], Matrix]) -> Sparse:
    """(tags, tags) for each wanted tag its likeness to the few others that are most like it."""
    wanted = np.flatnonzero(is_wanted)
    nearest: Sparse = csr_array((len(is_wanted), len(is_wanted)))
    for start in range(0, len(wanted), _TAGS_AT_ONCE):
        tags = wanted[start : start + _TAGS_AT_ONCE]
        likeness = likeness_of(tags)
        likeness[np.arange(len(tags)), tags] = 0
        weakest = np.argsort(-likeness, axis=1, kind="stable")[:, _GUESSED_LINKS:]
        np.put_along_axis(likeness, weakest, 0, axis=1)
        nearest = nearest + membership(tags, len(is_wanted)).T.tocsr() @ csr_array(likeness)
    return nearest


def contexts(weights: Sparse) -> Sparse:
    """(tags, tags) rows of length 1 or 0: the root of each weight times its positive mutual information.

    A row's largest entry is also put on the diagonal, so that two tags that go together look alike.
    """
    degrees: Vector = weights.sum(axis=1)
    pairs = weights.tocoo(copy=True)
    lift = pairs.data * degrees.sum() / (degrees[pairs.row] * degrees[pairs.col])
    pairs.data = np.sqrt(pairs.data) * np.log(lift).clip(min=0)
    rows = pairs.tocsr()
    rows.eliminate_zeros()
    return csr_array(normalize(rows + diags_array(rows.max(axis=1).toarray())))


def embed(weights: Sparse, rng: np.random.Generator) -> Matrix:
    """(tags, at most 128) the tags' contexts, reduced by SVD and normalised again."""
    rows = contexts(weights)
    if rows.shape[0] <= _DIMENSIONS:
        return rows.toarray()
    left, values, _ = randomized_svd(rows, _DIMENSIONS, n_iter=2, random_state=rng.integers(2**31))
    # A tag without context must stay at zero, not become its rounding error at full length.
    return np.asarray(normalize((left * values).round(9)))


def _strongest(weights: Sparse) -> Sparse:
    """On a large site, only the links that make up the largest share of their lighter tag's weight."""
    degrees: Vector = weights.sum(axis=1)
    pairs = weights.tocoo()
    shares = pairs.data / np.minimum(degrees[pairs.row], degrees[pairs.col])
    return largest(weights, _MOST_LINKS, shares)


def _cosines(counts: Sparse, some: Sparse) -> Matrix:
    """(some, all) cosines between rows. Counts are whole, so the sums don't depend on the columns' order."""
    lengths = [np.sqrt(rows.power(2).sum(axis=1)) for rows in (some, counts)]
    return np.asarray((counts @ some.T).toarray().T / np.outer(*lengths))
