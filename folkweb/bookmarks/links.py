"""When two URLs are the same link."""

import re
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import urlsplit

MAX_URL_LENGTH = 8192
# Only these schemes are stored, so a stored URL is always safe in an href.
DEFAULT_PORTS = {"http": 80, "https": 443, "ftp": 21, "gopher": 70, "gemini": 1965}

_TRACKING = re.compile(
    r"(utm_\w*|[dg]clid|fbclid|gbraid|wbraid|msclkid|twclid|yclid|igshid|mc_[ce]id|_hsenc|_hsmi|mkt_tok)(=|$)",
    re.IGNORECASE,
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


class BadURLError(ValueError):
    """A URL that can't be bookmarked; the message says why."""


class Link(NamedTuple):
    """`id` is a 63-bit digest of what identifies the link, so links need no table of their own."""

    id: int
    host: str


def link_of(url: str) -> Link:
    """Ignore the scheme, host case, default port, final slash, tracking parameters and query order."""
    if len(url) > MAX_URL_LENGTH:
        raise BadURLError(f"the URL is longer than {MAX_URL_LENGTH:,} characters")
    if _CONTROL.search(url):
        raise BadURLError("the URL holds a control character")
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError as error:
        raise BadURLError("the URL has a malformed host or port") from error
    if parts.scheme not in DEFAULT_PORTS or not host:
        raise BadURLError("the URL is not a web address")
    credentials = parts.netloc.rpartition("@")[0]
    port = None if port == DEFAULT_PORTS[parts.scheme] else port
    query = "&".join(sorted(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair)))
    key = f"{credentials}@{host}:{port or ''}{parts.path.rstrip('/')}?{query}#{parts.fragment}"
    return Link(int.from_bytes(blake2b(key.encode(), digest_size=8).digest()) >> 1, host)
