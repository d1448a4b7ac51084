"""Tags and phrases as numbers, so that no process needs a dictionary to compare them.

A code has 63 bits: a digest of the first letters, then of the form, then of the exact text. So
`blog`, `Blogs` and the word "blogs" in a title share a form, and `blogging` shares their first letters.
"""

import re
from enum import IntFlag
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from folkweb.bookmarks.text import words

FORM_SHIFT, STEM_SHIFT = 22, 43
STEM_LETTERS = 4
MOST_WORDS = {"title": 24, "host": 4, "path": 10, "description": 24}

_SHARP = re.compile(r"(?<=\b[a-zA-Z])#")
_NOISE = frozenset("www com org net html htm php asp aspx index http https".split())  # noqa: SIM905
_FILLERS = frozenset(
    """a about after all an and are as at be but by can do does for from get has have how i if in into is it
    its me more my new no not of on one or our out s so than that the their this to up use using vs was we
    what when where which who why will with you your""".split()  # noqa: SIM905
)


class Place(IntFlag):
    """Where a phrase stands, and how many words it has."""

    TITLE = 1
    HOST = 2
    PATH = 4
    DESCRIPTION = 8
    PAIR = 16
    TRIPLE = 32


class Phrase(NamedTuple):
    text: str
    places: int
    position: int


def digest(text: str, bits: int) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest()) >> 64 - bits


@lru_cache(maxsize=1 << 16)
def form_of(joined: str) -> int:
    """The form of words that are written as one, without regard to the plural."""
    if len(joined) > 4 and joined.endswith("ies"):
        joined = joined[:-3] + "y"
    elif joined.endswith(("sses", "xes", "shes", "rches", "tches")):
        joined = joined[:-2]
    elif len(joined) > 3 and joined.endswith("s") and not joined.endswith(("ss", "news", "js", "os", "tps")):
        joined = joined[:-1]
    low = STEM_SHIFT - FORM_SHIFT
    return digest(joined[:STEM_LETTERS], 63 - STEM_SHIFT) << low | digest(joined, low)


@lru_cache(maxsize=1 << 16)
def code_of(key: str) -> int:
    """The code of the tag with this key. A leading dot counts, as it makes a tag private."""
    form = form_of("." * key.startswith(".") + "".join(words_of_tag(key)) or key)
    return form << FORM_SHIFT | digest(key, FORM_SHIFT)


def phrases_of(url: str, title: str, description: str, *, triples: bool = True) -> dict[int, Phrase]:
    """The words of a page, and runs of them, by form."""
    host, _, path = url.partition("://")[2].partition("/")
    parts = (
        (Place.TITLE.value, _words(title[:500])[: MOST_WORDS["title"]]),
        (Place.HOST.value, _url_words(host.rpartition("@")[2].rpartition(".")[0])[: MOST_WORDS["host"]]),
        (Place.PATH.value, _url_words(unquote(path[:500]))[: MOST_WORDS["path"]]),
        (Place.DESCRIPTION.value, _words(description[:500])[: MOST_WORDS["description"]]),
    )
    found: dict[int, Phrase] = {}
    for place, some in parts:
        runs = [(place, some)]
        if place == Place.TITLE.value or triples:
            runs.append((place | Place.PAIR.value, list(map("".join, pairwise(some)))))
        if place == Place.TITLE.value and triples:
            threes = zip(some, some[1:], some[2:], strict=False)
            runs.append((place | Place.TRIPLE.value, list(map("".join, threes))))
        for places, texts in runs:
            for position, text in enumerate(texts):
                form = form_of(text)
                if (known := found.get(form)) is None:
                    found[form] = Phrase(text, places, position)
                else:
                    found[form] = Phrase(known.text, known.places | place, known.position)
    return found


def could_be_a_tag(phrase: Phrase) -> bool:
    """Whether to consider a phrase that nobody has used as a tag."""
    single = phrase.places < Place.PAIR.value
    return single and len(phrase.text) > 1 and phrase.text not in _FILLERS and not phrase.text.isdecimal()


@lru_cache(maxsize=1 << 16)
def words_of_tag(key: str) -> tuple[str, ...]:
    return tuple(_words(key))


def as_tag(word: str) -> str:
    """A word with the signs that `_words` spelled out."""
    return re.sub(r"^(\w)sharp$", r"\1#", word).replace("plusplus", "++")


def _words(text: str) -> list[str]:
    return words((_SHARP.sub("sharp", text) if "#" in text else text).replace("++", "plusplus"))


def _url_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in _NOISE and not word.isdecimal() and len(word) < 25]
