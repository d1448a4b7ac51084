import pytest

from folkweb.accounts.models import User
from folkweb.bookmarks import retagging
from folkweb.bookmarks.posts import Post
from hierarchy import core
from hierarchy.building import build_here
from hierarchy.filing import outline_of
from tests.factories import bookmark, community, import_posts, select, texts
from tests.hierarchy.steps import command, exported, leaves, private_posts

pytestmark = pytest.mark.django_db


def test_a_rebuild_starts_from_the_last_tree_unless_told_otherwise(ann, monkeypatch):
    calls, build_tree = [], core.build_tree

    def spy(*given, **options):
        calls.append((options["previous"], build_tree(*given, **options)))
        return calls[-1][1]

    monkeypatch.setattr(core, "build_tree", spy, raising=False)
    import_posts(community(300))
    bookmark(ann, "https://example.org/", "once only", "s0", public=True)
    for options in [], ["--user=ann"], [], ["--fresh"], ["--method=paper"]:
        command("build_hierarchy", *options)
    assert [previous for previous, _ in calls] == [None, None, calls[0][1], None, None]


def test_a_few_more_posts_leave_names_and_addresses_alone():
    def heads():
        build_here(topics=4)
        return [(topic["label"], topic["page"]) for topic in exported()["topics"]]

    import_posts(community(588))
    before = heads()
    import_posts(community(600))
    assert heads() == before


@pytest.mark.parametrize("own", [True, False])
def test_an_address_outlives_the_renaming_of_its_tag(ann, as_ann, own):
    owner = ann if own else None
    private_posts(ann) if own else import_posts(community(400))
    build_here(owner)
    leaf = outline_of(owner).leaves[0]
    for user in User.objects.all():
        retagging.rename(user, [leaf.tags[0].name], "renamed")
    for _ in range(3):
        heir = outline_of(owner).home(leaf.tags[1].id)
        assert as_ann.get(leaf.page).url == heir.page
        build_here(owner, fresh=True)


def test_the_address_of_a_leaf_that_is_gone_leads_to_its_topic(ann, as_ann):
    private_posts(ann, 400)
    build_here(ann, topics=2, leaves=16)
    leaf = outline_of(ann).leaves[0]
    retagging.remove(ann, [tag.name for tag in leaf.tags])
    rest = {tag.name for tag in leaf.topic.tags if tag not in leaf.tags}
    for _ in range(3):
        assert set(texts(as_ann.get(leaf.page, follow=True), "h1")[0].split(", ")) <= rest
        build_here(ann, topics=2, leaves=16)


def test_rare_tags_add_nothing_to_the_sites_pages(client, ann):
    import_posts(community(400))
    posts = (Post(f"https://example.org/{n}", ["s0g0t0", f"odd {n}"], public=True) for n in range(1500))
    import_posts(posts, owner="ann")
    build_here()
    assert sum(len(leaf["rare_tags"]) for leaf in leaves(exported())) >= 1400
    outline = outline_of(None)
    assert len(outline.shown) < 200
    response = client.get("/tag", {"name": "odd 7"})
    assert texts(response, "aside h2").count("Closest in the tree") == 1
    assert len(client.get(select(response, "aside .rows a")[0].attributes["href"]).content) < 40_000
    retagging.remove(ann, ["odd 7"])
    assert "'odd 7'" not in repr(exported())


def test_a_links_tags_lead_with_those_of_the_leaf(outline, client):
    for leaf in outline.leaves.values():
        own = {tag.name for tag in leaf.tags}
        for tags in texts(client.get(leaf.page), ".ranked .tags"):
            inside = [tag in own for tag in tags.split()]
            assert inside[0]
            assert inside == sorted(inside, reverse=True)
