"""Firefox's JSON backups."""

from collections import defaultdict
from collections.abc import Iterator

from folkweb.exchange.formats.documents import has_key, load, numbered, objects, walk
from folkweb.exchange.formats.entries import Fields, renamed, split_at
from folkweb.exchange.formats.records import Record, UnreadableFileError
from folkweb.exchange.formats.sources import Format, Source

_NAMES = {"uri": "url", "title": "title", "dateAdded": "time", "lastModified": "modified"}


def _links(root: Fields) -> Iterator[tuple[Fields, list[object]]]:
    for node, folders in walk(root, "title"):
        if "uri" in node or node.get("type") == "text/x-moz-place":
            yield node, folders


def _description(node: Fields) -> object:
    values = (
        annotation.get("value")
        for annotation in objects(node.get("annos"))
        if annotation.get("name") == "bookmarkProperties/description"
    )
    return next(values, "")


def _read(source: Source) -> Iterator[Record]:
    document = load(source)
    if not isinstance(document, dict):
        raise UnreadableFileError("the JSON is not a tree of Firefox's folders")
    # The browser's own folders are left out of the paths by starting inside them.
    children = objects(document.get("children"))
    roots = [child if "root" in child else {"children": [child]} for child in children]
    links = [link for root in roots if root.get("root") != "tagsFolder" for link in _links(root)]

    # Old backups keep each tag as a folder that repeats its links.
    tags: defaultdict[str, list[object]] = defaultdict(list)
    urls = {node["uri"] for node, _ in links if isinstance(node.get("uri"), str)}
    for root in roots:
        for node, folders in _links(root) if root.get("root") == "tagsFolder" else ():
            if isinstance(url := node.get("uri"), str):
                tags[url] += folders
                if url not in urls:
                    urls.add(url)
                    links.append((node, []))

    found: list[Fields | str] = []
    for node, folders in links:
        url = node.get("uri")
        filed_under = tags.pop(url, None) if isinstance(url, str) else None
        found.append(
            renamed(node, _NAMES)
            | {"tags": split_at(",", node.get("tags")) or filed_under}
            | {"description": _description(node), "folders": folders}
        )
    yield from numbered(source, found)


JSON = Format("Firefox JSON", lambda head: has_key(head, "type") and '"text/x-moz-place' in head, _read)
