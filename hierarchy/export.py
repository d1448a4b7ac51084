"""The tree as JSON."""

from functools import lru_cache
from typing import Any

import orjson

from hierarchy.outline import Leaf, Outline
from hierarchy.rankings import ranked_links, ranked_people, stored_rankings


def as_json(outline: Outline | None) -> bytes:
    if outline is None:
        return orjson.dumps({"topics": []})
    return _json(outline) if outline.owner else _site_json(outline)


def _json(outline: Outline) -> bytes:
    rankings = dict(stored_rankings(outline, list(outline.leaves.values())))

    def describe(leaf: Leaf) -> dict[str, Any]:
        people = [] if outline.owner else ranked_people(leaf, rankings[leaf])
        links = ranked_links(outline, leaf, rankings[leaf])
        return ({"name": leaf.given_name} if leaf.given_name else {}) | {
            "page": leaf.page,
            "tags": [tag.name for tag in leaf.tags],
            "rare_tags": [tag.name for tag in outline.rare_tags(leaf)],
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


_site_json = lru_cache(maxsize=1)(_json)  # An outline is replaced as soon as anything public changes.
