import csv
import io
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from folkweb.bookmarks.posts import Post
from folkweb.bookmarks.text import distinct_tags
from folkweb.exchange.formats import WRITERS

URL = "https://example.org/"
AWKWARD = [
    *"\"',;<>&=+-@ \t\r\n\\[",
    "</DL>",
    "<DT><A HREF=x>",
    "<br>",
    "&amp;",
    "&#10;",
    "[linkding-notes]",
    "[/linkding-notes]",
    "linkding:archived",
    '{"url":',
    "<meta charset=cp1251>",
]
TEXT = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=5).map("".join)
TIMES = st.none() | st.datetimes(datetime(1970, 1, 2), datetime(2199, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001
POSTS = st.builds(
    Post,
    url=st.text(st.characters(exclude_categories=["C", "Z"]), max_size=9).map(lambda path: URL + path),
    tags=st.lists(TEXT, max_size=3).map(distinct_tags),
    user=st.sampled_from(["", "ann", "@bob"]),
    title=TEXT,
    description=TEXT,
    notes=TEXT,
    time=TIMES,
    modified=TIMES,
    public=st.none() | st.booleans(),
    unread=st.booleans(),
    archived=st.booleans(),
)


def written(name, posts):
    return "".join(WRITERS[name].write(posts))


def as_html_holds_it(post):
    time, modified = (time and time.replace(microsecond=0) for time in (post.time, post.modified))
    return replace(post, user="", time=time, modified=modified)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=100)
@given(posts=st.lists(POSTS, min_size=1, max_size=3))
@example(posts=[Post(f"{URL}?a=1&copy=2", ['x"y'], title='a <b> & "c"', notes="</DL>\ntwo")])
@example(posts=[Post(URL, ["machine learning"]), Post(URL, ["new york"])])
@example(posts=[Post(URL, ["a, b", "c++", "c#", "a/b", "50%", ".", "日本語"])])
@example(posts=[Post(URL + "u" * 3000, ["t" * 600], title="t" * 3000, description="d" * 200_000)])
@example(posts=[Post(URL, ["=a"], title="=1+1", description="'=1+1", notes="'quoted'")])
def test_what_is_written_reads_back(reader, name, posts):
    expected = [as_html_holds_it(post) for post in posts] if name == "html" else posts
    assert reader.posts(written(name, posts)) == expected


@pytest.mark.parametrize("name", ["html", "csv"])
def test_an_export_of_nothing_reads_back(reader, name):
    assert reader.posts(written(name, [])) == []


@pytest.mark.parametrize("name", WRITERS)
def test_writers_stream(name):
    posts = iter([Post(URL)] * 10)
    assert any(URL in piece for piece in WRITERS[name].write(posts))
    assert len(list(posts)) == 9


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"])
def test_a_spreadsheet_sees_no_formula(formula):
    (row,) = csv.DictReader(io.StringIO(written("csv", [Post(URL, title=formula, notes=formula)])))
    assert row["title"] == row["notes"] == f"'{formula}"


def test_html_follows_linkdings_conventions():
    post = Post(URL, ["a", "b,c"], title="<T>", description="Said", notes="Mine", public=False, archived=True)
    page = LexborHTMLParser(written("html", [post]))
    link = page.css_first("dl > dt > a")
    assert (link.text(), link.attributes["private"]) == ("<T>", "1")
    assert link.attributes["tags"] == "a,b c,linkding:bookmarks.archived"
    assert page.css_first("dd").text() == "Said[linkding-notes]Mine[/linkding-notes]\n"
