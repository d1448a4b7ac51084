"""Netscape HTML, which browsers and most bookmark managers export."""

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

import orjson

from folkweb.bookmarks.posts import Post
from folkweb.exchange.formats import markup
from folkweb.exchange.formats.documents import MAX_DEPTH, TOO_DEEP
from folkweb.exchange.formats.entries import Entry, records
from folkweb.exchange.formats.markup import LINK_END, SPACE, TAG_REST
from folkweb.exchange.formats.records import Record, UnreadableFileError
from folkweb.exchange.formats.sources import Format, Source

# linkding's conventions for what the format lacks.
NOTES_START, NOTES_END = "[linkding-notes]", "[/linkding-notes]"
ARCHIVED_TAGS = ("linkding:bookmarks.archived", "linkding:archived")
# Ours: the tags as a JSON list, where TAGS can't hold them.
EXACT_TAGS = "folkweb_tags"

_SIGNS = re.compile(r"<!doctype\s+netscape-bookmark|<dt>\s*<(?:a\s[^<>]{0,500}href|h3)", re.IGNORECASE)
_STRUCTURE = re.compile(
    rf"<(?:dt\b[^<>]{{0,200}}>(?:\s*<(?:p|b|i|img)\b[^<>]*+>){{0,3}}\s*+<(?P<item>a|h3)\b(?P<rest>{TAG_REST})?"
    r"|(?P<list>/?dl)\b[^<>]{0,200}>(?![ \t]*[^<\s]))",
    re.IGNORECASE,
)
_DESCRIPTION_START = re.compile(r"<dd\s*>", re.IGNORECASE)
_HEADING_END = re.compile(r"</h3|<dd\s*>", re.IGNORECASE)
_LAYOUT_AT_END = re.compile(r"(?:<(?:hr ?/?|dt|p|/d[dt]|/body|/html)>\s*+){1,9}\Z", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br ?/?>\n?", re.IGNORECASE)
_OWN_FOLDER_MARKS = re.compile(r"personal_toolbar_folder|unfiled_bookmarks_folder", re.IGNORECASE)
_READING_LIST_MARK = "com.apple.ReadingList"
# Folders that a browser or service makes at the top without marking them.
_OWN_FOLDER_NAMES = re.compile(
    r"(bookmarks?|favou?rites)( ?(bar|menu|toolbar))?|(other|mobile|unsorted) (bookmarks|favou?rites)"
    r"|links|unlabell?ed|unsorted|imported( from .*)?|reading list"
    r"|favoris|menu signets|barre de favoris|autres favoris|favoris sur mobile"
    r"|favoriten(leiste)?|lesezeichen(leiste|-?menü)|(weitere|andere|mobile) lesezeichen"
    r"|favoritos|menú (de )?marcadores|barra de marcadores|otros marcadores",
    re.IGNORECASE,
)


class _Folder(NamedTuple):
    """`names` leads to it from the top, without the browser's own folders."""

    names: list[str]
    unread: bool = False


class _Link(NamedTuple):
    place: str
    tag: str | None
    body: list[str]
    folder: _Folder


def _outline(text: str) -> tuple[list[_Link], bool]:
    """The links in their folders, and whether the file is cut off."""
    links: list[_Link] = []
    folders = [_Folder([])]
    heading = None
    in_link = unfinished = False
    raw_lists = 0  # Lists that are open in a description are its text, not folders.
    for place, match, body in markup.sections(_STRUCTURE, text):
        kind = (match["item"] or match["list"]).lower()
        if (
            kind == "dl"
            and in_link
            and (len(links[-1].body) > 1 or _DESCRIPTION_START.search(links[-1].body[0]))
        ):
            raw_lists += 1
            links[-1].body.append(match[0] + body)
            continue
        if kind == "/dl" and raw_lists and not body.lower().startswith("<p>"):
            raw_lists -= 1
            links[-1].body.append(match[0] + body)
            continue
        raw_lists = 0
        if kind == "a":
            links.append(_Link(place, match["rest"], [body], folders[-1]))
        elif kind == "dl":
            folders.append(heading or folders[-1])
            if len(folders) > MAX_DEPTH:
                raise UnreadableFileError(TOO_DEEP)
        elif kind == "/dl" and len(folders) > 1:
            folders.pop()
        heading = _folder(folders[-1], match[0], body) if kind == "h3" else None
        in_link = kind == "a"
    if in_link and not LINK_END.search(links[-1].body[0]):
        # Unless this file never closes its links, the last one has lost its end.
        unfinished = not links[-1].tag or bool(LINK_END.search(links[0].body[0]))
    cut_off = unfinished or len(folders) > 1 or not (links or "</dl" in text.lower())
    return links[:-1] if unfinished else links, cut_off


def _folder(parent: _Folder, tag: str, body: str) -> _Folder:
    name = markup.title_of(_HEADING_END.split(body, maxsplit=1)[0])
    unread = _READING_LIST_MARK in tag
    own = unread or _OWN_FOLDER_MARKS.search(tag) or (not parent.names and _OWN_FOLDER_NAMES.fullmatch(name))
    return _Folder(parent.names if own or not name else [*parent.names, name], unread or parent.unread)


def _read(source: Source) -> Iterator[Record]:
    text = source.text(r"(?i)<(?:a|h3|dl)\b")
    links, cut_off = _outline(text)
    tags = list(markup.attributes([link.tag or ">" for link in links]))
    # Some programs separate tags by spaces. Only a file without any comma can be theirs, and not Firefox's.
    commas = any("," in tag.get("tags", "") for tag in tags) or _OWN_FOLDER_MARKS.search(text)
    entries: list[Entry] = [
        (link.place, _fields(link, tag, "," if commas else None) if link.tag else markup.BROKEN_LINK)
        for link, tag in zip(links, tags, strict=True)
    ]
    yield from records(source, entries)
    if cut_off:
        raise UnreadableFileError(markup.CUT_OFF)


def _fields(link: _Link, tag: dict[str, str], separator: str | None) -> dict[str, Any]:
    title, *rest = _DESCRIPTION_START.split("".join(link.body), maxsplit=1)
    title, *closed = LINK_END.split(title, maxsplit=1)
    description, notes = _description_and_notes(rest[0]) if rest else (tag.get("description", ""), "")
    listed = [name.strip() for name in markup.unwrap(tag.get("tags", "")).split(separator)]
    names = [name for name in listed if name not in ARCHIVED_TAGS]
    archived = len(names) < len(listed)
    if EXACT_TAGS in tag:
        with suppress(orjson.JSONDecodeError):
            names = orjson.loads(tag[EXACT_TAGS])
    return {
        "url": markup.unwrap(tag.get("href", ""), ""),
        "title": markup.title_of(title if closed else _without_layout(title)),
        "description": description,
        "notes": notes,
        "tags": names,
        "folders": link.folder.names,
        "time": tag.get("add_date"),
        "modified": tag.get("last_modified"),
        "private": tag.get("private"),
        "unread": tag.get("toread") or link.folder.unread,
        "archived": archived,
    }


def _description_and_notes(raw: str) -> tuple[str, str]:
    description, _, notes = _without_layout(raw).partition(NOTES_START)
    description = _LINE_BREAK.sub("\n", description).strip(SPACE)
    return markup.unescape(description), markup.unescape(notes.removesuffix(NOTES_END), twice=False)


def _without_layout(raw: str) -> str:
    raw = raw.rstrip(SPACE)
    return _LAYOUT_AT_END.sub("", raw).rstrip(SPACE) if raw.endswith(">") else raw


_HEADER = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
"""
_LOOKS_ESCAPED = re.compile(r"&amp;(?=#?\w+;)")


def _escape(text: str) -> str:
    """Also escapes what a reader would unescape twice, take for notes or a line end, or trim."""
    text = html.escape(text, quote=False)
    if "&" in text:
        text = _LOOKS_ESCAPED.sub("&#38;", text)
    text = (
        text.replace('"', "&quot;").replace("linkding-notes]", "linkding-notes&#93;").replace("\r", "&#13;")
    )
    if text and text[0] in SPACE:
        text = f"&#{ord(text[0])};{text[1:]}"
    if text and text[-1] in SPACE:
        text = f"{text[:-1]}&#{ord(text[-1])};"
    return text


def _tag_attributes(post: Post) -> str:
    plain = [" ".join(name.replace(",", " ").split()) for name in post.tags if name not in ARCHIVED_TAGS]
    exact = (
        "" if plain == post.tags else f' {EXACT_TAGS.upper()}="{_escape(orjson.dumps(post.tags).decode())}"'
    )
    names = [*plain, ARCHIVED_TAGS[0]] if post.archived else plain
    # A final comma shows that a lone tag's spaces don't separate tags.
    comma = "," if len(names) == 1 and " " in names[0] else ""
    return f' TAGS="{_escape(",".join(names))}{comma}"{exact}'


def _date_attribute(name: str, time: datetime | None) -> str:
    return f' {name}="{int(time.timestamp())}"' if time else ""


def write(posts: Iterable[Post]) -> Iterator[str]:
    yield _HEADER
    for post in posts:
        dates = _date_attribute("ADD_DATE", post.time) + _date_attribute("LAST_MODIFIED", post.modified)
        private = "" if post.public is None else f' PRIVATE="{not post.public:d}"'
        title = _escape(post.title).replace("\n", "&#10;")
        text = _escape(post.description)
        if post.notes:
            text += NOTES_START + _escape(post.notes) + NOTES_END
        yield (
            f'<DT><A HREF="{_escape(post.url)}"{dates}{private} TOREAD="{post.unread:d}"'
            f"{_tag_attributes(post)}>{title}</A>\n" + (f"<DD>{text}\n" if text else "")
        )
    yield "</DL><p>\n"


HTML = Format("Netscape HTML", _SIGNS.search, _read)
