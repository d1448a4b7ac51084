"""Reading tags: their names and counts for one reader, and completion."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import F, Q, QuerySet
from django.db.models.expressions import Combinable, RawSQL

from folkweb.accounts.models import User
from folkweb.bookmarks import index
from folkweb.bookmarks.models import OwnTag, Tag
from folkweb.bookmarks.text import tag_key
from folkweb.database import fetch, integers


class TagUse(NamedTuple):
    id: int
    name: str
    count: int  # type: ignore[assignment]


def public_tags(ids: Collection[int]) -> dict[int, TagUse]:
    """Those of these tags that are public."""
    sql = f"SELECT id, name, public_count FROM {Tag._meta.db_table} WHERE id IN {integers(ids)}"
    return {row[0]: TagUse(*row) for row in fetch(sql) if row[2]}


def public_tag(name: str) -> TagUse | None:
    row = _public().filter(key=tag_key(name)).values_list("id", "name", "public_count").first()
    return TagUse(*row) if row else None


def own_tags(owner: User, ids: Collection[int]) -> dict[int, TagUse]:
    sql = f"""SELECT tag_id, name, count FROM {OwnTag._meta.db_table}
        WHERE owner_id = {owner.pk:d} AND tag_id IN {integers(ids)}"""
    return {row[0]: TagUse(*row) for row in fetch(sql)}


def most_used_public(limit: int, *, typed: str = "") -> list[TagUse]:
    tags = _public().filter(_resembling(typed, "id")).order_by("-public_count", "-id")
    return [TagUse(*row) for row in tags.values_list("id", "name", "public_count")[:limit]]


def most_used_by(
    owner: User, limit: int, *, count: Combinable, typed: str = "", offset: int = 0
) -> list[TagUse]:
    """`count` says which of the owner's bookmarks count, in terms of OwnTag's fields."""
    tags = OwnTag.objects.filter(_resembling(typed, "tag_id"), owner=owner).annotate(uses=count)
    rows = tags.filter(uses__gt=0).order_by("-uses", "name").values_list("tag_id", "name", "uses")
    return [TagUse(*row) for row in rows[offset : offset + limit]]


def complete(owner: User | None, typed: str, *, limit: int = 10) -> list[TagUse]:
    """Tags that start with the typed text or have a word that does: one's own, then the public ones."""
    found = (
        {tag.id: tag for tag in most_used_by(owner, limit, count=F("count"), typed=typed)} if owner else {}
    )
    if len(found) < limit:
        for tag in most_used_public(limit, typed=typed):
            found.setdefault(tag.id, tag)
    return list(found.values())[:limit]


def _public() -> QuerySet[Tag]:
    return Tag.objects.filter(public_count__gt=0)


def _resembling(typed: str, column: str) -> Q:
    return Q((f"{column}__in", RawSQL(*index.tags_sql(key)))) if (key := tag_key(typed)) else Q()
