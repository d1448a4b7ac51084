"""Telling when two tags are spellings of one word."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from hierarchy.core.cooccurrence import Index

_ACCENTS = re.compile("[\u0300-\u036f]")
_SEPARATORS = re.compile(r"(?<=.)[\s\-‐–_./:'’]+")
_ENDINGS = [
    (re.compile(pattern), stem)
    for pattern, stem in [
        (r"(.{2,}[^s])s", r"\1"),
        (r"(.+(?:s|x|z|ch|sh))es", r"\1"),
        (r"(.{2,})ies", r"\1y"),
        (r"(.{4,})ing", r"\1"),
        (r"(.{3,})ing", r"\1e"),
        (r"(.{2,}(.))\2ing", r"\1"),
    ]
]


def parts(name: str) -> list[str]:
    """The pieces of a tag between separators, without case or accents. `c`, `c++` and `c#` stay apart."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold()))
    return [part for part in _SEPARATORS.split(plain) if part]


def spelling_groups(names: Sequence[str], unrelated: Callable[[int, int], bool], *, most: int) -> Index:
    """(tags,) a number for each word, shared by at most `most` of its spellings.

    Tags that differ only in separators or accents are one word. So are a tag and its plural or -ing form,
    unless `unrelated` says so of their rows, as it may of `new` and `news`.
    """
    keys = [_key(name) for name in names]
    first = {key: tag for tag, key in reversed(list(enumerate(keys)))}
    same = [(tag, first[key]) for tag, key in enumerate(keys)]
    same += [
        (tag, first[stem])
        for key, tag in first.items()
        for stem in _stems(key)
        if stem in first and not unrelated(tag, first[stem])
    ]
    graph = coo_array((np.ones(len(same)), tuple(np.transpose(same))), shape=(len(keys), len(keys)))
    words = connected_components(graph, directed=False)[1].astype(np.int64)
    order = np.argsort(words, kind="stable")
    place = np.arange(len(keys)) - np.searchsorted(words[order], words[order])
    words[order] = np.cumsum(place % most == 0) - 1
    return words


def same_word(first: str, second: str) -> bool:
    """Whether two tags differ only in separators, accents, and a plural or -ing ending."""
    first, second = _key(first), _key(second)
    return not {first, *_stems(first)}.isdisjoint({second, *_stems(second)})


def look_alike(first: str, second: str) -> bool:
    """Whether two tags could be taken for one word, in any language: a looser test, for use on labels."""
    if same_word(first, second):
        return True
    first, second = _key(first), _key(second)
    numbers = [re.findall(r"\d+", key) for key in (first, second)]
    if all(numbers) and numbers[0] != numbers[1]:
        return False
    matcher = SequenceMatcher(None, first, second)
    shared = matcher.find_longest_match()
    same_root = shared.a == shared.b == 0 and shared.size >= max(4, len(first) - 3, len(second) - 3)
    return same_root or matcher.ratio() >= 0.85


def _key(name: str) -> str:
    return "".join(parts(name))


def _stems(key: str) -> Iterator[str]:
    return (match.expand(stem) for ending, stem in _ENDINGS if (match := ending.fullmatch(key)))
