"""The tree as JSON."""

from functools import lru_cache
from typing import Any

import orjson

from hierarchy.outline import Leaf, Outline
from hierarchy.rankings import ranked_links, ranked_people, stored_rankings


@lru_cache(maxsize=1)  # An outline is replaced as soon as anything public changes.
def as_json(outline: Outline | None) -> bytes:
    if outline is None:
        return orjson.dumps({"topics": []})
    rankings = dict(stored_rankings(outline, list(outline.leaves.values())))

    def describe(leaf: Leaf) -> dict[str, Any]:
        people, links = ranked_people(leaf, rankings[leaf]), ranked_links(leaf, rankings[leaf])
        return {
            "page": leaf.page,
            "tags": [tag.name for tag in leaf.tags],
            "users": [{"name": person.name, "score": person.score} for person in people],
            "links": [{"url": link.url, "title": link.title, "score": link.score} for link in links],
        }

    topics = [
        {
            "label": topic.label,
            "page": topic.page,
            "descriptors": [
                {"tag": descriptor.title, "leaves": [describe(leaf) for leaf in descriptor.leaves]}
                for descriptor in topic.descriptors
            ],
        }
        for topic in outline.topics
    ]
    return orjson.dumps({"topics": topics})
