"""Generated streams of posts whose titles give their tags away, more or less."""

import random
from datetime import timedelta

from folkweb.bookmarks.posts import Post
from recommender import replaying
from recommender.core.monitor import Monitor
from tests.factories import EPOCH


def stream(size, *, shift_at=None, seed=0, start=0, public=True):
    """Each post has three of its subject's five tags, one of them in its title. A shift renames all tags."""
    chance = random.Random(seed)
    for number in range(start, start + size):
        era = "new" if shift_at is not None and number >= shift_at else "old"
        subject = chance.randrange(8)
        tags = [f"{era}{subject}x{tag}" for tag in chance.sample(range(5), chance.choice([2, 3, 3]))]
        yield Post(
            f"https://site{chance.randrange(20)}.example/{number}",
            tags,
            user=f"person{chance.randrange(3)}",
            title=f"{tags[0]} word{chance.randrange(50)}",
            time=EPOCH + timedelta(hours=number),
            public=public,
        )


def played(posts, policy="ORC2", window=1000, **options):
    """The replay, and what it suggested."""
    replay = replaying.replay_under(policy, replaying.corpus_of(posts), Monitor(window=window), **options)
    return replay, list(replay)
