"""Those of one's tags that look like spellings of one word."""

from functools import lru_cache

from folkweb.accounts.models import User
from folkweb.bookmarks.models import OwnTag
from folkweb.bookmarks.tags import TagUse
from hierarchy.core.spelling import spelling_groups

MOST_A_GROUP = 8

_groups = lru_cache(maxsize=8)(spelling_groups)


def own_spellings(owner: User) -> list[list[TagUse]]:
    """Each group leads with its most used. Those whose merging would change the most bookmarks come first."""
    rows = list(OwnTag.objects.filter(owner=owner).order_by("tag_id").values_list("tag_id", "name", "count"))
    groups = [
        sorted((TagUse(*rows[at]) for at in group), key=lambda tag: -tag.count)[:MOST_A_GROUP]
        for group in _groups(tuple([name for _, name, _ in rows]))
    ]
    return sorted(groups, key=lambda group: -sum(tag.count for tag in group[1:]))
