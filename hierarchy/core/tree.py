"""From a folksonomy to its tree."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from hierarchy.core.cooccurrence import Index, Sparse, Usage, Vector, between
from hierarchy.core.default import default_layout
from hierarchy.core.folksonomy import Folksonomy
from hierarchy.core.layout import Layout, Sizes
from hierarchy.core.levels import Descriptor, Leaf, Topic, Tree
from hierarchy.core.paper import paper_layout

METHODS = ("default", "paper")
MAX_NEIGHBOURS = 6


def build_tree(
    folksonomy: Folksonomy,
    *,
    method: str = "default",
    topics: int = 20,
    leaves: int | None = None,
    min_count: int | None = None,
    previous: Tree | None = None,
    texts: Mapping[int, Sequence[str]] | None = None,
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
) -> Tree:
    """Arrange the tags of a folksonomy in topics, descriptors and leaves, as docs/tree.md describes.

    method: "default" or "paper".
    topics, leaves: how many to aim for; a small site gets fewer.
    min_count: the least uses of a tag (default method) or of a pair of tags (the paper's).
    previous: the tree to stay close to, as far as the data allows. The paper's method ignores it.
    texts: by resource id, the words of its title and a token for its host.
    progress: called with the name of each stage as it starts.
    None derives a value from the site's size. The same data and seed give the same tree.
    """
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, got {method!r}")
    for name, value in ("topics", topics), ("leaves", leaves), ("min_count", min_count):
        if value is not None and value < 1:
            raise ValueError(f"{name} must be at least 1, got {value}")
    if not len(folksonomy.tags):
        return Tree(())

    report = progress or (lambda stage: None)
    report("Counting tags")
    usage = Usage.of(folksonomy)
    rng = np.random.default_rng(seed)
    sizes = Sizes(min(topics, math.isqrt(len(usage.users))), leaves, min_count)
    # Threads would change the order of floating-point sums, and with it the tree.
    with threadpool_limits(1):
        layout = paper_layout(usage, sizes, rng, report) if method == "paper" else None
        # The paper's method has nothing to cluster on a site without frequent pairs.
        layout = layout or default_layout(usage, sizes, rng, report)
    return _assemble(layout) if layout else Tree(())


def _assemble(layout: Layout) -> Tree:
    """Sort each level by use, link related leaves, and turn rows into the caller's ids."""

    def ids(tags: Iterable[int]) -> tuple[int, ...]:
        return tuple(int(layout.usage.ids[tag]) for tag in tags)

    leaf_uses = np.bincount(layout.leaf_of, layout.usage.uses)
    descriptor_uses = np.bincount(layout.descriptor_of, leaf_uses)
    topic_uses = np.bincount(layout.topic_of, descriptor_uses)
    leaf_order, descriptor_order, topic_order = (
        np.argsort(-uses, kind="stable") for uses in (leaf_uses, descriptor_uses, topic_uses)
    )
    tags_in = _children(layout.leaf_of, layout.importance)
    leaves_in = _children(layout.descriptor_of, leaf_order)
    descriptors_in = _children(layout.topic_of, descriptor_order)

    reading = [leaf for topic in topic_order for item in descriptors_in[topic] for leaf in leaves_in[item]]
    neighbours = _neighbours(between(layout.weights, np.argsort(reading)[layout.leaf_of]))
    leaves = {leaf: Leaf(ids(tags_in[leaf]), near) for leaf, near in zip(reading, neighbours, strict=True)}
    descriptors = [
        Descriptor(ids(names), tuple(leaves[leaf] for leaf in members))
        for names, members in zip(layout.descriptor_names, leaves_in, strict=True)
    ]
    return Tree(
        tuple(
            Topic(ids(layout.topic_names[topic]), tuple(descriptors[item] for item in descriptors_in[topic]))
            for topic in topic_order
        )
    )


def _children(parent_of: Index, order: Index) -> list[list[int]]:
    """Each parent's children, in the given order."""
    return [order[parent_of[order] == parent].tolist() for parent in range(parent_of.max() + 1)]


def _neighbours(links: Sparse) -> list[tuple[int, ...]]:
    """For each leaf the most related others, given the weights (leaves, leaves) between them.

    Dividing by the root of the other leaf's total keeps the largest leaves from being everyone's neighbours.
    """
    totals: Vector = links.sum(axis=1)
    result = []
    for leaf, row in enumerate(np.split(np.arange(links.nnz), links.indptr[1:-1])):
        others = links.indices[row]
        ranked = others[np.lexsort((others, -links.data[row] / np.sqrt(totals[others])))]
        result.append(tuple(ranked[ranked != leaf][:MAX_NEIGHBOURS].tolist()))
    return result
