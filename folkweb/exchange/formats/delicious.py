"""The JSON export of Delicious from 2021. Its older exports are Netscape HTML and Pinboard's XML."""

from folkweb.exchange.formats.documents import has_key, read_array
from folkweb.exchange.formats.entries import Fields, renamed
from folkweb.exchange.formats.sources import Format


def _fields(item: Fields) -> Fields:
    return {**item, **renamed(item, {"created": "time", "owner": "user"})}


JSON = Format(
    "Delicious JSON",
    lambda head: has_key(head, "url") and has_key(head, "created|others"),
    lambda source: read_array(source, _fields),
)
