"""Instapaper's CSV."""

from contextlib import suppress
from typing import Any

import orjson

from folkweb.exchange.formats.entries import keyword, renamed
from folkweb.exchange.formats.tables import Row, table_format

_NAMES = {"url": "url", "title": "title", "selection": "description", "timestamp": "time", "tags": "tags"}


def _fields(row: Row) -> dict[str, Any]:
    fields = renamed(row, _NAMES)
    if row.get("tags", "").startswith("["):
        with suppress(orjson.JSONDecodeError):
            fields["tags"] = orjson.loads(row["tags"])
    folder = row.get("folder", "").strip()
    state = {"unread": "unread", "archive": "archived"}.get(keyword(folder))
    return fields | ({state: True} if state else {"folders": [folder]})


CSV = table_format("Instapaper CSV", {"selection"}, _fields)
