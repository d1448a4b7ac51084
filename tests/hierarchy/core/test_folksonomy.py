import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.generate import SHAPES, generate_posts
from hierarchy.core.folksonomy import Folksonomy


@st.composite
def id_arrays(draw):
    dtype = draw(st.sampled_from([np.int8, np.uint8, np.int32, np.int64, np.uint64]))
    lowest, highest = int(np.iinfo(dtype).min), min(int(np.iinfo(dtype).max), 2**63 - 1)
    first = draw(st.sampled_from([lowest, 0, 3, highest - 20]))
    last = draw(st.sampled_from([first + 2, first + 20, highest]))
    return np.array(draw(st.lists(st.integers(first, last), max_size=80)), dtype)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(id_arrays())
def test_ids_are_numbered_in_ascending_order(ids):
    data = Folksonomy.from_arrays(ids, ids, ids)
    assert data.tag_ids.tolist() == sorted(set(ids.tolist()))
    assert data.tag_ids[data.tags].tolist() == ids.tolist()
    assert (data.tags.dtype, data.tag_ids.dtype) == (np.int32, np.int64)


@pytest.mark.parametrize(
    ("tags", "message"),
    [([1, 2], "same length"), ([1.5], "integers"), ([[1]], "one-dimensional"), ([2**63], "64-bit")],
)
def test_bad_arrays_are_refused(tags, message):
    with pytest.raises(ValueError, match=message):
        Folksonomy.from_arrays([1], tags, [1])


def test_posts_are_taken_by_name():
    data = Folksonomy.from_posts([("bo", "/b", ["web", "css", "web"]), ("al", "/a", ["web"])])
    triples = zip(data.users, data.tags, data.resources, strict=True)
    named = [(data.user_names[u], data.tag_names[t], data.resource_names[r]) for u, t, r in triples]
    assert sorted(named) == [("al", "web", "/a"), ("bo", "css", "/b"), ("bo", "web", "/b")]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("count", [1, 2, 30, 5000])
def test_generated_posts_are_distinct_tagged_and_repeatable(count, shape):
    posts = generate_posts(count, shape=SHAPES[shape])
    assignments = np.column_stack(posts.assignments())
    assert len(np.unique(assignments, axis=0)) == len(assignments)
    assert len(np.unique(assignments[:, ::2], axis=0)) == count
    assert np.array_equal(generate_posts(count, shape=SHAPES[shape]).tags, posts.tags)
