"""The web's usual defences, on real processes."""

import gzip
import io
import re
import resource
import subprocess
import sys
import zipfile

import pytest
import requests

from tests.servers import eventually

CAP = 700 * 2**20
READ = """
import sys
from pathlib import Path
from folkweb.exchange import formats
try:
    with formats.read(Path(sys.argv[1]), max_bytes=200_000_000) as file:
        print(sum(1 for _ in file))
except formats.UnreadableFileError as error:
    print(error)
"""


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("bookmarks.html", content)
    return buffer.getvalue()


NETSCAPE = b"<!DOCTYPE NETSCAPE-Bookmark-file-1>"
HOSTILE = {
    "gzip bomb": lambda: gzip.compress(NETSCAPE) + gzip.compress(bytes(2**24)) * 600,
    "zip bomb": lambda: zipped(NETSCAPE + b" " * 210 * 2**20),
    "nested JSON": lambda: b'{"roots": {"other": ' + b'{"children": [' * 10**6,
    "nested folders": lambda: NETSCAPE + b"<DT><H3>a</H3><DL>" * 10**6 + b'<DT><A HREF="http://example.org">',
    "XML entities": lambda: (
        b'<!DOCTYPE posts [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><posts><post href="&b;"/></posts>'
    ),
    "tiny rows": lambda: b"url,title\n" + b"a,b\n" * 40 * 10**6,
    "tiny links": lambda: NETSCAPE + b"<DT><A HREF=a>" * 12 * 10**6,
    "tiny objects": lambda: b"[" + b'{"href":"a"},' * 12 * 10**6 + b"{}]",
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize("kind", HOSTILE)
def test_a_hostile_file_is_refused_under_a_memory_cap(tmp_path, kind):
    (path := tmp_path / "upload").write_bytes(HOSTILE[kind]())
    result = subprocess.run(
        [sys.executable, "-c", READ, path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)),
        capture_output=True,
        text=True,
    )
    path.unlink()
    assert result.stderr == ""
    assert re.search("too large|too deeply|too many|compress|entit", result.stdout)


def test_a_site_refuses_forged_posts_foreign_hosts_and_hostile_uploads(installation):
    with installation.serving() as site:
        session = site.member("ann")
        policy = site.get("/").headers["Content-Security-Policy"]
        assert {"default-src 'self'", "frame-ancestors 'none'", "base-uri 'none'"} <= set(policy.split("; "))
        assert "unsafe" not in policy
        assert site.get("/", headers={"Host": "rebound.example"}).status_code == 400

        form = {"url": "https://example.org/", "title": "Forged"}
        for path in "/bookmarks/new", "/api/bookmarks/?disable_scraping":
            assert requests.post(site.url + path, form, cookies=session.cookies).status_code == 403
        assert "Forged" not in session.get(f"{site.url}/bookmarks").text

        report = session.post(f"{site.url}/import", files={"file": HOSTILE["gzip bomb"]()}).url
        eventually(lambda: "Nothing was stored" in session.get(report).text)
        assert site.admin_link not in site.log.read_text()


def test_one_setting_makes_the_site_fit_for_an_https_proxy(installation):
    installation.environment["FOLKWEB_URL"] = "https://bookmarks.example.org"
    assert "no issues" in installation.run("check", "--deploy", "--fail-level=WARNING").stdout
