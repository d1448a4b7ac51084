import pytest

from folkweb.accounts.models import Site
from folkweb.bookmarks import store
from folkweb.bookmarks.models import Bookmark
from folkweb.jobs.models import Job
from hierarchy.building import build_here
from hierarchy.models import TreeSettings
from hierarchy.outline import Outline, site_outline
from hierarchy.treemap import tiles
from tests.factories import addresses, bookmark, community, import_posts, texts

pytestmark = pytest.mark.django_db
TREE_LINKS = "a[href^='/topics/'], a[href^='/descriptors/'], a[href^='/leaves/']"


def crawl(client):
    """Every page of the tree that can be reached from the front page."""
    pages, ahead = {}, ["/"]
    while ahead:
        if (address := ahead.pop()) not in pages and "?" not in address:
            pages[address] = client.get(address)
            assert pages[address].status_code == 200, address
            ahead += addresses(pages[address], TREE_LINKS)
    return pages


def hide(condition):
    rows = [row for row in Bookmark.objects.all() if condition(row)]
    for row in rows:
        row.public = False
    store.save(rows)


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("size", [0, 1, 30, 500])
def test_every_size_gives_sensible_pages(client, size, method):
    import_posts(community(size))
    build_here(method=method)
    pages, leaves = crawl(client), site_outline().leaves.values()
    assert bool(leaves) == bool(size) == ("No topics yet" not in pages["/"].text)
    for leaf in leaves:
        assert texts(pages[leaf.page], ".ranked .title")
        assert texts(pages[leaf.page], "aside ol > li > a")


def test_the_front_page_says_that_a_tree_is_coming(client):
    import_posts(community(3))
    assert texts(client.get("/"), ".empty h2") == ["The topics are being worked out"]


def test_area_is_use(outline):
    for tile in tiles(outline.topics):
        for box in tile.wide, tile.tall:
            assert box.width * box.height / 100**2 == pytest.approx(tile.topic.uses / outline.uses)
            assert max(box.left + box.width, box.top + box.height) < 100.001


def test_hiding_takes_effect_at_once_on_labels_too(outline, client):
    label = outline.topics[0].label[0]
    hide(lambda row: label in row.tags)
    tree = client.get("/api/hierarchy/")
    assert f'"{label}"' not in tree.text
    assert all(len(topic["label"]) == 2 for topic in tree.json()["topics"])
    for response in crawl(client).values():
        assert label not in texts(response, "h1 span, .map span, .map b, .map i, .tags a")


def test_a_hidden_persons_links_and_name_go_at_once(outline, client):
    hide(lambda row: row.owner.username == "fan-of-s0-0")
    still_public = set(Bookmark.objects.filter(public=True).values_list("url", flat=True))
    for response in [*crawl(client).values(), client.get("/api/hierarchy/")]:
        assert "fan-of-s0-0" not in response.text
        assert set(addresses(response, "a[href^=https]")) <= still_public


def test_an_address_follows_its_tag_through_a_rebuild(outline, client):
    build_here(topics=2, leaves=3, seed=5)
    for leaf in outline.leaves.values():
        response = client.get(leaf.page, follow=True)
        assert any(chip.split()[0] == leaf.tags[0].name for chip in texts(response, ".chips a"))
    assert "is gone" in client.get("/leaves/999999/", follow=True).text
    assert client.get(f"/leaves/{2**63}/").status_code == 404


def test_the_box_finds_any_tags_place(outline, client, ann):
    leaf = next(iter(outline.leaves.values()))
    tag = leaf.tags[-1]
    assert client.get("/find", {"q": tag.name.upper()}).url == f"{leaf.page}#tag-{tag.id}"
    bookmark(ann, "https://example.org/1", "one off", tag.name, public=True)
    bookmark(ann, "https://example.org/2", "one secret", tag.name)
    response = client.get("/find", {"q": "one"})
    assert texts(response, ".found > li > a") == ["one off"]
    assert addresses(response, ".found small a") == [leaf.topic.page, leaf.page]


def test_text_stays_text(client, ann):
    for number in range(6):
        bookmark(ann, f'https://example.org/"><x-y>{number}', "<x-y>", "</style>", title="<x-y>", public=True)
    build_here()
    pages = crawl(client).values()
    assert any("&lt;x-y&gt;" in response.text for response in pages)
    assert not any("<x-y" in response.text for response in pages)


@pytest.mark.parametrize(("loopback", "decided", "open_"), [(1, None, 1), (0, None, 0), (0, 1, 1), (1, 0, 0)])
def test_who_may_browse(client, as_ann, settings, loopback, decided, open_):
    settings.LOOPBACK_ONLY = loopback
    Site(pk=1, visitors=decided).save()
    assert client.get("/").status_code == (200 if open_ else 302)
    assert client.get("/api/hierarchy/").status_code == (200 if open_ else 401)
    assert as_ann.get("/api/hierarchy/").status_code == client.get("/health").status_code == 200


def test_only_an_admin_recomputes(client, as_ann, as_admin):
    form = {"method": "paper", "topics": 7, "min_count": 3, "seed": 2}
    assert client.post("/operations/", form).url.startswith("/accounts/login/")
    assert as_ann.get("/operations/").status_code == as_ann.post("/operations/", form).status_code == 403
    assert texts(as_admin.post("/operations/", form | {"topics": 0}), ".error")
    assert not Job.objects.exists()
    assert texts(as_admin.post("/operations/", form, follow=True), ".runs .state") == ["Waiting"]
    assert Job.objects.get().options == form | {"leaves": None}
    assert TreeSettings.load().topics == 7


@pytest.mark.parametrize("size", [1, 30, 300])
def test_an_outline_that_is_kept_agrees_with_one_read_afresh(outline, ann, size):
    before = dict(outline.shown)
    ids = list(Bookmark.objects.values_list("pk", flat=True))
    bookmark(ann, "https://example.org/", "s0", "s1g1t1", public=True)
    store.delete(ids[:size])
    hide(lambda row: row.pk in ids[-size:])
    assert site_outline().shown == Outline.of(outline.plan).shown != before
