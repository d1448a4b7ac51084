"""The three levels of a tree: topics, descriptors and leaves of tags."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Leaf:
    """Tags, most important first, and the most related leaves as indexes into `Tree.leaves`.

    rare_tags: tags too little used to shape the tree, for which this is the nearest leaf; most used first.
    """

    tags: tuple[int, ...]
    neighbours: tuple[int, ...]
    rare_tags: tuple[int, ...] = ()


@dataclass(frozen=True)
class Descriptor:
    """Related leaves under one tag. Later names stand in for earlier ones that can't be shown."""

    names: tuple[int, ...]
    leaves: tuple[Leaf, ...]

    @property
    def tag(self) -> int:
        return self.names[0]


@dataclass(frozen=True)
class Topic:
    """Descriptors under a pair of tags. Later names stand in for earlier ones that can't be shown."""

    names: tuple[int, ...]
    descriptors: tuple[Descriptor, ...]

    @property
    def label(self) -> tuple[int, ...]:
        return self.names[:2]


@dataclass(frozen=True)
class Tree:
    """Every level comes in order of falling use, or close to it after a rebuild. Tags are ids."""

    topics: tuple[Topic, ...]

    @classmethod
    def from_stored(cls, topics: Iterable[Mapping[str, Any]]) -> Self:
        """The inverse of `dataclasses.asdict(tree)["topics"]`, also after a trip through JSON."""

        def descriptor(stored: Mapping[str, Any]) -> Descriptor:
            leaves = (Leaf(**{key: tuple(ids) for key, ids in leaf.items()}) for leaf in stored["leaves"])
            return Descriptor(tuple(stored["names"]), tuple(leaves))

        return cls(
            tuple(Topic(tuple(item["names"]), tuple(map(descriptor, item["descriptors"]))) for item in topics)
        )

    @property
    def leaves(self) -> tuple[Leaf, ...]:
        """All leaves in reading order."""
        return tuple(leaf for topic in self.topics for item in topic.descriptors for leaf in item.leaves)

    def to_dict(self, names: Sequence[str] | Mapping[int, str]) -> dict[str, Any]:
        """The tree by name, ready for JSON. After `from_posts`, pass `folksonomy.tag_names`."""

        def describe(descriptor: Descriptor) -> dict[str, Any]:
            leaves = [
                {
                    "tags": [names[tag] for tag in leaf.tags],
                    "rare_tags": [names[tag] for tag in leaf.rare_tags],
                }
                for leaf in descriptor.leaves
            ]
            return {"tag": names[descriptor.tag], "leaves": leaves}

        return {
            "topics": [
                {
                    "label": [names[tag] for tag in topic.label],
                    "descriptors": [describe(descriptor) for descriptor in topic.descriptors],
                }
                for topic in self.topics
            ]
        }
