import pytest

from folkweb.bookmarks.models import Bookmark, OwnTag, Tag
from recommender.models import Score
from tests.factories import bookmark

URL = "https://example.org/a"
TAGS, SHARED = "/api/tags/", "/api/bookmarks/shared/"


def stored(saved):
    return Bookmark.objects.get(pk=saved["id"]).tags


def test_names_are_split_at_commas_made_distinct_and_sorted(api):
    saved = api.save(URL, tag_names=["z,,b, ", " machine  learning", "B", ""])
    assert saved["tag_names"] == ["b", "machine-learning", "z"]
    assert stored(saved) == ["z", "b", "machine learning"]


@pytest.mark.parametrize(
    "tag", ["machine learning", "e-mail client", "a - b", "- x", "Oslo, Norway", "é ß", "c++"]
)
def test_a_name_finds_its_original_tag(api, ann, bobs_api, tag):
    bookmark(ann, URL, tag, public=True)
    [listed] = api.results()
    [name] = listed["tag_names"]
    assert name == tag.replace(" ", "-") == api.results(TAGS)[0]["name"]
    assert api.results(q=f"#{name.upper()}") == [listed]
    assert len(bobs_api.results(SHARED, q=f"#{name}")) == 1
    assert api.results(q=f"-#{name}") == []
    assert stored(api.send("PUT", f"/api/bookmarks/{listed['id']}/", listed).json()) == [tag]
    assert stored(api.save(f"{URL}/2", tag_names=[name])) == [tag]
    assert stored(api.save(f"{URL}/3", tag_names=[name.upper()])) == [tag]
    assert api.send("POST", TAGS, {"name": name}).json() == api.results(TAGS)[0]
    assert OwnTag.objects.count() == 1


def test_a_name_among_commas_finds_its_tag(api, ann):
    bookmark(ann, URL, "machine learning")
    assert stored(api.save(f"{URL}/2", tag_names=["a, machine-learning"])) == ["a", "machine learning"]


def test_an_exact_tag_wins(api, ann):
    bookmark(ann, f"{URL}/1", "web design", title="Spaced")
    bookmark(ann, f"{URL}/2", "web-design", title="Exact")
    assert (api.titles(q="#web-design"), api.titles(q='#"web design"')) == (["Exact"], ["Spaced"])
    assert stored(api.save(URL, tag_names=["web-design"])) == ["web-design"]


@pytest.mark.parametrize("tags", [["z", "web design"], ["web design", "web-design"]])
def test_writing_a_bookmark_back_never_changes_its_tags(api, ann, tags):
    bookmark(ann, f"{URL}/other", "web-design")
    path = f"/api/bookmarks/{bookmark(ann, URL, *tags).id}/"
    shown = api.get(path).json()
    assert stored(api.send("PUT", path, shown).json()) == stored(api.save(**shown)) == tags


def test_other_peoples_tags_decide_nothing(api, ann, bob):
    bookmark(bob, URL, "top secret", "web-design")
    assert stored(api.save(URL, tag_names=["top-secret"])) == ["top-secret"]
    bookmark(ann, f"{URL}/2", "web design", title="Mine", public=True)
    assert api.titles(q="#web-design") == api.titles(SHARED, q="#web-design") == ["Mine"]


def test_a_tag_can_be_made_before_its_first_bookmark(api):
    response = api.send("POST", TAGS, {"name": "Python"})
    tag = response.json()
    assert (response.status_code, list(tag)) == (201, ["id", "name", "date_added"])
    assert api.save(URL, tag_names=["python"])["tag_names"] == ["Python"]
    assert api.send("POST", TAGS, {"name": "PYTHON"}).json() == api.get(f"{TAGS}{tag['id']}/").json() == tag


def test_deleting_a_tag_keeps_its_bookmarks(api, bobs_api):
    saved = api.save(URL, tag_names=["a", "b"], is_archived=True)
    bobs = bobs_api.save(URL, tag_names=["a"])
    api.send("POST", TAGS, {"name": "unused"})
    for tag in api.results(TAGS):
        if tag["name"] != "b":
            assert api.delete(f"{TAGS}{tag['id']}/").status_code == 204
    assert stored(saved) == [tag["name"] for tag in api.results(TAGS)] == ["b"]
    assert stored(bobs) == ["a"]
    assert sorted(Tag.objects.values_list("key", flat=True)) == ["a", "b"]


def test_completion_keeps_spaces(api, ann):
    bookmark(ann, URL, "machine learning")
    assert api.results(f"{TAGS}complete/", q="learn") == [{"name": "machine learning", "count": 1}]


def test_a_post_after_suggestions_feeds_the_monitor(api, fetched):
    for number in range(3):
        api.save(f"{URL}/{number}", title="Python notes", tag_names=["python", "notes"])
    draft = {"url": f"{URL}/new", "title": "More Python"}

    def suggested(**chosen):
        return api.get("/api/suggest/", draft | chosen).json()["suggestions"]

    assert not {"python", "notes"} & {each["tag"] for each in suggested(tag=["python", "notes"])}
    suggestions = suggested()
    assert "python" in [each["tag"] for each in suggestions]
    assert list(suggestions[0]) == ["tag", "score", "reason"]
    assert not Score.objects.exists()
    api.save(**draft, tag_names=["python"])
    assert Score.objects.get().f1 > 0
    assert not fetched
