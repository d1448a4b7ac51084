"""Everything private of Ann's holds the word "secret", and no reply to anyone else may."""

import json
from datetime import timedelta

import pytest
from django.core.management import call_command

from folkweb.accounts.models import Site
from folkweb.api.root import api as root
from folkweb.bookmarks import posting
from folkweb.bookmarks.models import Bookmark, OwnTag
from folkweb.bookmarks.posts import Post
from tests.factories import EPOCH, bookmark, community, import_posts

HIDDEN, OPEN = "https://hidden.example.org/", "https://open.example.org/"
SHARED = "/api/bookmarks/shared/"
SEARCHES = ["", "q=secret", "q=%23secret-tag", "q=%23.secret", "q=%40ann", "user=ann&sort=title_asc"]

# Route: its status for another member, and queries or bodies that reach for Ann's data. {id} is hers.
PROBES = {
    "GET /api/bookmarks/": (200, SEARCHES),
    "GET /api/bookmarks/archived/": (200, SEARCHES),
    "GET /api/bookmarks/shared/": (200, SEARCHES),
    "GET /api/bookmarks/check/": (200, [f"url={HIDDEN}", f"url={OPEN}"]),
    "POST /api/bookmarks/": (201, [{"url": HIDDEN, "owner": 1, "owner_id": 1, "id": 1}, {"url": OPEN}]),
    "GET /api/bookmarks/{id}/": (404, [""]),
    "PUT /api/bookmarks/{id}/": (404, [{"url": HIDDEN}]),
    "PATCH /api/bookmarks/{id}/": (404, [{"shared": True}, {"tag_names": ["a"]}]),
    "DELETE /api/bookmarks/{id}/": (404, [""]),
    "POST /api/bookmarks/{id}/archive/": (404, [""]),
    "POST /api/bookmarks/{id}/unarchive/": (404, [""]),
    "GET /api/bookmarks/{id}/assets/": (404, [""]),
    "POST /api/bookmarks/{id}/assets/upload/": (403, [""]),
    "POST /api/bookmarks/singlefile/": (403, [{"url": HIDDEN}]),
    "GET /api/bundles/": (200, [""]),
    "GET /api/tags/": (200, [""]),
    "POST /api/tags/": (201, [{"name": "SECRET-TAG"}, {"name": ".SECRET"}]),
    "GET /api/tags/{id}/": (404, [""]),
    "DELETE /api/tags/{id}/": (404, [""]),
    "GET /api/tags/complete/": (200, ["", "q=sec", "q=."]),
    "GET /api/user/profile/": (200, [""]),
    "GET /api/suggest/": (200, [f"url={HIDDEN}", f"url={OPEN}", f"url={OPEN}new&tag=s0"]),
    "GET /api/hierarchy/": (200, [""]),
    "GET /api/hierarchy/mine/": (200, ["", "user=ann"]),
    "GET /api/rank/": (200, ["user=ann", "tag=s0", f"url={OPEN}"]),
    "GET /api/docs/": (200, [""]),
    "GET /api/openapi.json": (200, [""]),
    "GET /api/": (404, [""]),
}
FOR_VISITORS = {
    f"GET /api/{path}" for path in ["bookmarks/shared/", "hierarchy/", "docs/", "openapi.json", ""]
}


def test_every_route_is_probed():
    """By URL, which finds the routes left out of the description too, and by method."""
    paths = {f"/api/{each.pattern}".replace("<id:id>", "{id}") for each in root.urls[0] if each.name}
    assert paths == {route.split()[1] for route in PROBES}
    described = root.get_openapi_schema()["paths"]
    assert {f"{method.upper()} {path}" for path in described for method in described[path]} <= set(PROBES)


@pytest.fixture
def secrets(ann, settings, tmp_path):
    settings.DATA = tmp_path
    private = {"title": "secret title", "description": "secret text", "notes": "secret note"}
    posts = [
        Post(f"{HIDDEN}secret/{n}", ["secret tag", f"secret{n % 5}", "s0"], **private) for n in range(30)
    ]
    import_posts(posts, owner="ann")
    import_posts(community(120))
    return [
        bookmark(ann, HIDDEN, "secret tag", "s0", **private),
        bookmark(ann, f"{HIDDEN}old", "secret tag", archived=True, **private),
        bookmark(ann, OPEN, "s0", ".secret", title="Open", notes="secret note", public=True),
    ]


def probe(client, route, ids):
    method, path = route.split()
    for number in ids["tags" if "/tags/" in path else "bookmarks"] if "{id}" in path else [None]:
        for each in PROBES[route][1]:
            query, body = (each, "") if isinstance(each, str) else ("", json.dumps(each))
            yield client.generic(method, f"{path.format(id=number)}?{query}", body, "application/json")


def test_no_route_gives_or_changes_anything_private(secrets, ann, api, bobs_api, client, subtests):
    for command in ["build_hierarchy"], ["build_hierarchy", "--user=ann"], ["build_recommender"]:
        call_command(*command)
    hers = Bookmark.objects.filter(owner=ann).order_by("id"), OwnTag.objects.filter(owner=ann).order_by("id")
    before = [list(rows.values()) for rows in hers]
    ids = {"bookmarks": [each.id for each in secrets], "tags": [each.id for each in hers[1]]}

    for route, (status, _) in PROBES.items():
        with subtests.test(route):
            for caller, expected in (bobs_api, status), (client, status if route in FOR_VISITORS else 401):
                for response in probe(caller, route, ids):
                    assert response.status_code == expected
                    assert "secret" not in response.text
    assert [list(rows.values()) for rows in hers] == before

    # The same probes do find the secrets when their owner sends them.
    for path in "bookmarks/", "bookmarks/check/", "tags/", "tags/complete/", "suggest/", "hierarchy/mine/":
        assert any("secret" in response.text for response in probe(api, f"GET /api/{path}", ids)), path


def test_a_private_subject_ranks_like_one_that_does_not_exist(secrets, bobs_api):
    for kind, name in ("url", HIDDEN), ("tag", "secret tag"), ("tag", ".secret"):
        private, unknown = (bobs_api.get("/api/rank/", {kind: each}) for each in (name, f"{name}x"))
        assert private.status_code == unknown.status_code == 404
        assert private.text == unknown.text.replace(f"{name}x", name)


def test_a_site_for_members_answers_strangers_only_its_health(db, client, api):
    Site(pk=1, visitors=False).save()
    ids = {"bookmarks": [1], "tags": [1]}
    assert {response.status_code for route in PROBES for response in probe(client, route, ids)} == {401}
    assert client.get("/api/nothing").status_code == client.delete(SHARED).status_code == 401
    assert client.get("/health").json() == {"version": "1.46.2", "status": "healthy"}
    assert api.get(SHARED).status_code == 200
    assert not api.get("/api/user/profile/").json()["enable_public_sharing"]


def test_private_edits_change_nothing_that_others_see(ann, api, bobs_api, client):
    first, _ = (
        bookmark(ann, f"{OPEN}{days}", "a", public=True, time=EPOCH + timedelta(days=days)) for days in (0, 1)
    )
    queries = [*SEARCHES, "sort=modified_desc", "modified_since=2021-01-01T00:00:00Z", "shared=no"]
    queries += ["unread=yes", "unread=no", "q=!unread", "q=!archived", "q=-secret", "q=-%23.secret"]

    def seen():
        return [caller.get(f"{SHARED}?{query}").text for caller in (bobs_api, client) for query in queries]

    before = seen()
    posting.update(ann, first.id, notes="secret", tags=["a", ".secret"], unread=True, archived=True)
    bookmark(ann, HIDDEN, "a", "secret tag")
    assert seen() == before
    assert bobs_api.results(SHARED)[1]["tag_names"] == ["a"]
    assert api.results(SHARED)[1] == api.get(f"/api/bookmarks/{first.id}/").json()
