import pytest
from rdflib import RDF, SKOS, Graph

from hierarchy import curation
from hierarchy.building import build_here
from hierarchy.filing import outline_of
from tests.factories import addresses, bookmark
from tests.hierarchy.steps import command, exported, leaves, private_posts

pytestmark = pytest.mark.django_db


def parsed(turtle):
    return Graph().parse(data=turtle, format="turtle")


def test_rdflib_finds_three_levels_and_no_cycle(outline):
    graph, tree = parsed(command("export_hierarchy", "--format=skos")), exported()
    levels = [set(graph.subjects(SKOS.topConceptOf))]
    for _ in range(3):
        levels.append({child for parent in levels[-1] for child in graph.subjects(SKOS.broader, parent)})
    descriptors = sum(len(topic["descriptors"]) for topic in tree["topics"])
    assert list(map(len, levels)) == [len(tree["topics"]), descriptors, len(leaves(tree)), 0]
    concepts = set(graph.subjects(RDF.type, SKOS.Concept))
    assert set().union(*levels) == concepts
    assert sum(map(len, levels)) == len(concepts) == len(list(graph.subjects(SKOS.broader))) + len(levels[0])
    assert set(graph.subject_objects(SKOS.broader)) == {
        pair[::-1] for pair in graph.subject_objects(SKOS.narrower)
    }
    assert all(len(list(graph.objects(concept, SKOS.prefLabel))) == 1 for concept in concepts)


def test_any_text_survives(ann):
    tags = ['say "hi"', "back\\slash\\", "<a> . ; ,", "bell\x07\x1b", "日本語 🎉", '"""', "\\u0041"]
    for number in range(6):
        bookmark(ann, f"https://example.org/{number}", *tags)
    build_here(ann)
    curation.rename(outline_of(ann), outline_of(ann).topics[0], '" . <x> <y> "')
    graph = parsed(command("export_hierarchy", "--user=ann", "--format=skos"))
    assert {*tags, '" . <x> <y> "'} <= set(map(str, graph.objects()))


def test_without_a_tree_the_file_is_empty():
    assert len(parsed(command("export_hierarchy", "--format=skos"))) == 0


def test_the_buttons_download_both_trees(outline, ann, as_ann, client):
    private_posts(ann, 60)
    build_here(ann)
    for reader, page, whose in (client, "/", []), (as_ann, "/my-topics", ["--user=ann"]):
        skos, json = map(reader.get, addresses(reader.get(page), ".colophon a"))
        assert json.json() == exported(*whose)
        assert skos["Content-Disposition"].endswith('topics.ttl"')
        assert len(parsed(skos.text)) == len(parsed(command("export_hierarchy", "--format=skos", *whose)))
    assert client.get("/tree/download?format=xml").status_code == 404
