"""The published tree as it may be shown now: tags that are no longer public are gone, from labels too.

An address names a node by one of its tags, so it outlives a rebuild: it leads to wherever that tag went.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any, ClassVar

from django.urls import reverse

from folkweb.bookmarks.models import Tally
from folkweb.bookmarks.tags import TagUse, public_tags
from hierarchy.models import Tree


@dataclass(eq=False)
class Node:
    """`names` are the tags that could name it, best first."""

    route: ClassVar[str]
    name_length: ClassVar[int]

    names: list[TagUse]
    tags: list[TagUse]

    @property
    def label(self) -> list[str]:
        return [tag.name for tag in (self.names or self.tags)[: self.name_length]]

    @property
    def title(self) -> str:
        return ", ".join(self.label)

    @cached_property
    def uses(self) -> int:
        return sum(tag.count for tag in self.tags)

    @cached_property
    def anchor(self) -> int:
        """The tag in its address. By the paper's method a name need not be a member."""
        return next((tag for tag in self.names if tag in self.tags), self.tags[0]).id

    @cached_property
    def page(self) -> str:
        return reverse(self.route, args=[self.anchor])


@dataclass(eq=False)
class Leaf(Node):
    route, name_length = "leaf", 3

    number: int
    near: Sequence[int]
    descriptor: "Descriptor" = field(init=False, repr=False)
    topic: "Topic" = field(init=False, repr=False)


@dataclass(eq=False)
class Descriptor(Node):
    route, name_length = "descriptor", 1

    leaves: list[Leaf]

    @property
    def link(self) -> str:
        """Where choosing it leads: a level with one child is skipped."""
        return self.page if len(self.leaves) > 1 else self.leaves[0].page


@dataclass(eq=False)
class Topic(Node):
    route, name_length = "topic", 2

    descriptors: list[Descriptor]

    @property
    def title(self) -> str:
        return " / ".join(self.label)

    @property
    def link(self) -> str:
        return self.page if len(self.descriptors) > 1 else self.descriptors[0].link


class Outline:
    def __init__(self, tree: Tree, shown: Mapping[int, TagUse]) -> None:
        self.tree = tree
        self.topics: list[Topic] = []
        self.leaves: dict[int, Leaf] = {}

        def visible(tags: Sequence[int]) -> list[TagUse]:
            return [shown[tag] for tag in tags if tag in shown]

        number = 0
        for stored_topic in tree.topics:
            topic = Topic(visible(stored_topic["names"]), [], [])
            for stored_descriptor in stored_topic["descriptors"]:
                descriptor = Descriptor(visible(stored_descriptor["names"]), [], [])
                for stored_leaf in stored_descriptor["leaves"]:
                    if tags := visible(stored_leaf["tags"]):
                        leaf = self.leaves[number] = Leaf([], tags, number, stored_leaf["neighbours"])
                        leaf.descriptor, leaf.topic = descriptor, topic
                        descriptor.leaves.append(leaf)
                        descriptor.tags += tags
                    number += 1
                if descriptor.leaves:
                    topic.descriptors.append(descriptor)
                    topic.tags += descriptor.tags
            if topic.descriptors:
                self.topics.append(topic)
        self.leaf_of = {tag.id: leaf for leaf in self.leaves.values() for tag in leaf.tags}
        self.uses = sum(topic.uses for topic in self.topics)

    def neighbours(self, leaf: Leaf) -> list[Leaf]:
        return [self.leaves[number] for number in leaf.near if number in self.leaves]


def site_outline() -> Outline | None:
    """None until a tree has been built."""
    newest = Tree.objects.order_by("pk").values_list("pk", "created").last()
    return _outline(*newest, Tally.load().changes) if newest else None


@lru_cache(maxsize=1)
def _outline(tree_id: int, _created: datetime, _changes: int) -> Outline:
    """Kept until another tree is published or anything public changes."""
    tree = Tree.objects.get(pk=tree_id)
    return Outline(tree, public_tags(set(_tag_ids(tree.topics))))


def _tag_ids(topics: list[dict[str, Any]]) -> Iterator[int]:
    for topic in topics:
        yield from topic["names"]
        for descriptor in topic["descriptors"]:
            yield from descriptor["names"]
            for leaf in descriptor["leaves"]:
                yield from leaf["tags"]
