"""One person's bookmarks in Folkweb and in a running linkding, timed in turns over HTTP."""

import statistics
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import requests

from benchmarks.installation import Installation, eventually, sign_in
from folkweb.bookmarks.links import BadURLError, link_of
from folkweb.bookmarks.posts import Post
from folkweb.bookmarks.text import words
from folkweb.exchange import formats

ROUNDS = 21
Call = Callable[[int], requests.Response]


class Peer(NamedTuple):
    """An empty account on a linkding that is yours to fill."""

    url: str
    user: str
    password: str
    token: str


def compare(installation: Installation, file: Path, peer: Peer) -> None:
    posts = _one_account(file)
    page = "".join(formats.WRITERS["html"].write(posts)).encode()
    with installation.serving() as site:
        ours, theirs = site.member("solo"), sign_in(peer.url, "/login/", peer.user, peer.password)
        apis = [
            (site.url, _api_client(site.run("create_token", "solo").stdout.strip())),
            (peer.url, _api_client(peer.token)),
        ]

        def upload(_: int) -> requests.Response:
            report = ours.post(f"{site.url}/import", files={"file": page})
            eventually(lambda: "See my bookmarks" in ours.get(report.url).text, 600)
            return report

        def pages(path: str, their_path: str = "", **query: str) -> list[Call]:
            return [
                lambda _: ours.get(site.url + path, params=query),
                lambda _: theirs.get(peer.url + (their_path or path), params=query),
            ]

        def api(call: Callable[[requests.Session, str, int], requests.Response]) -> list[Call]:
            return [lambda n: call(apis[0][1], apis[0][0], n), lambda n: call(apis[1][1], apis[1][0], n)]

        def create(client: requests.Session, base: str, n: int) -> requests.Response:
            body = {"url": f"https://new.example/{n}", "title": f"New page {n}", "tag_names": three}
            return client.post(f"{base}/api/bookmarks/?disable_scraping", json=body)

        tag, three, word = _searches(posts)
        print(f"\n{len(posts):,} bookmarks in one account; medians in ms\n")
        print("| Task | Folkweb | linkding | Ratio |\n|---|---|---|---|")
        their_import = f"{peer.url}/settings/import"
        _row("Import", [upload, lambda _: theirs.post(their_import, files={"import_file": page})], rounds=1)
        site.settle(ours)
        _row("Export", pages("/export", "/settings/export", format="html"), rounds=3)
        _row("List", pages("/bookmarks"))
        _row("One tag", pages("/bookmarks", q=f"#{tag}"))
        _row("Three tags", pages("/bookmarks", q=" ".join(f"#{each}" for each in three)))
        _row("Text search", pages("/bookmarks", q=word))
        # linkding completes in the browser, from one download of the first 5,000 tags.
        _row("Completion", pages("/tags/complete", "/api/tags/?limit=5000", q=tag[:3]))
        _row("API: list of 100", api(lambda client, base, _: client.get(f"{base}/api/bookmarks/?limit=100")))
        _row("API: create", api(create))


def _one_account(file: Path) -> list[Post]:
    """One post a link, with hyphens for the spaces in tags, as linkding would make them."""
    posts: dict[int, Post] = {}
    with formats.read(file) as reading:
        for post in filter(None, (record.post for record in reading)):
            try:
                link = link_of(post.url).id
            except BadURLError:
                continue
            posts.setdefault(
                link, replace(post, tags=["-".join(tag.split()) for tag in post.tags], public=False)
            )
    return list(posts.values())


def _searches(posts: list[Post]) -> tuple[str, list[str], str]:
    """The most used tag, the most used three, and the commonest title word of six letters or more."""
    tags = [sorted({tag.lower() for tag in post.tags}) for post in posts]
    [(tag, _)] = Counter(tag for each in tags for tag in each).most_common(1)
    [(three, _)] = Counter(three for each in tags for three in combinations(each[:12], 3)).most_common(1)
    [(word, _)] = Counter(word for post in posts for word in words(post.title) if len(word) > 5).most_common(
        1
    )
    return tag, list(three), word


def _api_client(token: str) -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    session.headers["Authorization"] = f"Token {token}"
    return session


def _row(task: str, calls: list[Call], rounds: int = ROUNDS) -> None:
    times: list[list[float]] = [[], []]
    for number in range(rounds):
        for call, seconds in zip(calls, times, strict=True):
            start = time.perf_counter()
            call(number).raise_for_status()
            seconds.append(time.perf_counter() - start)
    ours, theirs = (1000 * statistics.median(seconds) for seconds in times)
    print(f"| {task} | {ours:,.1f} | {theirs:,.1f} | {theirs / ours:.1f} |", flush=True)
