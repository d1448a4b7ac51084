"""Many people who browse and post while the tree is rebuilt, again and again."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import requests

from benchmarks.installation import Installation, sign_in
from benchmarks.pages import addresses, post, subjects_of

CLIENTS, SECONDS, POSTING = 32, 120, 0.15
_ACCOUNTS = """
from django.contrib.auth.hashers import make_password
User.objects.filter(username__in={names!r}).update(password=make_password("pass"))
"""
_REBUILD = """
from folkweb.jobs.queueing import is_busy
from hierarchy import schedule
is_busy(schedule.KEY) or schedule.request_build("Benchmark")
"""
_STORED = """
import json
print(json.dumps(list(Bookmark.objects.filter(pk__gt={last}).values_list("url", flat=True))))
"""


@dataclass
class _Outcome:
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    posted: list[str] = field(default_factory=list)


def browse_and_post(installation: Installation) -> None:
    subjects = subjects_of(installation)
    names = list(dict.fromkeys(subjects["people"]))
    installation.python(_ACCOUNTS.format(names=names))
    last = installation.python("print(Bookmark.objects.latest('pk').pk)")
    outcome = _Outcome()
    with installation.serving() as site, ThreadPoolExecutor(CLIENTS) as clients:
        sessions = [
            sign_in(site.url, "/accounts/login/", names[n % len(names)], "pass") for n in range(CLIENTS)
        ]
        kinds = addresses(site, sessions[0], subjects)
        # The API has a rate limit for each account, which people who browse never meet.
        paths = [paths for paths in kinds.values() if not paths[0].startswith("/api/")]
        end = time.monotonic() + SECONDS

        def visit(number: int) -> None:
            chance, session = random.Random(number), sessions[number]
            while (start := time.monotonic()) < end:
                try:
                    if chance.random() < POSTING:
                        outcome.posted.append(post(site, session, chance.sample(subjects["tags"], 2)))
                    else:
                        session.get(
                            site.url + chance.choice(chance.choice(paths)), timeout=60
                        ).raise_for_status()
                except requests.RequestException as error:
                    outcome.errors.append(str(error))
                outcome.seconds.append(time.monotonic() - start)

        site.python(_REBUILD)
        visits = clients.map(visit, range(CLIENTS))
        while time.monotonic() < end - 10:
            time.sleep(5)
            site.python(_REBUILD)
        list(visits)
    lost = set(outcome.posted) - set(json.loads(site.python(_STORED.format(last=last))))
    median, slow = 1000 * np.percentile(outcome.seconds, [50, 95])
    print(
        f"\n{CLIENTS} clients, {SECONDS} s: {len(outcome.seconds):,} requests (median {median:,.0f} ms,",
        f"95th percentile {slow:,.0f} ms), {len(outcome.errors)} errors,",
        f"{len(outcome.posted):,} posts, {len(lost)} lost.",
        *set(outcome.errors[:5]),
        flush=True,
    )
