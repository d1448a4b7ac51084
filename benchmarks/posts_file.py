"""Generated posts as a posts file, with made-up names, hosts and titles that are skewed as real ones are."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from benchmarks.generate import generate_posts
from folkweb.bookmarks.posts import Post
from folkweb.exchange.formats import WRITERS

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_TITLE_WORDS = 6
_START, _SPAN = datetime(2003, 9, 1, tzinfo=UTC).timestamp(), 2 * 365 * 24 * 3600


def write_posts_file(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(WRITERS["jsonl"].write(_posts(count)))


def _word(number: int) -> str:
    """A distinct word of at least two syllables for each number."""
    number = number * 4_999 % 343_000 + number // 343_000 * 343_000 + len(_SYLLABLES)
    word = ""
    while number:
        number, syllable = divmod(number, len(_SYLLABLES))
        word += _SYLLABLES[syllable]
    return word


def _posts(count: int) -> Iterator[Post]:
    posts, random = generate_posts(count), np.random.default_rng(1)
    resources, vocabulary = int(posts.resources.max()) + 1, int(posts.tags.max()) + 1
    words = [_word(number) for number in range(vocabulary)]
    # A power of a uniform number follows Zipf's law; the commonest word is in about a quarter of all titles.
    titles = (vocabulary ** random.random((resources, _TITLE_WORDS))).astype(np.int32) - 1
    hosts = (vocabulary ** random.random(resources)).astype(np.int32) - 1
    for number, (user, resource) in enumerate(
        zip(posts.users.tolist(), posts.resources.tolist(), strict=True)
    ):
        tags = [words[tag] for tag in posts.tags[posts.starts[number] : posts.starts[number + 1]].tolist()]
        title = [words[word] for word in titles[resource].tolist()]
        yield Post(
            f"https://{words[hosts[resource]]}.example/{title[-1]}/{resource}",
            tags,
            f"user{user}",
            " ".join(title + tags[: number % 2]).capitalize(),
            time=datetime.fromtimestamp(int(_START + _SPAN * number / count), UTC),
            public=True,
        )
