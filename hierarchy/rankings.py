"""A leaf's ranked people and links, checked against what is public now."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from folkweb.accounts.models import User
from folkweb.bookmarks import store
from folkweb.bookmarks.listing import best_titled
from folkweb.bookmarks.models import OwnTag
from folkweb.bookmarks.tags import TagUse
from folkweb.bookmarks.text import tag_key
from folkweb.database import fetch, integers
from hierarchy.models import LeafRanking
from hierarchy.outline import Leaf, Outline


@dataclass(frozen=True)
class RankedLink:
    link: int
    score: float
    bookmark_id: int
    url: str
    title: str
    host: str
    tags: list[str]


@dataclass(frozen=True)
class RankedPerson:
    name: str
    score: float
    tags: list[TagUse]  # How often they use each of the leaf's tags, most first.


def stored_rankings(outline: Outline, leaves: Sequence[Leaf]) -> list[tuple[Leaf, LeafRanking]]:
    rows = outline.tree.rankings.filter(number__in=[leaf.number for leaf in leaves])
    by_number = {ranking.number: ranking for ranking in rows}
    return [(leaf, by_number[leaf.number]) for leaf in leaves]


def ranked_links(leaf: Leaf, ranking: LeafRanking) -> list[RankedLink]:
    leaf_tags = {str(tag.id) for tag in leaf.tags}
    witnesses = defaultdict(list)
    for bookmark in store.load([number for _, _, numbers in ranking.links for number in numbers]):
        if not leaf_tags.isdisjoint(bookmark.listed_tag_ids.split()):
            witnesses[bookmark.link].append(bookmark)
    links = []
    for link, score, _ in ranking.links:
        if bookmarks := witnesses.get(link):
            shown = best_titled(bookmarks)
            names = [name for each in bookmarks for name in each.listed_tags]
            spellings = dict(zip(map(tag_key, names), names, strict=True))
            tags = [spellings[key] for key, _ in Counter(map(tag_key, names)).most_common(6)]
            links.append(RankedLink(link, score, shown.id, shown.url, shown.title, shown.host, tags))
    return links


def ranked_people(leaf: Leaf, ranking: LeafRanking) -> list[RankedPerson]:
    names = {tag.id: tag.name for tag in leaf.tags}
    uses, usernames = defaultdict(list), {}
    for user, username, tag, count in fetch(
        f"""SELECT owner_id, username, tag_id, public_count
        FROM {OwnTag._meta.db_table} JOIN {User._meta.db_table} AS person ON person.id = owner_id
        WHERE owner_id IN {integers(user for user, _ in ranking.people)} AND tag_id IN {integers(names)}
        AND public_count > 0 ORDER BY public_count DESC, tag_id"""
    ):
        usernames[user] = username
        uses[user].append(TagUse(tag, names[tag], count))
    return [
        RankedPerson(usernames[user], score, uses[user]) for user, score in ranking.people if user in uses
    ]
