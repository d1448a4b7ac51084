import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkweb.bookmarks.query import Clause, Kind, parse, unparse
from folkweb.bookmarks.text import distinct_tags, join_tags, split_tags, tag_key, words

tag_lists = st.lists(st.text('ab ,"\\#-é', max_size=6), max_size=4).map(distinct_tags)


@pytest.mark.parametrize(
    "spellings",
    [["Python", "python", "PYTHON"], ["café", "cafe\u0301", "CAFÉ"], ["Ä", "ä"], ["a b", " a\u00a0 b\n"]],
)
def test_spellings_are_one_tag(spellings):
    assert len(set(map(tag_key, spellings))) == 1
    assert distinct_tags(spellings) == spellings[:1]


def test_blank_tags_are_dropped():
    assert split_tags("a,,b, ") == ["a", "b"]


@given(tag_lists)
def test_any_tags_survive_a_text_field(tags):
    assert split_tags(join_tags(tags)) == tags


@given(tag_lists, st.booleans())
def test_any_tags_survive_a_search_box(tags, negated):
    clauses = parse(unparse(Clause(Kind.TAG, tag, negated) for tag in tags))
    assert [clause[:3] for clause in clauses] == [(Kind.TAG, tag, negated) for tag in tags]


def test_words():
    assert words("Crème_brûlée, C++ & 日本語!") == ["creme", "brulee", "c", "日", "本", "語"]
