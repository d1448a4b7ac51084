"""Every kind of page, wide and light and then narrow and dark, passes axe-core and fits the screen."""

import re
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browsing import join

LOOKS = [("light", {"width": 1280, "height": 860}), ("dark", {"width": 390, "height": 844})]
NO_PAGES = re.compile(r"/(export|feeds/|api/|admin/|.*download)")
UNLINKED = ["/find?q=pro", "/find?q=zzz", "/bookmarks?q=zzz", "/nowhere", "/review"]


@pytest.mark.any_database
def test_every_page(installation, page):
    axe, faults, seen = Axe(), [], set()

    def visit_all(site, *starts):
        """Follows links, to one page for each path and set of parameters."""
        ahead = list(starts)
        while ahead:
            address = ahead.pop()
            kind = address if address in starts else re.sub(r"\d+|=[^&]*|[?&]next=.*", "", address)
            if kind in seen or NO_PAGES.match(address):
                continue
            seen.add(kind)
            assert page.goto(site.url + address).status == (404 if address == "/nowhere" else 200), address
            for scheme, size in LOOKS:
                page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
                page.set_viewport_size(size)
                for violation in axe.run(page).response["violations"]:
                    faults.append((address, scheme, violation["id"], violation["nodes"][0]["html"][:200]))
                if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                    faults.append((address, scheme, "wider than the screen"))
            links = page.locator("a[href^='/']").evaluate_all(
                "links => links.map(a => a.getAttribute('href'))"
            )
            ahead += [link.partition("#")[0] for link in links if "copy=" not in link]

    with installation.serving("--demo") as site:
        visit_all(site, "/accounts/login/?next=/", urlsplit(site.admin_link).path)
        join(page, site.admin_link, "admin")
        site.environment |= {"FOLKWEB_DATA": str(site.folder / "data" / "demo"), "DATABASE_URL": ""}
        site.python("User.objects.filter(username='demo').update(is_superuser=True)")
        site.run("build_hierarchy", "--user", "demo")
        site.run("build_recommender")
        page.context.clear_cookies()
        cookie = site.member("demo").cookies["sessionid"]
        page.context.add_cookies([{"name": "sessionid", "value": cookie, "url": site.url}])
        visit_all(site, "/", *UNLINKED)
    assert faults == []
    assert len(seen) > 30
