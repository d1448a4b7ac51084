"""The tree of Grahl, Hotho and Stumme, "Conceptual Clustering of Social Bookmarking Sites", section 3."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from hierarchy.core.cooccurrence import Index, Sparse, Usage, Vector
from hierarchy.core.kmeans import centroids, cosine_kmeans
from hierarchy.core.layout import MAX_NAMES, Layout, Sizes

_PAPER_POSTS = 7_281_940


def paper_sizes(posts: int) -> tuple[int, int]:
    """The number of leaves and the least count of a pair: 300 and 50 at the size of the paper's data."""
    scale = posts / _PAPER_POSTS
    return max(1, round(300 * scale**0.2)), max(1, round(50 * scale**0.5))


def paper_layout(
    usage: Usage, sizes: Sizes, rng: np.random.Generator, progress: Callable[[str], None]
) -> Layout | None:
    """Cluster tags, then the clusters' descriptors. None when no pair of tags is frequent enough."""
    usual_leaves, usual_count = paper_sizes(len(usage.users))
    min_count = sizes.min_count or usual_count
    usage = usage.only(np.flatnonzero(usage.uses >= min_count))
    counts = usage.pairs()
    counts.data[counts.data < min_count] = 0
    counts.eliminate_zeros()
    core = np.flatnonzero(np.diff(counts.indptr))
    if not len(core):
        return None
    counts = counts[core][:, core]
    vectors = csr_array(normalize(counts))

    progress("Grouping tags")
    leaf_of = _cluster(vectors, sizes.leaves or min(usual_leaves, len(core) // 2), rng)
    heaviest = [_heaviest(centre)[0] for centre in centroids(vectors, leaf_of)]
    descriptors, descriptor_of = np.unique(heaviest, return_inverse=True)
    topic_of = _cluster(vectors[descriptors], sizes.topics, rng)

    progress("Naming topics")
    descriptor_names = [
        _names([tag], _heaviest(centre))
        for tag, centre in zip(descriptors.tolist(), centroids(vectors, descriptor_of[leaf_of]), strict=True)
    ]
    topic_names = [
        # A centroid can have a single tag; the topic's descriptors then complete the label.
        _names(_heaviest(centre), descriptors[topic_of == topic].tolist())
        for topic, centre in enumerate(centroids(vectors[descriptors], topic_of))
    ]
    by_use = np.arange(len(core))
    return Layout(
        usage.only(core), counts, by_use, leaf_of, descriptor_of, topic_of, descriptor_names, topic_names
    )


def _cluster(vectors: Sparse, count: int, rng: np.random.Generator) -> Index:
    return cosine_kmeans(vectors, rng.permutation(vectors.shape[0])[:count])


def _heaviest(centre: Vector) -> list[int]:
    tags = np.flatnonzero(centre)
    return [int(tag) for tag in tags[np.argsort(-centre[tags].round(12), kind="stable")[:MAX_NAMES]]]


def _names(first: list[int], then: list[int]) -> list[int]:
    return list(dict.fromkeys(first + then))[:MAX_NAMES]
