"""Suggestions on a running site: import a posts file but for its end, then post that end over HTTP."""

import argparse
import gzip
import json
import tempfile
import time
from pathlib import Path
from statistics import fmean, quantiles

import requests

from benchmarks.installation import Installation
from folkweb.bookmarks.text import tag_key
from recommender.core.posts import f1

_TOKENS = """
from folkweb.accounts.services import accounts_for
print(*(ApiToken(user=user).issue() for _, user in sorted(accounts_for({names!r}).items())))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--posts", type=int, default=500, help="how many to keep back and post")
    options = parser.parse_args()
    content = options.file.read_bytes()
    lines = (gzip.decompress(content) if options.file.suffix == ".gz" else content).splitlines(keepends=True)
    posts = list(map(json.loads, lines[-options.posts :]))
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(Path(folder))
        (earlier := site.folder / "earlier.jsonl").write_bytes(b"".join(lines[: -options.posts]))
        site.run("import_bookmarks", earlier, "--public")
        site.run("build_hierarchy")
        print(site.run("build_recommender").stdout, end="", flush=True)
        names = {post["user"] for post in posts}
        tokens = dict(zip(sorted(names), site.python(_TOKENS.format(names=names)).split(), strict=True))
        milliseconds, scores = [], []
        with site.serving(), requests.Session() as session:
            session.trust_env = False
            for post in posts:
                session.headers["Authorization"] = f"Token {tokens[post['user']]}"
                page, start = {"url": post["url"], "title": post["title"]}, time.perf_counter()
                offered = session.get(f"{site.url}/api/suggest/", params=page).json()["suggestions"]
                milliseconds.append(1000 * (time.perf_counter() - start))
                tags = set(map(tag_key, post["tags"]))
                scores.append(f1(sum(tag_key(each["tag"]) in tags for each in offered), len(tags)))
                fields = page | {"tag_names": post["tags"], "shared": True}
                session.post(f"{site.url}/api/bookmarks/?disable_scraping", json=fields).raise_for_status()
    cuts = quantiles(milliseconds, n=20)
    print(
        f"A suggestion: median {cuts[9]:.1f} ms, 95th percentile {cuts[18]:.1f} ms. F1 {fmean(scores):.3f}."
    )


if __name__ == "__main__":
    main()
