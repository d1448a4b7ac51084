"""Each test runs on one's own tree and on the site's."""

import pytest

from folkweb.bookmarks import changes, retagging
from folkweb.bookmarks.models import Bookmark
from hierarchy.filing import outline_of
from hierarchy.models import Choice
from tests.factories import bookmark, community, import_posts, select, texts
from tests.hierarchy.steps import command, exported, leaves, private_posts, sidebar

pytestmark = pytest.mark.django_db


class Curator:
    def __init__(self, client, owner):
        self.client, self.owner = client, owner
        self.page = "/my-topics/arrange" if owner else "/tree/arrange"
        self.whose = [f"--user={owner}"] if owner else []
        self.build()

    @property
    def outline(self):
        return outline_of(self.owner)

    def build(self, *options):
        command("build_hierarchy", *self.whose, *options)

    def tree(self):
        return exported(*self.whose)

    def send(self, node=None, **form):
        return self.client.post(f"{self.page}?in={node.key if node else ''}", form, follow=True)

    def undo(self):
        return self.send(undo=select(self.client.get(self.page), ".choices button")[0].attributes["value"])

    def through_rebuilds(self):
        """The tree at once, and after each kind of rebuild."""
        yield self.tree()
        for options in [], ["--fresh"], ["--method=paper"]:
            self.build(*options)
            yield self.tree()


@pytest.fixture(params=["own", "site"])
def curator(request, ann, as_ann, as_admin):
    if request.param == "own":
        private_posts(ann, 400)
        return Curator(as_ann, ann)
    import_posts(community(400))
    return Curator(as_admin, None)


def holder(nodes, tag):
    """The one leaf, or topic, that has the tag."""
    [found] = [
        node
        for node in nodes
        if any(
            tag in leaf["tags"] + leaf["rare_tags"]
            for leaf in ([node] if "tags" in node else leaves({"topics": [node]}))
        )
    ]
    return found


def test_names_hold_at_once_and_through_rebuilds(curator):
    leaf = curator.outline.leaves[0]
    for node in leaf.trail:
        assert texts(curator.send(node, action="rename", name=f" My <{node.level}> "), "h1") == [
            f"My <{node.level}>"
        ]
    assert "My &lt;leaf&gt;" in curator.client.get(leaf.page).text
    for tree in curator.through_rebuilds():
        topic = holder(tree["topics"], leaf.tags[0].name)
        assert topic["label"] == ["My <topic>"]
        assert [item["tag"] for item in topic["descriptors"]].count("My <descriptor>") == 1
        assert [each.get("name") for each in leaves(tree)].count("My <leaf>") == 1


def test_undoing_a_name_brings_back_the_one_before(curator):
    before, topic = curator.tree(), curator.outline.topics[0]
    for name in "First", "Second":
        curator.send(topic, action="rename", name=name)
    assert [each.title for each in curator.outline.topics] == [
        "Second",
        *(" / ".join(each["label"]) for each in before["topics"][1:]),
    ]
    curator.undo()
    assert curator.outline.topics[0].title == "First"
    curator.undo()
    assert curator.tree() == before


def test_a_moved_tag_stays_moved(curator):
    before, (first, second, *_) = curator.tree(), curator.outline.topics
    source, target = first.descriptors[0].leaves[0], second.descriptors[0].leaves[0]
    tag = source.tags[0]
    response = curator.send(source, action="move-tags", tag=tag.id, to=target.key)
    assert texts(response, "h1")[0].startswith(source.tags[1].name)
    assert tag.name not in curator.outline.topics[0].label
    curator.send(undo=select(response, ".notice button")[0].attributes["value"])
    assert curator.tree() == before
    curator.send(source, action="move-tags", tag=tag.id, to=target.key)
    for tree in curator.through_rebuilds():
        assert {each.name for each in target.tags} & set(holder(leaves(tree), tag.name)["tags"])


def test_a_moved_leaf_stays_moved(curator):
    before, (first, second, *_) = curator.tree(), curator.outline.topics
    leaf = first.descriptors[0].leaves[0]
    curator.send(leaf, action="move-leaf", to=second.key)
    assert [each.tags for each in curator.outline.node(second.key).descriptors[-1].leaves] == [leaf.tags]
    curator.undo()
    assert curator.tree() == before
    curator.send(leaf, action="move-leaf", to=second.key)
    for tree in curator.through_rebuilds():
        topic = holder(tree["topics"], second.label[0])
        assert all(holder(tree["topics"], tag.name) is topic for tag in leaf.tags)


def test_a_hidden_tag_stays_hidden_and_its_address_answers(curator):
    before, topic = curator.tree(), curator.outline.topics[0]
    tag = curator.outline.shown[topic.anchor]
    curator.send(action="hide", tag=tag.id)
    assert texts(curator.send(action="hide", tag=tag.id), ".notice.error")
    assert (
        texts(curator.client.get(curator.page, {"q": tag.name}), ".tag-table label")[0]
        == f"{tag.name} hidden"
    )
    assert texts(curator.client.get(topic.page, follow=True), "h1") == [curator.outline.topics[0].title]
    curator.undo()
    assert curator.tree() == before
    curator.send(action="hide", tag=tag.id)
    for tree in curator.through_rebuilds():
        assert repr(tag.name) not in repr(tree)


def test_wrong_input_changes_nothing(curator):
    leaf = curator.outline.leaves[0]
    for node, form in [
        (leaf, {"action": "rename", "name": " \0 "}),
        (leaf, {"action": "rename", "name": "x" * 81}),
        (None, {"action": "rename", "name": "Nowhere"}),
        (leaf, {"action": "hide", "tag": ["x", "9" * 30, "999999"]}),
        (leaf, {"action": "move-tags", "tag": leaf.anchor, "to": leaf.key}),
        (leaf, {"action": "move-tags", "tag": leaf.anchor, "to": leaf.topic.key}),
        (leaf, {"action": "move-leaf", "to": leaf.topic.key}),
        (leaf.topic, {"action": "move-leaf", "to": curator.outline.topics[1].key}),
        (leaf, {"undo": "x"}),
    ]:
        assert texts(curator.send(node, **form), ".notice.error"), form
    assert not Choice.objects.exists()


def test_nobody_else_may_choose_or_undo(curator, bob, as_bob, client):
    private_posts(bob, 30)
    command("build_hierarchy", "--user=bob")
    curator.send(curator.outline.topics[0], action="rename", name="Mine")
    before, form = curator.tree(), {"undo": Choice.objects.get().pk}
    assert as_bob.get("/tree/arrange").status_code == as_bob.post("/tree/arrange", form).status_code == 403
    assert client.post(curator.page, form).url.startswith("/accounts/login/")
    as_bob.post("/my-topics/arrange", form)
    as_bob.post(
        "/my-topics/arrange", {"action": "hide", "tag": [tag.id for tag in curator.outline.topics[0].tags]}
    )
    assert curator.tree() == before


def test_hiding_in_ones_own_tree_loses_no_bookmark(ann, as_ann):
    private_posts(ann)
    curator = Curator(as_ann, ann)
    curator.send(action="hide", tag=list(curator.outline.shown))
    assert sidebar(as_ann.get("/bookmarks")) == {"/bookmarks?in=unsorted": 240}


def test_an_unsorted_tag_can_be_filed_and_outlives_its_deletion(ann, as_ann):
    private_posts(ann)
    curator = Curator(as_ann, ann)
    row, leaf = bookmark(ann, "https://example.org/", "stray", title="A stray"), curator.outline.leaves[0]
    [box] = select(as_ann.get(curator.page, {"in": "unsorted"}), "[name=tag]")
    curator.send(action="move-tags", tag=box.attributes["value"], to=leaf.key)
    assert texts(as_ann.get(leaf.page), ".bookmarks .title")[0] == row.title
    changes.revert(retagging.remove(ann, ["stray"]))
    curator.build()
    assert "stray" in holder(leaves(curator.tree()), leaf.tags[0].name)["tags"]


def test_an_admin_is_not_shown_a_tag_that_has_turned_private(ann, as_admin):
    import_posts(community(100))
    row = bookmark(ann, "https://example.org/", "regret", public=True)
    curator = Curator(as_admin, None)
    assert "regret" in curator.send(action="hide", tag=row.tag_ids).text
    changes.change(ann, [row.pk], changes.setting(public=False))
    assert "regret" not in as_admin.get(curator.page).text
    assert texts(curator.send(action="hide", tag=Bookmark.objects.get(pk=row.pk).tag_ids), ".notice.error")
