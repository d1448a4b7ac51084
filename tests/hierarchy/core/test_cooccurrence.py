import math
from collections import Counter
from itertools import permutations
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from hierarchy.core import cooccurrence
from hierarchy.core.cooccurrence import Usage, damp
from hierarchy.core.folksonomy import Folksonomy


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(
    st.dictionaries(
        st.tuples(st.sampled_from("uvw"), st.sampled_from("rstxyz")),
        st.sets(st.sampled_from("abcdefg"), min_size=1),
        min_size=1,
    )
)
def test_pairs_match_a_plain_count(posts):
    usage = Usage.of(Folksonomy.from_posts((user, link, tags) for (user, link), tags in posts.items()))
    habits = Counter((user, pair) for (user, _), tags in posts.items() for pair in permutations(tags, 2))
    counts, damped = np.zeros((2, len(usage.names), len(usage.names)))
    for (_, pair), count in habits.items():
        place = tuple(map(usage.names.index, pair))
        counts[place] += count
        damped[place] += 1 + math.log(count)

    with patch.object(cooccurrence, "_HABITS_AT_ONCE", 4):
        np.testing.assert_array_equal(usage.pairs().toarray(), counts)
        np.testing.assert_allclose(usage.pairs(damp).toarray(), damped, rtol=1e-3)


def test_a_repeated_assignment_counts_once():
    usage = Usage.of(Folksonomy.from_arrays([1, 1, 1], [5, 5, 6], [9, 9, 9]))

    assert usage.uses.tolist() == [1, 1]
    assert usage.pairs().toarray().tolist() == [[0, 1], [1, 0]]


def test_only_posts_of_up_to_fifty_tags_give_pairs():
    posts = [("ann", f"link{size}", [f"tag{n}" for n in range(size)]) for size in (50, 51)]

    assert Usage.of(Folksonomy.from_posts(posts)).pairs().sum() == 50 * 49
