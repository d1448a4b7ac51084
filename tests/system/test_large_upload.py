import re

from benchmarks.pages import post
from tests.servers import eventually


def test_a_25_mb_upload_shows_progress_and_holds_up_neither_posts_nor_short_jobs(installation):
    line = b'<DT><A HREF="https://example.org/%d" TAGS="a,b">Page</A><DD>' + b"Some words. " * 30 + b"\n"
    large = b"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n" + b"".join(line % number for number in range(60_000))
    assert len(large) > 25 * 10**6
    with installation.serving() as site:
        ann, bob = site.member("ann"), site.member("bob")
        report = ann.post(f"{site.url}/import", files={"file": large}).url
        eventually(lambda: re.search(r'<progress value="0\.0*[1-9]', ann.get(report).text))

        posted = post(site, bob, ["meanwhile"])
        assert posted in bob.get(f"{site.url}/bookmarks").text
        small = bob.post(f"{site.url}/import", files={"file": line % 0}).url
        eventually(lambda: "1 added" in bob.get(small).text)
        assert "<progress" in ann.get(report).text
        eventually(lambda: "60,000 added" in ann.get(report).text)
