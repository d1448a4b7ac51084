"""From a folksonomy to its tree."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from hierarchy.core.cooccurrence import Index, Sparse, Usage, Vector, between
from hierarchy.core.default import default_layout
from hierarchy.core.folksonomy import Folksonomy
from hierarchy.core.layout import Layout, Sizes, children
from hierarchy.core.levels import Descriptor, Leaf, Topic, Tree
from hierarchy.core.paper import paper_layout
from hierarchy.core.past import NOWHERE, Level, Past, steady_order
from hierarchy.core.rare import attach
from hierarchy.core.titles import Titles

METHODS = ("default", "paper")
MAX_NEIGHBOURS = 6
# A group keeps its place until a later one has this many times its use.
_OVERTAKING = 1.5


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
    titles = Titles.of(texts, folksonomy.resource_ids) if texts else None
    if previous is None or method == "paper":
        previous = Tree(())
    # Threads would change the order of floating-point sums, and with it the tree.
    with threadpool_limits(1):
        layout = paper_layout(usage, sizes, rng, report) if method == "paper" else None
        # The paper's method has nothing to cluster on a site without frequent pairs.
        layout = layout or default_layout(usage, sizes, previous, titles, rng, report)
        if layout is None:
            return Tree(())
        return _assemble(layout, _rare_tags(usage, layout, titles), Past.of(previous, layout.usage.ids))


def _rare_tags(usage: Usage, layout: Layout, titles: Titles | None) -> list[list[int]]:
    """For each leaf the ids of the tags outside the layout that are nearest to it, most used first."""
    by_id = np.argsort(usage.ids)
    leaf_of = np.full(len(usage.ids), NOWHERE)
    leaf_of[by_id[np.searchsorted(usage.ids, layout.usage.ids, sorter=by_id)]] = layout.leaf_of
    rare = np.flatnonzero(leaf_of == NOWHERE)
    return [usage.ids[tags].tolist() for tags in children(attach(usage, leaf_of, titles), rare)]


def _assemble(layout: Layout, rare_tags: list[list[int]], past: Past) -> Tree:
    """Sort each level, link related leaves, and turn rows into the caller's ids."""

    def ids(tags: Iterable[int]) -> tuple[int, ...]:
        return tuple(int(layout.usage.ids[tag]) for tag in tags)

    def ordered(parent_of: Index, group_of_tag: Index, level: Level) -> list[list[int]]:
        uses = layout.usage.uses.astype(np.float64)
        totals, places = (
            np.bincount(group_of_tag, uses).astype(np.float64),
            level.inherited(group_of_tag, uses),
        )
        ranks = np.where(places == NOWHERE, np.inf, places)
        return [steady_order(members, totals, ranks, _OVERTAKING) for members in children(parent_of)]

    descriptor_of_tag = layout.descriptor_of[layout.leaf_of]
    root = np.zeros(len(layout.topic_names), np.int64)
    tags_in = children(layout.leaf_of, layout.importance)
    leaves_in = ordered(layout.descriptor_of, layout.leaf_of, past.leaves)
    descriptors_in = ordered(layout.topic_of, descriptor_of_tag, past.descriptors)
    (topic_order,) = ordered(root, layout.topic_of[descriptor_of_tag], past.topics)

    reading = [leaf for topic in topic_order for item in descriptors_in[topic] for leaf in leaves_in[item]]
    neighbours = _neighbours(between(layout.weights, np.argsort(reading)[layout.leaf_of]))
    leaves = {
        leaf: Leaf(ids(tags_in[leaf]), near, tuple(rare_tags[leaf]))
        for leaf, near in zip(reading, neighbours, strict=True)
    }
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
