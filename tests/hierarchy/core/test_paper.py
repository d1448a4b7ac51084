"""The paper's method against a literal reading of its section 3."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from hierarchy.core.folksonomy import Folksonomy
from hierarchy.core.paper import paper_sizes
from hierarchy.core.tree import build_tree


def literal_kmeans(vectors, k, rng):
    """Clusters of the keys of `vectors`, each with its centroid."""
    keys = list(vectors)
    centroids = [vectors[keys[start]] for start in rng.permutation(len(keys))[:k]]
    previous = None
    while True:
        clusters = [[] for _ in centroids]
        for key, vector in vectors.items():
            cosines = [round(vector @ centroid / np.linalg.norm(centroid), 12) for centroid in centroids]
            clusters[cosines.index(max(cosines))].append(key)
        clusters = [cluster for cluster in clusters if cluster]
        centroids = [np.mean([vectors[key] for key in cluster], axis=0) for cluster in clusters]
        if clusters == previous:
            return list(zip(clusters, centroids, strict=True))
        previous = clusters


def literal_tree(posts, *, topics, leaves, min_count, seed):
    """A set of (label, descriptor, leaf)."""
    counts = Counter(pair for _, _, tags in posts if len(tags) <= 50 for pair in permutations(tags, 2))
    counts = Counter({pair: count for pair, count in counts.items() if count >= min_count})
    uses = Counter(tag for _, _, tags in posts for tag in tags)
    core = sorted({first for first, _ in counts}, key=lambda tag: (-uses[tag], tag))
    rows = {tag: np.array([counts[tag, other] for other in core]) for tag in core}
    vectors = {tag: row / np.linalg.norm(row) for tag, row in rows.items()}

    def heaviest(centroid):
        return sorted(core, key=lambda tag: -round(centroid[core.index(tag)], 12))

    rng = np.random.default_rng(seed)
    described = [(heaviest(centroid)[0], leaf) for leaf, centroid in literal_kmeans(vectors, leaves, rng)]
    descriptors = {tag: vectors[tag] for tag in core if tag in dict(described)}
    return {
        (tuple(heaviest(centroid)[:2]), descriptor, frozenset(leaf))
        for topic, centroid in literal_kmeans(descriptors, topics, rng)
        for descriptor, leaf in described
        if descriptor in topic
    }


@pytest.mark.parametrize("seed", range(4))
def test_the_tree_is_the_papers(seed):
    rng = np.random.default_rng(seed)
    posts = [
        (f"user{n % 7}", f"link{n}", {f"tag{tag % 80}" for tag in 8 * (n % 10) + rng.geometric(0.15, 4)})
        for n in range(1500)
    ]
    posts += [("spammer", f"spam{n}", {f"tag{tag}" for tag in range(51)}) for n in range(5)]
    options = {"topics": 4, "leaves": 20, "min_count": 4, "seed": seed}
    folksonomy = Folksonomy.from_posts(posts)

    tree = build_tree(folksonomy, method="paper", **options).to_dict(folksonomy.tag_names)

    assert literal_tree(posts, **options) == {
        (tuple(topic["label"]), descriptor["tag"], frozenset(leaf["tags"]))
        for topic in tree["topics"]
        for descriptor in topic["descriptors"]
        for leaf in descriptor["leaves"]
    }


def test_sizes_are_the_papers_at_its_size_and_shrink_with_the_site():
    assert paper_sizes(7_281_940) == (300, 50)
    assert paper_sizes(1)[1] == 1
    assert np.all(np.diff([paper_sizes(posts) for posts in (100, 10_000, 1_000_000)], axis=0) > 0)
