from collections import Counter

import pytest

from hierarchy.core.spelling import look_alike, same_word, spelling_groups


def groups(names, *, unrelated=False):
    return spelling_groups(names, lambda first, second: unrelated, most=10).tolist()


@pytest.mark.parametrize(
    "names",
    [
        ("book", "books"),
        ("web-design", "webdesign", "web_design", "Web Design"),
        ("hip hop", "hip-hop"),
        ("female vocalist", "female vocalists"),
        ("blog", "blogs", "blogging"),
        ("library", "libraries"),
        ("cache", "caches", "caching"),
        ("80s", "80's"),
        ("café", "cafe"),
    ],
)
def test_spellings_are_one_word(names):
    assert len(set(groups(names))) == 1
    assert look_alike(names[0], names[-1])


@pytest.mark.parametrize(
    "names",
    [
        ("c", "c++", "c#"),
        ("cs", "css"),
        ("io", "ios"),
        ("net", ".net"),
        ("1980s", "1990s"),
        ("java", "javascript"),
        ("-", "_"),
        ("カス", "ガス"),
    ],
)
def test_different_words_stay_apart(names):
    assert len(set(groups(names))) == len(names)
    assert not same_word(names[0], names[-1])


def test_use_can_part_a_plural_but_not_a_hyphen():
    assert groups(["new", "news", "e-mail", "email"], unrelated=True) == [0, 1, 2, 2]


@pytest.mark.parametrize("pair", [("buch", "bücher"), ("color", "colour"), ("electronic", "electronica")])
def test_labels_avoid_near_spellings_in_any_language(pair):
    assert look_alike(*pair)


@pytest.mark.parametrize("pair", [("java", "javascript"), ("1980s", "1981s"), ("css", "web")])
def test_labels_may_pair_different_words(pair):
    assert not look_alike(*pair)


def test_a_word_has_no_more_spellings_than_fit_in_a_leaf():
    names = ["other", *("a" + "-" * dashes + "b" for dashes in range(25))]

    assert sorted(Counter(groups(names)).values()) == [1, 5, 10, 10]
