"""What linkding's clients send, and what they need of each reply."""

import asyncio
import re

import pytest
from aiolinkding import async_get_client
from aiolinkding.errors import InvalidTokenError, RequestError
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from folkweb.bookmarks.models import Bookmark
from folkweb.bookmarks.posts import Post
from tests.factories import bookmark, import_posts

URL = "https://example.org/a?b=c&d=e"
LIST = "/api/bookmarks/"


def test_aiolinkding_on_a_live_server(installation, mock_page):
    installation.run("migrate")
    installation.python(
        "from folkweb.accounts.models import Site, User;"
        "User.objects.create_user('ann'); Site(pk=1, intranet_hosts=['127.0.0.1']).save()"
    )
    token = installation.run("create_token", "ann").stdout.strip()

    async def use(url):
        client = await async_get_client(url, token)
        bookmarks = client.bookmarks
        saved = await bookmarks.async_create(mock_page, notes="Mine", tag_names=["b", "a c"], unread=True)
        assert (saved["title"], saved["tag_names"], saved["unread"]) == ("A page", ["a-c", "b"], True)
        assert await bookmarks.async_get_single(saved["id"]) == saved
        assert (await bookmarks.async_get_all(query="#a-c", limit=5, offset=0))["results"] == [saved]

        changed = await bookmarks.async_update(saved["id"], title="Changed")
        assert (changed["title"], changed["notes"]) == ("Changed", "Mine")
        await bookmarks.async_archive(saved["id"])
        assert (await bookmarks.async_get_archived())["count"] == 1
        await bookmarks.async_unarchive(saved["id"])
        assert (await bookmarks.async_get_archived())["count"] == 0

        tags = (await client.tags.async_get_all(limit=10))["results"]
        assert sorted(tag["name"] for tag in tags) == ["a-c", "b"]
        assert await client.tags.async_get_single(tags[0]["id"]) == tags[0]
        assert (await client.user.async_get_profile())["enable_sharing"]

        await bookmarks.async_delete(saved["id"])
        with pytest.raises(RequestError):
            await bookmarks.async_get_single(saved["id"])
        with pytest.raises(InvalidTokenError):
            await (await async_get_client(url, "wrong")).bookmarks.async_get_all()

    with installation.serving() as site:
        asyncio.run(use(site.url))


def test_the_browser_extension(api, ann, as_ann):
    assert api.get(f"{LIST}?limit=1").json()["results"] == []
    bookmark(ann, "https://example.org/older", "web design")

    # The popup opens.
    assert api.get("/api/user/profile/").json()["enable_sharing"] is True
    assert [tag["name"] for tag in api.get("/api/tags/?limit=5000").json()["results"]] == ["web-design"]
    assert api.get(f"{LIST}check/", {"url": URL}).json() == {
        "bookmark": None,
        "metadata": {"url": URL, "title": "Fetched", "description": "About", "preview_image": None},
        "auto_tags": [],
    }
    form = {"title": "Kerning", "description": "", "notes": "", "unread": False, "shared": True}
    saved = api.save(URL, **form, tag_names=["web-design"])

    # It opens again, and saves an edit the same way.
    assert api.get(f"{LIST}check/", {"url": URL}).json()["bookmark"] == saved
    edited = api.save(URL, **form, tag_names=[*saved["tag_names"], "type"])
    assert (edited["id"], edited["date_added"]) == (saved["id"], saved["date_added"])
    assert Bookmark.objects.get(pk=saved["id"]).tags == ["web design", "type"]

    # The address bar.
    assert api.titles(q="kern", limit=5) == ["Kerning"]
    assert "Kerning" in as_ann.get("/bookmarks?q=kern").text
    assert api.delete(f"{LIST}{saved['id']}/").status_code == 204


def test_linkdy(api):
    """It sends multipart forms with tags joined by commas, and parameters that have no value."""

    def submit(method, path, status, **fields):
        response = api.generic(method, path, encode_multipart(BOUNDARY, fields), MULTIPART_CONTENT)
        assert response.status_code == status
        return response.json()

    assert api.get(f"{LIST}?limit=1").status_code == 200
    assert api.get(f"{LIST}check", {"url": URL}).json()["metadata"]["title"] == "Fetched"
    form = {"url": URL, "title": "Café", "description": "", "is_archived": "false", "shared": "true"}
    saved = submit("POST", LIST, 201, **form, unread="true", tag_names="b,a")
    assert (saved["title"], saved["tag_names"], saved["shared"]) == ("Café", ["a", "b"], True)
    for query in "q&limit=100&offset&unread&sort", "unread=yes&sort=title_desc", "q=%23a&limit=100&offset=0":
        assert api.results(f"{LIST}?{query}") == [saved]
    assert api.results(f"{LIST}shared/?q=&limit=100&offset=0") == [saved]

    path = f"{LIST}{saved['id']}/"
    assert submit("PUT", path, 200, **form, unread="true", tag_names="c")["tag_names"] == ["c"]
    read = submit("PATCH", path, 200, unread="false")
    assert (read["unread"], read["shared"], read["tag_names"]) == (False, True, ["c"])

    tag = submit("POST", "/api/tags/", 201, name="new")
    assert api.get(f"/api/tags/{tag['id']}/").json() == api.results("/api/tags/?q&limit=100&offset=0")[-1]
    assert api.post(f"{path}archive/").status_code == 204
    assert api.titles(f"{LIST}archived/?q&limit=100&offset=0") == ["Café"]
    assert api.post(f"{path}unarchive/").status_code == api.delete(path).status_code == 204


def test_pinkt(api):
    """It steps by the 10,000 that it asks for, and sends whole bookmarks back."""
    posts = [Post(f"https://example.org/{n}", [f"t{n % 1001}"], archived=n == 0) for n in range(10_002)]
    import_posts(posts, owner="ann")
    first, second = (api.results(offset=offset, limit=10_000) for offset in (0, 10_000))
    assert (len(first), len(second), len(api.results(f"{LIST}archived/", limit=10_000))) == (10_000, 1, 1)
    tags = [tag for offset in (0, 1000) for tag in api.results("/api/tags/", offset=offset, limit=1000)]
    assert len({tag["id"] for tag in tags}) == 1001
    for each in first[0], tags[0]:
        assert type(each["id"]) is int
        assert re.fullmatch(r"[\d-]{10}T[\d:]{8}\.\d{6}Z", each["date_added"])

    new = {"id": None, "url": URL, "title": "", "description": "", "notes": "", "website_title": None}
    saved = api.send("POST", LIST, new | {"is_archived": False, "shared": False, "tag_names": []}).json()
    path = f"{LIST}{saved['id']}/"
    assert api.send("PUT", path, saved | {"notes": "Later"}).json()["notes"] == "Later"
    for method, action in ("POST", "archive/"), ("POST", "unarchive/"), ("DELETE", ""):
        assert api.generic(method, path + action).status_code == 204


def test_a_script_that_sends_a_plain_form(api):
    body = "url=https://example.org/&tag_names=a&tag_names=b&unread=1"
    saved = api.generic("POST", LIST, body, "application/x-www-form-urlencoded").json()
    assert (saved["tag_names"], saved["unread"]) == (["a", "b"], True)
