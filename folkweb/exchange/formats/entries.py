"""Turn the loose values that a reader found into posts, by the same rules for every format."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from folkweb.bookmarks.posts import Post
from folkweb.bookmarks.text import split_tags
from folkweb.exchange.formats.dates import Dates
from folkweb.exchange.formats.records import Record
from folkweb.exchange.formats.sources import Source

Fields = Mapping[str, Any]
"""Values under the names of Post's fields. Also `private`, `shared`, `folders`, and a `problem` to report."""
Entry = tuple[str, Fields | str]
"""A place, with what stands there or the reason to skip it."""

PRIVACY_FLAGS = {"public": True, "shared": True, "private": False}
_FLAGS = dict.fromkeys(("1", "1.0", "true", "yes", "y"), True) | dict.fromkeys(
    ("0", "0.0", "false", "no", "n"), False
)


def records(source: Source, entries: Sequence[Entry]) -> Iterator[Record]:
    dates = Dates(lambda: dates_in(entries))
    for number, (place, fields) in enumerate(entries, 1):
        if not number % 1024:
            source.progress(number / len(entries))
        yield record(place, fields, dates)


def dates_in(entries: Iterable[Entry]) -> Iterator[object]:
    for _, fields in entries:
        if not isinstance(fields, str):
            yield from (fields.get("time"), fields.get("modified"))


def record(place: str, fields: Fields | str, dates: Dates) -> Record:
    if isinstance(fields, str):
        return Record(place, None, fields)
    get = fields.get
    url = get("url")
    if not isinstance(url, str) or not (url := url.strip()):
        return Record(place, None, "the entry has no URL")
    problems = [fields["problem"]] if isinstance(get("problem"), str) and fields["problem"] else []
    # Most entries have few fields, and this runs millions of times: hence the tests before the calls.
    post = Post(
        url,
        _tags(get("tags"), problems),
        value.strip() if type(value := get("user", "")) is str else _text("user", value, problems),
        value if type(value := get("title", "")) is str else _text("title", value, problems),
        value if type(value := get("description", "")) is str else _text("description", value, problems),
        value if type(value := get("notes", "")) is str else _text("notes", value, problems),
        dates.read(get("time"), problems),
        dates.read(value, problems) if (value := get("modified")) else None,
        _public(fields, problems)
        if "public" in fields or "private" in fields or "shared" in fields
        else None,
        _state("unread", value, problems) if (value := get("unread")) else False,
        _state("archived", value, problems) if (value := get("archived")) else False,
    )
    if not post.tags and "folders" in fields:
        post.tags = _tags(fields["folders"], problems)
    return Record(place, post, "; ".join(problems) if problems else "")


def keyword(value: object) -> str:
    """A word of a fixed vocabulary, however it was typed."""
    return unicodedata.normalize("NFKC", str(value)).casefold().strip(" \t\r\n.")


def renamed(fields: Fields, names: Mapping[str, str]) -> dict[str, Any]:
    """The fields that `names` lists, each under the name that it maps to."""
    return {ours: fields[theirs] for theirs, ours in names.items() if theirs in fields}


def split_at(separator: str | None, tags: object) -> object:
    """Tags that a format joins in one text, as a list. None splits at white space."""
    return [tag.strip() for tag in tags.split(separator)] if isinstance(tags, str) else tags


def _text(name: str, value: object, problems: list[str]) -> str:
    if isinstance(value, list | dict):
        problems.append(f"the field “{name}” is not text and was left out")
        return ""
    return "" if value is None or value is False else str(value)


def _tags(value: object, problems: list[str]) -> list[str]:
    if not isinstance(value, list):
        return split_tags(_text("tags", value, problems))
    return [name for tag in value if (name := tag if type(tag) is str else _text("tag", tag, problems))]


def _flag(value: object) -> bool | None:
    if isinstance(value, bool):
        return value
    return _FLAGS.get(keyword(value)) if isinstance(value, str | int | float) else None


def _state(name: str, value: object, problems: list[str]) -> bool:
    if (flag := _flag(value)) is None:
        problems.append(f"the {name} flag is neither yes nor no and was left out")
    return bool(flag)


def _public(fields: Fields, problems: list[str]) -> bool | None:
    """Public only if every flag that is present clearly says so."""
    public = None
    for name, public_if in PRIVACY_FLAGS.items():
        if (value := fields.get(name)) is not None:
            if (flag := _flag(value)) is None:
                problems.append(f"the {name} flag is neither yes nor no, so the bookmark is private")
            if flag is not public_if:
                return False
            public = True
    return public
