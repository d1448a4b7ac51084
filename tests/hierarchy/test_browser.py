from dataclasses import replace

from playwright.sync_api import expect

from tests.browsing import join
from tests.factories import community, posts_file


def test_from_an_upload_to_a_corrected_tree_and_related_links(installation, page, tmp_path):
    own = (replace(post, url=f"{post.url}/{n}", public=False) for n, post in enumerate(community(120)))
    with installation.serving() as site:
        join(page, site.admin_link, "ann")
        page.goto(f"{site.url}/import")
        page.locator("[type=file]").set_input_files(posts_file(tmp_path / "own.jsonl", own))
        page.locator("main form:has([type=file]) button.primary").click()
        page.goto(site.url)
        page.locator(".map a").first.click()
        count = page.locator(".shelves [aria-current] small").inner_text()
        expect(page.locator(".summary span")).to_have_text(f"{count} bookmarks")

        page.get_by_role("link", name="Arrange").click()
        page.get_by_label("Name").fill("Hobbies")
        page.get_by_role("button", name="Rename").click()
        expect(page.locator("h1")).to_have_text("Hobbies")

        page.set_viewport_size({"width": 390, "height": 700})
        page.goto(f"{site.url}/bookmarks")
        expect(page.locator(".shelves summary")).to_be_in_viewport()
        page.locator(".shelves summary").click()
        page.get_by_role("link", name="Hobbies").click()
        expect(page.locator(".summary span")).to_have_text(f"{count} bookmarks")
        assert page.evaluate("document.documentElement.scrollWidth") == 390

        site.run("import_bookmarks", posts_file(tmp_path / "public.jsonl", community(120)))
        page.goto(f"{site.url}/tag?name=s1")
        assert "on s1" in page.locator("#related li a").first.inner_text()
        page.goto(f"{site.url}/for-you")
        assert "Page" in page.locator("#related .title").first.inner_text()
