"""Posts as arrays, and an index that recalls the newest posts under any key.

Nothing is counted in advance: all evidence is read from recalled posts. So striking a post out removes
it at once, and reading only the posts before some moment shows exactly what was known then.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from recommender.core.posts import Page, Post
from recommender.core.text import FORM_SHIFT, code_of, digest, forms_of_tag, phrases_of

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

# A posting is a key of 41 bits, then a post's number.
NUMBER_BITS = FORM_SHIFT
KEY_BITS = 63 - NUMBER_BITS
MOST_POSTS = (1 << NUMBER_BITS) - 1
EVERYTHING = digest("everything", KEY_BITS)
_CHECKED = 500
_TAGGED = digest("tagged", KEY_BITS)


def page_keys(page: Page) -> list[int]:
    """The keys of all posts, and of those with this link, host, and first folder on the host."""
    folder = page.url.partition("://")[2].partition("/")[2].partition("/")[0].partition("?")[0]
    host = page.host.removeprefix("www.")
    return [
        EVERYTHING,
        page.link >> NUMBER_BITS,
        digest(host, KEY_BITS),
        digest(f"{host}/{folder}", KEY_BITS),
    ]


def tag_keys(forms: Integers) -> Integers:
    """The keys of posts with a tag of these forms. A form itself is the key of those that mention it."""
    return forms ^ _TAGGED


@lru_cache(maxsize=1 << 12)
def own(user: int) -> int:
    """XOR with this turns a key of public posts into the key of one person's posts, private ones too."""
    return digest(f"person {user}", KEY_BITS)


class Indexed(NamedTuple):
    """A post with its text analysed."""

    post: Post
    codes: list[int]
    keys: Integers
    terms: int

    @classmethod
    def of(cls, post: Post) -> Self:
        page, codes = post.page, [code_of(key) for key in post.tags]
        if not codes:
            return cls(post, codes, np.empty(0, np.int64), 0)  # There is nothing to learn from it.
        terms = phrases_of(page.url, page.title, page.description, long=False)
        common, tags = [*page_keys(page), *terms], list(map(forms_of_tag, post.tags))
        shown, every = (
            {form ^ _TAGGED for forms in some for form in forms} for some in (tags[: post.shown], tags)
        )
        public = [*common, *shown] if shown else []
        keys = np.array([*public, *common, *every], np.int64)
        keys[len(public) :] ^= own(page.user)
        return cls(post, codes, keys, len(terms))


@dataclass(frozen=True)
class Segment:
    """Posts, oldest first, with their index.

    ids, users, times, terms, shown: (posts,). The tags of post i are tags[starts[i] : starts[i + 1]].
    vocabulary: the distinct codes, sorted; the key of the j-th is names[name_starts[j] : name_starts[j + 1]].
    """

    ids: Integers
    users: Integers
    times: Floats
    terms: Integers
    shown: Integers
    starts: Integers
    tags: Integers
    postings: Integers
    vocabulary: Integers
    name_starts: Integers
    names: NDArray[np.uint8]

    @classmethod
    def of(cls, entries: Sequence[Indexed]) -> Self:
        if len(entries) > MOST_POSTS:
            raise ValueError(f"a segment holds at most {MOST_POSTS:,} posts, got {len(entries):,}")
        posts = [entry.post for entry in entries]
        postings = np.concatenate([np.empty(0, np.int64), *(entry.keys for entry in entries)]) << NUMBER_BITS
        postings |= np.arange(len(posts)).repeat([len(entry.keys) for entry in entries])
        postings.sort()
        codes = list(chain.from_iterable(entry.codes for entry in entries))
        keys = dict(zip(codes, chain.from_iterable(post.tags for post in posts), strict=True))
        vocabulary = sorted(keys)
        names = [keys[code].encode(errors="replace") for code in vocabulary]
        return cls(
            ids=np.array([post.id for post in posts], np.int64),
            users=np.array([post.page.user for post in posts], np.int64),
            times=np.array([post.page.time for post in posts], np.float64),
            terms=np.array([entry.terms for entry in entries], np.int64),
            shown=np.array([post.shown for post in posts], np.int64),
            starts=np.cumsum([0, *(len(post.tags) for post in posts)]),
            tags=np.array(codes, np.int64),
            postings=postings,
            vocabulary=np.array(vocabulary, np.int64),
            name_starts=np.cumsum([0, *map(len, names)]),
            names=np.frombuffer(b"".join(names), np.uint8),
        )

    def __len__(self) -> int:
        return len(self.ids)


class Recalled(NamedTuple):
    """An entry is one post under one key.

    key, age, post, user, time, terms, size: (entries,). `age` counts the newer entries under that key.
    entry, tags: (assignments,), the tags that the reader may see.
    found, total: (keys,), how many posts were recalled, and about how many there are.
    """

    key: Integers
    age: Integers
    post: Integers
    user: Integers
    time: Floats
    terms: Integers
    size: Integers
    tags: Integers
    entry: Integers
    found: Integers
    total: Integers


@dataclass(frozen=True)
class Part:
    """The first `end` posts of a segment, less those that are struck out."""

    segment: Segment
    end: int
    struck: NDArray[np.bool_] | None = None

    @classmethod
    def whole(cls, segment: Segment) -> Self:
        return cls(segment, len(segment))

    def without(self, ids: Collection[int]) -> Self:
        struck = np.isin(self.segment.ids, list(ids))
        if not struck.any():
            return self
        return replace(self, struck=struck if self.struck is None else struck | self.struck)

    @cached_property
    def ids(self) -> Integers:
        """Those of its posts, sorted."""
        ids = self.segment.ids[: self.end]
        return np.sort(ids if self.struck is None else ids[~self.struck])

    def newest(self, keys: Integers, limits: Integers) -> tuple[Integers, Integers, Integers]:
        """For each key how many posts it has and how many are given; then their numbers, newest first."""
        first, postings = keys << NUMBER_BITS, self.segment.postings
        high = postings.searchsorted(first | self.end)
        total = high - postings.searchsorted(first)
        found = np.minimum(total, limits)
        numbers = postings[(high - 1).repeat(found) - places_in_runs(found)] & MOST_POSTS
        if self.struck is not None:
            struck = self.struck[numbers]
            lost = np.bincount(np.arange(len(keys)).repeat(found)[struck], minlength=len(keys))
            return total - lost, found - lost, numbers[~struck]
        return total, found, numbers


@dataclass(frozen=True)
class History:
    """What is known at one moment. Parts come newest first, and no post is in two."""

    parts: tuple[Part, ...]

    @classmethod
    def before(cls, segment: Segment, number: int) -> Self:
        return cls((Part(segment, number),))

    def with_older(self, part: Part) -> Self:
        return replace(self, parts=(*self.parts, part))

    def without(self, ids: Collection[int]) -> Self:
        return replace(self, parts=tuple(part.without(ids) for part in self.parts))

    def recall(self, reader: int, keys: Integers, limits: Integers) -> Recalled:
        """The newest posts under each key. Here alone it is decided which tags a reader may see."""
        found, total = np.zeros((2, len(keys)), np.int64)
        pieces = []
        for part in self.parts:
            segment = part.segment
            stored, given, numbers = part.newest(keys, limits - found)
            key = np.arange(len(keys)).repeat(given)
            age = places_in_runs(given) + found[key]
            user, start = segment.users[numbers], segment.starts[numbers]
            size = np.where(user == reader, segment.starts[numbers + 1] - start, segment.shown[numbers])
            tags = segment.tags[start.repeat(size) + places_in_runs(size)]
            times, terms = segment.times[numbers], segment.terms[numbers]
            pieces.append((key, age, segment.ids[numbers], user, times, terms, size, tags))
            found, total = found + given, total + stored
        if len(pieces) > 1:
            key, age, post, user, times, terms, size, tags = map(np.concatenate, zip(*pieces, strict=True))
        else:
            key, age, post, user, times, terms, size, tags = pieces[0]
        entry = np.arange(len(size)).repeat(size)
        return Recalled(key, age, post, user, times, terms, size, tags, entry, found, total)

    def count(self, keys: Integers) -> Integers:
        """How many posts each key has. Only among a key's newest are those struck out looked for."""
        total = np.zeros(len(keys), np.int64)
        for part in self.parts:
            total += part.newest(keys, np.full(len(keys), 0 if part.struck is None else _CHECKED))[0]
        return total

    def holds(self, ids: Integers) -> NDArray[np.bool_]:
        held = np.zeros(len(ids), bool)
        for part in self.parts:
            held |= part.ids.searchsorted(ids, "right") > part.ids.searchsorted(ids)
        return held

    def names(self, codes: Integers) -> list[str]:
        """The keys of these tags; an empty one where no segment holds the tag."""
        names = [""] * len(codes)
        for segment in (part.segment for part in self.parts if len(part.segment.vocabulary)):
            rows = segment.vocabulary.searchsorted(codes) % len(segment.vocabulary)
            places = (segment.vocabulary[rows] == codes).nonzero()[0]
            starts, stops = segment.name_starts[[rows[places], rows[places] + 1]].tolist()
            text = segment.names.data
            for place, start, stop in zip(places.tolist(), starts, stops, strict=True):
                names[place] = str(text[start:stop], "utf-8")
        return names


def places_in_runs(lengths: Integers) -> Integers:
    """0, 1, ..., length - 1 for each length in turn."""
    ends = lengths.cumsum()
    return np.arange(ends[-1] if len(ends) else 0) - (ends - lengths).repeat(lengths)  # type: ignore[no-any-return]
