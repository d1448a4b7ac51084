import json
from dataclasses import replace
from io import StringIO
from statistics import fmean
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError, call_command

from recommender.core.monitor import Cause
from recommender.core.policies import POLICIES
from tests.factories import posts_file
from tests.recommender.streams import played, stream


def drops(replay):
    return [event.posts for event in replay.events if event.cause is Cause.DROP]


def command(tmp_path, file, *options):
    output = StringIO()
    call_command("replay", file, "--out", tmp_path / "out.jsonl", *options, stdout=output)
    return output.getvalue(), [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("paper", [False, True])
def test_a_posts_tags_change_no_suggestion_for_it_or_an_earlier_post(paper):
    posts = list(stream(230))
    replay, answers = played(posts, paper=paper)
    assert paper or replay.model.ranker
    rebuilt = replay.events[-1].posts
    for number, tags in (rebuilt - 1, ["word7", "unheard-of"]), (rebuilt, []):
        later = [replace(post, tags=[*tags, post.title.split()[1]]) for post in posts[number + 1 :]]
        _, changed = played([*posts[:number], replace(posts[number], tags=tags), *later], paper=paper)
        assert changed[: number + 1] == answers[: number + 1]
        assert paper or changed != answers


def test_the_ranker_beats_the_clusters_alone():
    posts = list(stream(400))
    default, paper = (fmean(played(posts, paper=paper)[0].scores[200:]) for paper in (False, True))
    assert default > 0.65
    assert default > paper


@pytest.mark.parametrize("policy", POLICIES)
def test_after_a_shift_of_vocabulary_f1_recovers_unless_it_never_rebuilds(policy):
    replay, _ = played(stream(2400, shift_at=1500), policy, window=400, paper=True)
    before, after = fmean(replay.scores[1200:1500]), fmean(replay.scores[-300:])
    assert before > 0.5
    if policy == "ORG":
        assert (after, drops(replay)) == (0, [])
    else:
        assert 1500 < drops(replay)[0] <= 1800
        assert after > 0.9 * before


def test_on_a_steady_stream_the_monitor_does_not_fire():
    assert drops(played(stream(10_000), paper=True)[0]) == []


def test_rebuilds_keep_to_the_budget():
    loose, tight = (played(stream(500), budget=budget)[0].events for budget in (60, 0.3))
    assert max(event.report.seconds for event in tight) <= 0.3 < loose[-1].report.seconds
    assert tight[-1].report.examples < loose[-1].report.examples


def test_someone_alone_and_private_is_served_as_well():
    replay, _ = played([replace(post, user="ann") for post in stream(300, public=False)])
    assert fmean(replay.scores[150:]) > 0.65


def test_private_posts_and_dot_tags_reach_their_owner_only():
    posts = list(stream(200))
    for post in posts:
        if post.user == "person0":
            post.tags, post.public = ([".dotted"], True) if len(post.tags) == 2 else (["secret"], False)
    seen = {"person0": set(), "person1": set(), "person2": set()}
    for post, keys in zip(posts, played(posts)[1], strict=True):
        seen[post.user].update({".dotted", "secret"}.intersection(keys))
    assert seen == {"person0": {".dotted", "secret"}, "person1": set(), "person2": set()}


def test_the_command_gives_the_same_lines_in_another_process(tmp_path, installation):
    file = posts_file(tmp_path / "posts.jsonl", stream(220))
    printed, lines = command(tmp_path, file)
    assert [len(line["suggested"]) for line in lines[20:]] == [5] * 200
    hits = [
        len(set(line["suggested"]) & set(post.tags)) for line, post in zip(lines, stream(220), strict=True)
    ]
    assert f"precision {fmean(hits[110:]) / 5:.3f}" in printed
    assert installation.run("replay", file, "--out", "again.jsonl").stdout == printed
    assert (tmp_path / "again.jsonl").read_bytes() == (tmp_path / "out.jsonl").read_bytes()
    assert not list((tmp_path / "data").glob("*.sqlite3"))


def test_every_line_is_answered_in_its_readers_spelling(tmp_path):
    lines = [
        {"user": "ann", "url": "https://a.example/1", "tags": ["PyThon"]},
        {"user": "bob", "url": "javascript:void(0)", "tags": []},
        {"user": "bob", "url": "https://a.example/2", "tags": ["PYTHON"]},
        {"user": "bob", "url": "https://a.example/3", "tags": ["x"]},
    ]
    (file := tmp_path / "posts.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert [line["suggested"][:1] for line in command(tmp_path, file)[1]] == [
        [],
        ["PyThon"],
        ["PyThon"],
        ["PYTHON"],
    ]


def test_the_plot_has_a_line_for_each_policy(tmp_path):
    file = posts_file(tmp_path / "posts.jsonl", stream(500, shift_at=300))
    options = ["--method=paper", "--window=100", "--policy=frc"]
    printed, lines = command(tmp_path, file, *options, "--plot", tmp_path / "plot.svg")
    assert len(ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}polyline")) == 5
    assert all(f"{name}: precision" in printed for name in POLICIES)
    assert lines == command(tmp_path, file, *options)[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "is empty"), ('{"url": "https://a.example"}\n{"tags": []}\n', "line 2: .* no URL")],
)
def test_a_bad_file_fails_with_one_line(tmp_path, content, message):
    (file := tmp_path / "posts.jsonl").write_text(content)
    with pytest.raises(CommandError, match=message):
        command(tmp_path, file)
