"""How often one account or address may call. Each web process counts for itself, in memory."""

import math
from ipaddress import ip_network
from time import time
from typing import NamedTuple

from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpRequest
from ninja.errors import Throttled

from folkweb.accounts.proxy import client_address


class Rate(NamedTuple):
    requests: int
    seconds: int


# An account's period is long, so that a script can post a whole collection at full speed.
ACCOUNT = Rate(100_000, 3600)
ADDRESS = Rate(1200, 60)

counts = LocMemCache("api-rates", {"OPTIONS": {"MAX_ENTRIES": 20_000}})


def count_request(request: HttpRequest) -> None:
    """Raises Throttled for each request beyond the caller's rate, until the period ends."""
    caller, rate = (request.user.pk, ACCOUNT) if request.user.is_authenticated else (_place(request), ADDRESS)
    period, elapsed = divmod(time(), rate.seconds)
    key = f"{caller}@{period}"
    counts.add(key, 0, timeout=2 * rate.seconds)
    if counts.incr(key) > rate.requests:
        raise Throttled(math.ceil(rate.seconds - elapsed))


def _place(request: HttpRequest) -> str:
    """One IPv6 subscriber has a whole /64 to call from."""
    address = client_address(request) or ""
    return str(ip_network((address, 64), strict=False)) if ":" in address and "." not in address else address
