from dataclasses import replace

import pytest
from django.urls import reverse

from folkweb.bookmarks.models import Bookmark
from folkweb.jobs.models import Job
from recommender import building, schedule, tasks
from recommender.models import Score, SuggestionSettings
from tests.factories import EPOCH, bookmark, import_posts, posts_file, select, texts
from tests.recommender.streams import stream

pytestmark = pytest.mark.django_db

SETTINGS = {"threshold": 3, "window": 20, "interval": 1, "budget": 30}


def tags_of(*bookmarks):
    return [Bookmark.objects.get(pk=each.pk).tags for each in bookmarks]


def press(client, page, selector, **data):
    return client.post(select(page, selector)[0].attributes["action"], data, follow=True)


def test_the_admins_page_is_for_admins(as_ann, as_admin):
    assert as_ann.get(reverse("operations-suggestions")).status_code == 403
    assert "Nothing is scored yet" in as_admin.get(reverse("operations-suggestions")).text


def test_the_admin_saves_settings_and_asks_for_a_rebuild(as_admin):
    address = reverse("operations-suggestions")
    assert select(as_admin.post(address, SETTINGS | {"budget": 0}), ".error")
    as_admin.post(address, SETTINGS)
    assert (SuggestionSettings.load().budget, schedule.state()[0].threshold) == (30, 0.03)
    assert not Job.objects.exists()
    as_admin.post(address, SETTINGS | {"rebuild": ""})
    assert Job.objects.get(key=schedule.KEY).cause == "Asked for by root"


@pytest.mark.parametrize("scores", [1, 60])
def test_the_admins_page_charts_f1_rebuilds_and_the_choice(as_admin, scores):
    import_posts(stream(160))
    Score.objects.bulk_create(Score(f1=0.25) for _ in range(scores))
    building.rebuild_here()
    page = as_admin.get(reverse("operations-suggestions"))
    assert texts(page, "#accuracy figcaption b") == ["0.250"]
    assert [cause.split(",")[0] for cause in texts(page, ".causes li")] == ["Command"]
    assert (len(select(page, ".surfaces .chosen")), len(select(page, ".surfaces .trial"))) == (2, 32)
    assert texts(page, ".forecast td")[-2] == "at most 60 s"


def test_the_queue_holds_ones_own_untagged_bookmarks(as_ann, ann, bob):
    assert "Everything has tags" in as_ann.get(reverse("review")).text
    bookmark(ann, "https://a.example/", "Tea", title="Tagged")
    bookmark(bob, "https://b.example/", title="Bob's", public=True)
    mine = bookmark(ann, "https://c.example/", title="Green tea")
    page = as_ann.get(reverse("review"))
    assert (texts(page, ".review h2"), texts(page, ".bookmarks li")) == (["Green tea"], [])
    assert texts(page, ".review label b")[0] == "Tea"
    assert "That was the last one" in press(as_ann, page, ".review").text
    assert "at most 200 characters" in press(as_ann, page, ".review", more="x" * 201).text
    page = press(as_ann, page, ".review", tag="Tea", more="hot, drinks")
    assert tags_of(mine) == [["Tea", "hot", "drinks"]]
    press(as_ann, page, ".notice form")
    assert tags_of(mine) == [[]]


def test_accepting_leaves_other_peoples_and_tagged_bookmarks_alone(as_ann, ann, bob):
    others = bookmark(bob, "https://b.example/"), bookmark(ann, "https://a.example/", "kept")
    for each in others:
        as_ann.post(reverse("review-accept", args=[each.pk]), {"tag": "new"})
    assert tags_of(*others) == [[], ["kept"]]


def test_bulk_acceptance_applies_only_sure_suggestions_and_can_be_undone(as_ann, ann):
    import_posts([replace(post, tags=post.tags[:1]) for post in stream(150)], owner="ann")
    building.rebuild_here()
    clear = bookmark(ann, "https://a.example/", title="old1x1", time=EPOCH)
    vague = bookmark(ann, "https://b.example/", title="word1", time=EPOCH)
    page = press(as_ann, as_ann.get(reverse("review")), ".heading form")
    assert select(page, "#bulk progress")
    tasks.accept_sure_tags(Job.objects.get(owner=ann).pk)
    assert tags_of(clear, vague) == [["old1x1"], []]
    assert as_ann.get(reverse("review"), headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    page = as_ann.get(reverse("review"))
    assert "Tagged 1 bookmark." in page.text
    press(as_ann, page, ".notice form")
    assert tags_of(clear, vague) == [[], []]


def test_nothing_is_accepted_in_bulk_where_tags_cannot_be_foreseen(as_ann, ann):
    """A bookmark's own tags are always on its link, so a measurement that saw them would be fooled."""
    import_posts([replace(post, tags=[f"tag{n}"]) for n, post in enumerate(stream(60))], owner="ann")
    waiting = bookmark(ann, "https://a.example/", title="tag59")
    as_ann.post(reverse("review-sure"))
    tasks.accept_sure_tags(Job.objects.get(owner=ann).pk)
    assert tags_of(waiting) == [[]]
    assert "No suggestion is sure enough" in as_ann.get(reverse("review")).text


def test_the_queue_is_worked_by_keyboard(installation, page):
    posts = [
        replace(post, tags=[], title=title)
        for post, title in zip(stream(2), ["Alpha beta", "Gamma"], strict=True)
    ]
    installation.run("import_bookmarks", posts_file(installation.folder / "posts.jsonl", posts), "--user=ann")
    with installation.serving() as site:
        cookie = site.member("ann").cookies["sessionid"]
        page.context.add_cookies([{"name": "sessionid", "value": cookie, "url": site.url}])
        page.goto(site.url + reverse("review"))
        assert page.inner_text(".review h2") == "Gamma"
        with page.expect_navigation():
            page.keyboard.press("j")
        second = page.locator(".review label b").nth(1).inner_text()
        page.keyboard.press("2")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        assert f"Tagged with {second}." in page.inner_text(".notice")
