from playwright.sync_api import expect

from tests.browsing import PASSWORD, join
from tests.factories import community, posts_file


def test_from_the_first_admin_to_a_member_who_leaves(installation, page):
    installation.run(
        "import_bookmarks", posts_file(installation.folder / "posts", community(3)), "--user", "me"
    )
    with installation.serving() as site:
        join(page, site.admin_link, "me")
        expect(page.locator(".bookmarks > li").first).to_contain_text("Page 0")
        for path in "", "accounts/user/", "accounts/user/1/change/":
            assert page.goto(f"{site.url}/admin/{path}").status == 200

        page.goto(f"{site.url}/operations/people/")
        page.get_by_role("button", name="Create invitation link").click()
        join(page, page.locator(".secret code").inner_text(), "cy")
        expect(page).to_have_url(f"{site.url}/bookmarks")
        page.goto(f"{site.url}/settings")
        page.get_by_role("link", name="API tokens").click()
        page.get_by_label("Name of a new token").fill("Phone")
        page.keyboard.press("Enter")
        expect(page.locator(".secret")).to_contain_text("won't be shown again")
        page.get_by_role("link", name="Account", exact=True).click()
        page.get_by_label("Current password").fill(PASSWORD)
        page.get_by_role("button", name="Delete my account").click()
        expect(page.locator(".notice")).to_contain_text("deleted")
    assert "Traceback" not in site.log.read_text()
