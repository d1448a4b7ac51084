from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from folkweb.accounts.models import Site
from folkweb.api import bookmarks
from folkweb.bookmarks import fetching, paging, posting
from folkweb.bookmarks.models import Bookmark
from folkweb.bookmarks.posts import Post
from tests.factories import EPOCH, bookmark, import_posts

URL = "https://example.org/a"
LIST, ARCHIVE, SHARED = "/api/bookmarks/", "/api/bookmarks/archived/", "/api/bookmarks/shared/"
FULL = {
    "title": 'a <b> & "c"',
    "description": "Two\nlines",
    "notes": "Mine",
    "tag_names": ["a", "b"],
    "is_archived": True,
    "unread": True,
    "shared": True,
    "date_added": "2001-02-03T04:05:06.000000Z",
    "date_modified": "2002-02-03T04:05:06.700000Z",
}


def day(number):
    return EPOCH + timedelta(days=number)


def test_every_field_is_stored_and_read_back(api):
    saved = api.save(URL, **FULL)
    assert saved == FULL | {
        "id": Bookmark.objects.get(public=True, archived=True, unread=True).id,
        "url": URL,
        "web_archive_snapshot_url": f"https://web.archive.org/web/20010203040506/{URL}",
        "favicon_url": None,
        "preview_image_url": None,
        "website_title": None,
        "website_description": None,
    }
    assert api.get(f"{LIST}{saved['id']}/").json() == saved == api.results(ARCHIVE)[0]


def test_a_bare_url_is_private_whatever_the_forms_default(api, ann):
    ann.posts_publicly = True
    ann.save()
    saved = api.save(URL)
    assert [saved[name] for name in list(FULL)[:7]] == ["", "", "", [], False, False, False]
    assert saved["date_added"] == saved["date_modified"]


@pytest.mark.parametrize("time", ["2001-02-03T05:05:06+01:00", "2001-02-03T04:05:06", "2001-02-03 04:05:06Z"])
def test_times_are_given_in_utc(api, time):
    assert api.save(URL, date_added=time)["date_added"] == FULL["date_added"]


def test_posting_a_saved_link_overwrites_it(api):
    first = api.save(f"{URL}?x=1&y=2", **FULL)
    again = api.save("http://EXAMPLE.org/a/?y=2&x=1", title="New", date_added="2020-01-01T00:00:00Z")
    reset = {"description": "", "notes": "", "tag_names": [], "unread": False, "shared": False}
    assert again == first | reset | {"title": "New", "date_modified": again["date_modified"]}
    assert again["date_modified"] > first["date_modified"]
    assert api.save(f"{URL}?x=1&y=2#part")["id"] != first["id"]


@pytest.mark.parametrize("method", ["PUT", "PATCH"])
def test_a_change_leaves_other_fields_alone(api, method):
    saved, change = api.save(URL, **FULL), {"url": f"{URL}/moved", "unread": False}
    changed = api.send(method, f"{LIST}{saved['id']}/", change | {"date_modified": "1999-01-01T00:00:00Z"})
    differences = {name: value for name, value in changed.json().items() if value != saved[name]}
    assert differences.keys() == {"url", "unread", "date_modified", "web_archive_snapshot_url"}
    assert differences["date_modified"] > saved["date_modified"]


def test_put_needs_a_url_and_it_must_be_free(api):
    path = f"{LIST}{api.save(URL)['id']}/"
    taken = api.save("https://example.org/taken")["url"]
    for method, body in ("PUT", {"title": "x"}), ("PUT", {"url": taken}), ("PATCH", {"url": f"{taken}/"}):
        response = api.send(method, path, body)
        assert (response.status_code, list(response.json())) == (400, ["url"])


def test_archiving_and_deleting(api):
    path = f"{LIST}{api.save(URL, title='A')['id']}/"
    for method, action, lists in [
        ("POST", "archive/", ([], ["A"])),
        ("POST", "archive/", ([], ["A"])),
        ("POST", "unarchive/", (["A"], [])),
        ("DELETE", "", ([], [])),
    ]:
        response = api.generic(method, path + action)
        assert (response.status_code, response.content) == (204, b"")
        assert (api.titles(), api.titles(ARCHIVE)) == lists
    assert api.delete(path).status_code == api.get(path).status_code == 404


def test_folkwebs_lengths_apply(api):
    saved = api.save(URL.ljust(8192, "a"), title="t" * 3000, tag_names=["g" * 200])
    assert (len(saved["url"]), len(saved["title"]), len(saved["tag_names"][0])) == (8192, 3000, 200)


@pytest.mark.parametrize(
    ("query", "given", "expected", "fetches"),
    [
        ("", {}, ["Fetched", "About"], 1),
        ("?disable_html_snapshot", {"title": "Mine"}, ["Mine", "About"], 1),
        ("", {"title": "Mine", "description": "Too"}, ["Mine", "Too"], 0),
        ("?disable_scraping", {}, ["", ""], 0),
        ("?disable_scraping=true", {}, ["", ""], 0),
    ],
)
def test_the_page_fills_what_is_empty(api, fetched, query, given, expected, fetches):
    saved = api.send("POST", LIST + query, {"url": URL, **given}).json()
    assert ([saved["title"], saved["description"]], len(fetched)) == (expected, fetches)


def test_pages_are_fetched_under_the_sites_rules(api, mock_page, monkeypatch):
    monkeypatch.setattr(bookmarks, "fetch_page", fetching.fetch_page)
    nothing = {"url": mock_page, "title": None, "description": None, "preview_image": None}
    check = api.get(f"{LIST}check/", {"url": mock_page}).json()
    assert check == {"bookmark": None, "metadata": nothing, "auto_tags": []}

    Site(pk=1, intranet_hosts=["127.0.0.1"]).save()
    saved = api.send("POST", LIST, {"url": mock_page}).json()
    check = api.get(f"{LIST}check/", {"url": mock_page, "ignore_cache": "true"}).json()
    assert (saved["title"], check["bookmark"]) == ("A page", saved)
    assert check["metadata"] == nothing | {"title": "A page", "description": "About it"}


def test_another_site_cannot_make_a_session_fetch(as_ann, fetched):
    for site in "cross-site", "same-origin":
        as_ann.get(f"{LIST}check/", {"url": f"{URL}/{site}"}, headers={"Sec-Fetch-Site": site})
    assert fetched == [f"{URL}/same-origin"]


@pytest.fixture
def four(ann):
    bookmark(ann, f"{URL}/1", "x", title="b", time=day(1), modified=day(9), unread=True, public=True)
    bookmark(ann, f"{URL}/2", "x", "y", title="C", time=day(2), modified=day(7), public=True)
    bookmark(ann, f"{URL}/3", title="a", description="words", time=day(3), modified=day(8))
    bookmark(ann, f"{URL}/4", "x", title="z", time=day(4), archived=True)


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ({}, "aCb"),
        ({"sort": "added_asc"}, "bCa"),
        ({"sort": "modified_desc"}, "baC"),
        ({"sort": "modified_asc"}, "Cab"),
        ({"sort": "title_asc"}, "abC"),
        ({"sort": "title_desc", "q": "#x"}, "Cb"),
        ({"q": "#x #y"}, "C"),
        ({"q": "word"}, "a"),
        ({"q": "!unread"}, "b"),
        ({"q": "!untagged"}, "a"),
        ({"unread": "yes"}, "b"),
        ({"unread": "no", "shared": "off"}, "aC"),
        ({"shared": "yes"}, "Cb"),
        ({"shared": "no"}, "a"),
        ({"added_since": day(2).isoformat()}, "a"),
        ({"added_since": day(1).date().isoformat(), "modified_since": day(7).isoformat()}, "a"),
        ({"modified_since": day(7).isoformat(), "sort": "added_asc"}, "ba"),
        ({"modified_since": day(9).isoformat()}, ""),
        ({"sort": "?", "unread": "", "added_since": "?", "limit": "0", "offset": "-1", "bundle": "1"}, "aCb"),
    ],
)
def test_filters_and_orders(api, four, query, titles):
    assert api.titles(**query) == list(titles)
    second = api.get(LIST, query | {"limit": 1, "offset": 1}).json()
    assert (second["count"], [each["title"] for each in second["results"]]) == (len(titles), [*titles[1:2]])


def test_the_archive_is_searched_apart(api, four):
    assert (api.titles(ARCHIVE, q="#x"), api.titles(ARCHIVE, q="#y")) == (["z"], [])


def test_the_shared_list_narrows_to_a_person(api, bob, four):
    bookmark(bob, URL, title="d", time=day(5), public=True)
    found = [api.titles(SHARED, user=name) for name in ("", "ann", "bob", "nobody")]
    assert found == [["d", "C", "b"], ["C", "b"], ["d"], []]


def test_sorting_everybodys_bookmarks_reads_only_the_newest(api, four, monkeypatch):
    monkeypatch.setattr(paging, "PUBLIC_READ", 1)
    page = api.get(SHARED, {"sort": "title_asc"}).json()
    assert (page["count"], [each["title"] for each in page["results"]]) == (1, ["C"])


@pytest.mark.parametrize("sort", ["added_desc", "title_asc", "modified_desc"])
def test_links_lead_through_every_page_once(api, sort):
    import_posts([Post(f"{URL}/{number}", title="Same", time=EPOCH) for number in range(230)], owner="ann")
    pages = [api.get(LIST, {"sort": sort}).json()]
    while pages[-1]["next"]:
        pages.append(api.get(pages[-1]["next"]).json())
    assert [len(page["results"]) for page in pages] == [100, 100, 30]
    assert len({each["id"] for page in pages for each in page["results"]}) == pages[0]["count"] == 230
    first = f"http://testserver{LIST}?sort={sort}&limit=100"
    assert [page["previous"] for page in pages] == [None, first, f"{first}&offset=100"]
    assert api.results(offset=10**30) == []


@pytest.mark.parametrize("path", [LIST, SHARED, "/api/tags/"])
def test_a_longer_list_takes_no_more_queries(api, ann, path):
    counts = []
    for batch in range(2):
        for number in range(5):
            posting.create(ann, url=f"{URL}/{batch}/{number}", tags=[f"t{batch}{number}"], public=True)
        with CaptureQueriesContext(connection) as queries:
            assert len(api.results(path)) == 5 * (batch + 1)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_bundles_and_assets_are_empty_and_take_no_uploads(api):
    assets = f"{LIST}{api.save(URL)['id']}/assets/"
    for path in "/api/bundles/", assets:
        assert api.get(path).json() == {"count": 0, "next": None, "previous": None, "results": []}
    for path in f"{assets}upload/", f"{LIST}singlefile/":
        response = api.post(path, {"url": URL})
        assert (response.status_code, list(response.json())) == (403, ["error"])
