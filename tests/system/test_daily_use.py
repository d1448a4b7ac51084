"""A newcomer's first day, in a browser."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browsing import join

EXPORT = (
    "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL>"
    + "".join(
        f'<DT><A HREF="https://example.org/{n}" TAGS="{tags}">{title} {n}</A>'
        for n in range(0, 30, 3)
        for n, tags, title in (
            (n, "recipes,bread", "Sourdough bread"),
            (n + 1, "cookery", "Soup"),
            (n + 2, "machine learning", "Neural networks"),
        )
    )
    + "</DL>"
)


@pytest.fixture
def slow_site():
    """A page on loopback that answers only once `release` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.set()
            server.release.wait(4)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'<title>Rye bread at home</title><meta name="description" content="Fetched">')

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.release = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_get_invited_import_post_search_merge_and_export(installation, page, slow_site):
    keys, titles = page.keyboard, page.locator(".bookmarks .title")
    with installation.serving() as site:
        site.python("Site(pk=1, intranet_hosts=['127.0.0.1']).save()")
        join(page, site.admin_link, "admin")
        page.goto(f"{site.url}/operations/people/")
        page.get_by_role("button", name="Create invitation link").click()
        invitation = re.search(r"http\S+/join/\w+/", page.locator("main").inner_text())[0]
        page.context.clear_cookies()
        join(page, invitation, "newcomer")

        page.get_by_role("link", name="Import bookmarks").click()
        page.get_by_label("File").set_input_files({"name": "old", "mimeType": "", "buffer": EXPORT.encode()})
        page.get_by_role("button", name="Import").click()
        expect(page.locator("#report")).to_contain_text("30 added (30 private)", timeout=60_000)
        page.get_by_role("link", name="See my bookmarks").click()
        page.wait_for_load_state()

        # By keyboard alone. The page's answer arrives after the description was typed.
        keys.press("n")
        expect(page.get_by_label("Link")).to_be_focused()
        page.locator(".tag-field").wait_for()
        keys.type(f"http://127.0.0.1:{slow_site.server_port}/rye")
        keys.press("Tab")
        keys.press("Tab")
        keys.type("learn")
        expect(page.get_by_role("option")).to_have_text(["machine learning 10"])
        keys.press("Tab")
        keys.type("oops,")
        keys.press("Backspace")
        keys.type("c++\n")
        keys.press("Tab")
        keys.type("Mine")
        assert slow_site.asked.wait(30)
        slow_site.release.set()
        expect(page.get_by_label("Title")).to_have_value("Rye bread at home")
        expect(page.locator("#suggestions b").first).to_have_text("bread", timeout=30_000)
        expect(page.locator("#suggestions small").first).not_to_be_empty()
        keys.press("Alt+1")
        expect(page.locator(".tag-field .chips li")).to_have_text(["machine learning", "c++", "bread"])
        expect(page.locator("#suggestions b").first).not_to_have_text("bread")
        keys.press("Enter")
        expect(page.locator(".notice")).to_have_text("Saved, for you alone.")
        page.wait_for_load_state()

        keys.press("/")
        keys.type("rye #c++\n")
        expect(titles).to_have_text(["Rye bread at home"])
        page.get_by_role("button", name="Delete").click()
        expect(titles).to_have_count(0)
        page.get_by_role("button", name="Undo").click()
        expect(titles).to_have_count(1)

        page.goto(f"{site.url}/tags")
        page.get_by_role("checkbox", name="cookery").check()
        page.get_by_role("checkbox", name="recipes").check()
        page.get_by_label("New name").fill("cooking")
        page.get_by_role("button", name="Rename or merge").click()
        expect(page.locator(".notice")).to_contain_text("on 20 bookmarks")

        page.goto(f"{site.url}/import")
        with page.expect_download() as download:
            page.get_by_role("link", name="Posts file").click()
        posts = [json.loads(line) for line in download.value.path().read_text().splitlines()]
        assert sum("cooking" in post["tags"] for post in posts) == 20
        assert (len(posts), posts[-1]["description"]) == (31, "Mine")
        assert posts[-1]["tags"] == ["machine learning", "c++", "bread"]

        # The bookmarklet, run on that same page, opens the bookmark that is already there.
        page.goto(f"{site.url}/tools")
        bookmarklet = page.get_by_role("link", name="Save to Folkweb").get_attribute("href")
        page.goto(posts[-1]["url"])
        with page.expect_popup() as opened:
            page.evaluate(bookmarklet.removeprefix("javascript:"))
        expect(opened.value.locator(".notice").first).to_contain_text("You saved this link on")
        with opened.value.expect_event("close"):
            opened.value.get_by_role("button", name="Save").click(no_wait_after=True)
    assert "Traceback" not in site.log.read_text()
