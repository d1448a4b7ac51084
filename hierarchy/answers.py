"""The answer to a question, checked against what is public now."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from folkweb.accounts.models import User
from folkweb.bookmarks import store
from folkweb.bookmarks.listing import shown
from folkweb.bookmarks.models import Bookmark, OwnTag
from folkweb.bookmarks.search import Scope
from folkweb.bookmarks.tags import public_tags
from folkweb.database import fetch
from folkweb.jobs.models import Job
from hierarchy.rankings import WITNESSES, RankedLink, ranked_link


class RankedName(NamedTuple):
    id: int
    name: str
    score: float


@dataclass(frozen=True)
class Answer:
    tags: list[RankedName]
    users: list[RankedName]
    links: list[RankedLink]


def answer_of(job: Job) -> Answer:
    """Of a question that is done."""
    tags, users, links = (dict(job.result[kind]) for kind in ("tags", "users", "links"))
    tag_names = {each.id: each.name for each in public_tags(tags).values()}
    tag = job.result.get("tag")
    uses = OwnTag.objects.filter(owner=OuterRef("pk"), public_count__gt=0)
    in_public = Exists(uses.filter(tag=tag) if tag else uses)
    usernames = dict(User.objects.filter(in_public, pk__in=users).values_list("pk", "username"))
    if job.options["question"]["for_asker"]:
        for link in Bookmark.objects.filter(owner=job.owner, link__in=links).values_list("link", flat=True):
            del links[link]
    return Answer(_named(tags, tag_names), _named(users, usernames), _public_links(links, tag))


def _named(scores: dict[int, float], names: dict[int, str]) -> list[RankedName]:
    return [RankedName(one, names[one], score) for one, score in scores.items() if one in names]


def _public_links(scores: dict[int, float], tag: int | None) -> list[RankedLink]:
    """Each as a few of its public bookmarks describe it, however many have saved it. They must have `tag`."""
    tagged = f"AND ' ' || listed_tag_ids || ' ' LIKE '% {tag:d} %'" if tag else ""
    one = f"SELECT id FROM {store.TABLE} WHERE link = wanted.column1 AND listed {tagged} LIMIT 1"
    few = ", ".join(f"({one} OFFSET {place})" for place in range(WITNESSES))
    wanted = ", ".join(f"({link:d})" for link in scores or [0])
    ids = [
        number for row in fetch(f"SELECT {few} FROM (VALUES {wanted}) AS wanted") for number in row if number
    ]
    witnesses = defaultdict(list)
    for bookmark in shown(Scope(), ids):
        witnesses[bookmark.link].append(bookmark)
    return [
        ranked_link(witnesses[link], score, first=[tag] if tag else [])
        for link, score in scores.items()
        if link in witnesses
    ]
