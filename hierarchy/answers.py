"""The answer to a question, checked against what is public now."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Exists, Max, Min, OuterRef

from folkweb.accounts.models import User
from folkweb.bookmarks.listing import shown
from folkweb.bookmarks.models import Bookmark, OwnTag
from folkweb.bookmarks.search import Scope
from folkweb.bookmarks.tags import public_tags
from folkweb.jobs.models import Job
from hierarchy.rankings import RankedLink, ranked_link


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
    tag_names = {tag.id: tag.name for tag in public_tags(tags).values()}
    in_public = Exists(OwnTag.objects.filter(owner=OuterRef("pk"), public_count__gt=0))
    usernames = dict(User.objects.filter(in_public, pk__in=users).values_list("pk", "username"))
    if job.options["question"]["for_asker"]:
        for link in Bookmark.objects.filter(owner=job.owner, link__in=links).values_list("link", flat=True):
            del links[link]
    return Answer(_named(tags, tag_names), _named(users, usernames), _public_links(links))


def _named(scores: dict[int, float], names: dict[int, str]) -> list[RankedName]:
    return [RankedName(one, names[one], score) for one, score in scores.items() if one in names]


def _public_links(scores: dict[int, float]) -> list[RankedLink]:
    """Each as its first and its last public bookmark describe it."""
    listed = Bookmark.objects.filter(link__in=scores, listed=True)
    ends = listed.values_list("link").annotate(Min("pk"), Max("pk")).order_by()
    witnesses = defaultdict(list)
    for bookmark in shown(Scope(), sorted({number for _, *numbers in ends for number in numbers})):
        witnesses[bookmark.link].append(bookmark)
    return [ranked_link(witnesses[link], score) for link, score in scores.items() if link in witnesses]
