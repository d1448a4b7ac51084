"""A published tree as it may be shown now: tags that are gone, or no longer public, leave its labels too.

An address names a node by one of its tags, so it outlives a rebuild: it leads to wherever that tag went.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import ClassVar

from django.urls import reverse

from folkweb.accounts.models import User
from folkweb.bookmarks.models import Tally
from folkweb.bookmarks.tags import TagUse, own_tags, public_tags
from hierarchy import journal
from hierarchy.models import Tree
from hierarchy.plan import NOWHERE, Branch, Plan, stored_plan


def own_page(key: str) -> str:
    return f"{reverse('bookmarks')}?in={key}"


@dataclass(eq=False)
class Node:
    """`names` are the tags that could name it, best first. A node of one's `own` tree filters one's list."""

    level: ClassVar[str]
    name_length: ClassVar[int]

    branch: Branch = field(repr=False)
    own: bool
    names: list[TagUse]
    tags: list[TagUse]

    @property
    def given_name(self) -> str:
        return self.branch.renaming.name if self.branch.renaming else ""

    @cached_property
    def label(self) -> list[str]:
        if self.given_name:
            return [self.given_name]
        others = (tag for tag in self.tags if tag not in self.names)
        return [tag.name for tag in islice(chain(self.names, others), self.name_length)]

    @property
    def title(self) -> str:
        return ", ".join(self.label)

    @cached_property
    def uses(self) -> int:
        return sum([tag.count for tag in self.tags])

    @cached_property
    def anchor(self) -> int:
        """The tag in its address. By the paper's method a name need not be a member."""
        return next((tag for tag in self.names if tag in self.tags), self.tags[0]).id

    @property
    def key(self) -> str:
        return f"{self.level}-{self.anchor}"

    @cached_property
    def page(self) -> str:
        return own_page(self.key) if self.own else reverse(self.level, args=[self.anchor])

    @property
    def children(self) -> Sequence["Node"]:
        return ()

    @property
    def choices(self) -> Sequence["Node"]:
        """What to offer under it: a level with one child is skipped, unless someone has named that child."""
        only = self.children[0] if len(self.children) == 1 else None
        return only.choices if only and not only.given_name else self.children

    @property
    def link(self) -> str:
        """Where choosing it leads. On the site, a page with one child is skipped."""
        return self.children[0].link if len(self.children) == 1 and not self.own else self.page

    @property
    def trail(self) -> list["Node"]:
        """From its topic down to itself."""
        return [self]


@dataclass(eq=False)
class Leaf(Node):
    level, name_length = "leaf", 3

    descriptor: "Descriptor" = field(repr=False)

    @property
    def number(self) -> int:
        return self.branch.number

    @property
    def topic(self) -> "Topic":
        return self.descriptor.topic

    @property
    def trail(self) -> list[Node]:
        return [self.topic, self.descriptor, self]


@dataclass(eq=False)
class Descriptor(Node):
    level, name_length = "descriptor", 1

    topic: "Topic" = field(repr=False)
    leaves: list[Leaf] = field(default_factory=list)

    @property
    def children(self) -> Sequence[Node]:
        return self.leaves

    @property
    def main_leaf(self) -> Leaf:
        """The one that it takes its name from."""
        return next(leaf for leaf in self.leaves if any(tag.id == self.anchor for tag in leaf.tags))

    @property
    def trail(self) -> list[Node]:
        return [self.topic, self]


@dataclass(eq=False)
class Topic(Node):
    level, name_length = "topic", 2

    descriptors: list[Descriptor] = field(default_factory=list)

    @property
    def title(self) -> str:
        return " / ".join(self.label)

    @property
    def children(self) -> Sequence[Node]:
        return self.descriptors


class Outline:
    """`shown` has those of the plan's tags that its reader may see."""

    def __init__(self, plan: Plan, shown: dict[int, TagUse]) -> None:
        self.plan, self.shown, self.tree, self.owner = plan, shown, plan.tree, plan.tree.owner
        self.topics: list[Topic] = []
        self.leaves: dict[int, Leaf] = {}
        own = self.owner is not None

        def visible(tags: Sequence[int]) -> list[TagUse]:
            return list(filter(None, map(shown.get, tags)))

        for top in plan.topics:
            topic = Topic(top, own, visible(top.names), [])
            for middle in top.children:
                descriptor = Descriptor(middle, own, visible(middle.names), [], topic)
                for branch in middle.children:
                    if tags := visible(branch.tags):
                        self.leaves[branch.number] = Leaf(branch, own, [], tags, descriptor)
                        descriptor.leaves.append(self.leaves[branch.number])
                        descriptor.tags += tags
                if descriptor.leaves:
                    topic.descriptors.append(descriptor)
                    topic.tags += descriptor.tags
            if topic.descriptors:
                self.topics.append(topic)

    @classmethod
    def of(cls, plan: Plan) -> "Outline":
        return cls(plan, visible_tags(plan.tree.owner, plan.tag_ids))

    def with_fresh(self, tags: Iterable[int]) -> "Outline":
        """Another outline, for which just these tags have been read again."""
        stale, shown = self.plan.tag_ids.intersection(tags), self.shown.copy()
        for tag in stale:
            shown.pop(tag, None)
        shown.update(visible_tags(self.owner, stale))
        return Outline(self.plan, shown)

    @cached_property
    def uses(self) -> int:
        return sum(topic.uses for topic in self.topics)

    @property
    def tag_count(self) -> int:
        return sum(len(topic.tags) for topic in self.topics)

    def home(self, tag: int) -> Leaf | None:
        """The leaf that has this tag, as a member or as a rare one."""
        return self.leaves.get(self.plan.home(tag))

    def holder(self, tag: int) -> Leaf | None:
        """The leaf that has this tag as a member."""
        return leaf if (leaf := self.home(tag)) and self.shown.get(tag) in leaf.tags else None

    def successor(self, anchor: int) -> Leaf | None:
        """The leaf that an address with this tag leads to: its own or, if that is gone, the nearest."""
        if (number := self.plan.last_home(anchor)) == NOWHERE:
            return None
        branch = self.plan.leaves[number]
        cousins = [leaf for descriptor in branch.above("topic").children for leaf in descriptor.children]
        kin = [each.number for each in (branch, *branch.above("descriptor").children, *cousins)]
        return next(filter(None, map(self.leaves.get, [*kin, *branch.near])), None)

    def node(self, key: str) -> Node | None:
        """The node with this key, or its successor."""
        parts = re.fullmatch(r"(\w+)-([0-9]{1,18})", key)
        if parts and (leaf := self.successor(int(parts[2]))):
            return next((node for node in leaf.trail if node.level == parts[1]), None)
        return None

    def neighbours(self, leaf: Leaf) -> list[Leaf]:
        return [self.leaves[number] for number in leaf.branch.near if number in self.leaves]

    def rare_tags(self, leaf: Leaf, *, limit: int | None = None) -> list[TagUse]:
        ids = self.plan.rare_tags(leaf.number)[:limit]
        return list(filter(None, map(visible_tags(self.owner, ids).get, ids)))


def visible_tags(owner: User | None, ids: Collection[int]) -> dict[int, TagUse]:
    """Those of these tags that may appear in the owner's tree or, without one, in the site's."""
    return own_tags(owner, ids) if owner else public_tags(ids)


def published_plan(owner: User | None) -> Plan | None:
    stamp = Tree.newest_first(owner).values_list("pk", "created", "revised").first()
    return stored_plan(*stamp) if stamp else None


_latest: tuple[Outline, int] | None = None  # The site's, and `Tally.changes` when it was read.


def site_outline() -> Outline | None:
    """None until a tree has been built. Each process keeps it, and reads only what has changed."""
    global _latest
    if (plan := published_plan(None)) is None:
        return None
    changes, (outline, seen) = Tally.load().changes, _latest or (None, 0)
    if outline is None or outline.plan is not plan:
        outline = Outline.of(plan)
    elif seen != changes:
        tags = journal.public_tags_changed(since=seen, until=changes)
        outline = Outline.of(plan) if tags is None else outline.with_fresh(tags)
    _latest = outline, changes
    return outline
