"""k-means by cosine, on dense or sparse vectors."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import kmeans_plusplus
from sklearn.preprocessing import normalize

from hierarchy.core.cooccurrence import Index, Matrix, Sparse, Vector, membership

_MAX_ROUNDS = 100


def cosine_kmeans(vectors: "Matrix | Sparse", starts: Index, weights: Vector | None = None) -> Index:
    """Assign each vector to its nearest centroid until none moves (Grahl, Hotho and Stumme, section 2.2).

    vectors: (n, d) of length 1. starts: (k,) the rows that serve as first centroids. weights: (n,).
    Returns (n,) cluster numbers without gaps; a cluster that runs empty is dropped.
    """
    clusters = np.full(vectors.shape[0], -1)
    centres = _dense(vectors[starts])
    for _ in range(_MAX_ROUNDS):
        # Rounding lets the first of equally near centroids win, whatever the order of the sums.
        nearest = np.round(vectors @ normalize(centres).T, 12).argmax(axis=1)
        if np.array_equal(nearest, clusters):
            break
        clusters = np.unique(nearest, return_inverse=True)[1]
        centres = centroids(vectors, clusters, weights)
    return clusters


def split(vectors: Matrix, count: int, weights: Vector, rng: np.random.Generator) -> Index:
    """(n,) exactly `count` clusters of vectors (n, d), count <= n, by weighted k-means++."""
    _, starts = kmeans_plusplus(vectors, count, sample_weight=weights, random_state=rng.integers(2**31))
    clusters = cosine_kmeans(vectors, starts, weights)
    # Equal vectors can't be told apart, so the largest cluster is dealt out until there are enough.
    for new in range(clusters.max() + 1, count):
        clusters[np.flatnonzero(clusters == np.bincount(clusters).argmax())[1::2]] = new
    return clusters


def centroids(vectors: "Matrix | Sparse", clusters: Index, weights: Vector | None = None) -> Matrix:
    """(clusters, d) the weighted sum of each cluster's vectors (n, d); only its direction matters."""
    members = membership(clusters)
    if weights is not None:
        members.data *= weights
    return _dense(members.T.tocsr() @ vectors)


def renumber(groups: Index) -> Index:
    """The same groups, numbered from 0 without gaps as they first occur: equal splits become equal arrays."""
    _, firsts, numbers = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[numbers]


def _dense(matrix: object) -> Matrix:
    return np.asarray(matrix.toarray() if isinstance(matrix, csr_array) else matrix)
