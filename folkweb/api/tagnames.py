"""linkding's clients split tags at spaces, so they see hyphens instead. Here such names find their tags."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from folkweb.accounts.models import User
from folkweb.bookmarks.models import OwnTag, Tag
from folkweb.bookmarks.posting import check_tags
from folkweb.bookmarks.query import Clause, Kind
from folkweb.bookmarks.text import MAX_TAG_LENGTH, tag_key
from folkweb.database import fetch, on_postgresql

_SEPARATOR = re.compile("[- ,]")


def hyphenated(name: str) -> str:
    return name.replace(" ", "-")


def as_shown(tags: Iterable[str]) -> list[str]:
    return sorted(set(map(hyphenated, tags)))


def as_meant(owner: User, names: Sequence[str], *, present: Sequence[str] = ()) -> list[str]:
    """The tags that a client means for a bookmark that now has the tags `present`.

    Those that it names again stay as they are, in their order. A name is split at commas unless it is a tag.
    """
    pieces = check_tags([piece for name in names for piece in name.split(",")])
    wholes = [name for name in names if len(name) <= MAX_TAG_LENGTH]
    known = originals(owner, [*wholes, *pieces])
    given = [piece for name in names for piece in ([name] if name in known else name.split(","))]
    forms = set(map(_form, given))
    kept = [tag for tag in present if _form(tag) in forms]
    taken = set(map(_form, kept))
    return kept + [known.get(name.strip(), name) for name in given if _form(name) not in taken]


def as_searched(owner: User | None, clauses: Sequence[Clause]) -> list[Clause]:
    known = originals(owner, [clause.value for clause in clauses if clause.kind is Kind.TAG])
    return [
        clause._replace(value=known.get(clause.value, clause.value)) if clause.kind is Kind.TAG else clause
        for clause in clauses
    ]


def originals(owner: User | None, names: Iterable[str]) -> dict[str, str]:
    """For names with a hyphen, space or comma: the owner's tag, or else the public one, that each stands for.

    The tag of that very name wins over one that differs in hyphens and spaces.
    """
    forms = {name: _form(name) for name in names if _SEPARATOR.search(tag_key(name))}
    tags: dict[str, dict[str, str]] = defaultdict(dict)
    for key, name in _tags_of_forms(owner, set(forms.values())):
        tags[hyphenated(key)][key] = name
    return {
        name: alike.get(tag_key(name)) or alike[min(alike)]
        for name, form in forms.items()
        if (alike := tags[form])
    }


def _form(name: str) -> str:
    return hyphenated(tag_key(name))


def _tags_of_forms(owner: User | None, forms: set[str]) -> list[tuple[str, ...]]:
    """Keys and names. The index on keys is read from the first word up to a full stop, which follows "-"."""
    if not forms:
        return []
    stems = {form: form.partition("-")[0] for form in forms}
    parameters = [value for form, stem in stems.items() for value in (stem, f"{stem}.", form)]
    from_, below = ("~>=~", "~<~") if on_postgresql() else (">=", "<")  # By bytes, whatever the locale.
    name = (
        f"(SELECT name FROM {OwnTag._meta.db_table} WHERE owner_id = {owner.pk:d} AND tag_id = tag.id)"
        if owner
        else "CASE WHEN public_count > 0 THEN name END"
    )
    sql = f"""SELECT key, {name}
        FROM (VALUES {",".join(["(%s, %s, %s)"] * len(forms))}) AS wanted
        CROSS JOIN {Tag._meta.db_table} AS tag
        WHERE key {from_} column1 AND key {below} column2 AND replace(key, ' ', '-') = column3"""
    return [row for row in fetch(sql, parameters) if row[1]]
