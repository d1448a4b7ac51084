"""It stands above the apps, as it joins two that don't import each other: the readers and the recommender."""

import math
from pathlib import Path
from typing import Any

import orjson
from django.core.management import CommandError, CommandParser
from tqdm import tqdm

from folkweb.bookmarks.posts import Post
from folkweb.command import FolkwebCommand
from folkweb.exchange import formats
from recommender.core.monitor import DAY, Monitor
from recommender.core.policies import DEFAULT_POLICY, POLICIES


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


class Command(FolkwebCommand):
    help = "Play a posts file through the recommender in order, touching no stored data."

    def add_arguments(self, parser: CommandParser) -> None:
        policies = "; ".join(f"{name} {policy.summary}" for name, policy in POLICIES.items())
        add = parser.add_argument
        add("file", type=Path)
        add("--out", type=Path, required=True, help="gets one line of suggestions for each post")
        add("--method", choices=["default", "paper"], default="default")
        add("--policy", type=str.upper, choices=POLICIES, default=DEFAULT_POLICY, help=policies)
        add("--plot", type=Path, help="play all five policies, and draw their F1 over time in this SVG file")
        add(
            "--threshold",
            type=positive,
            default=100 * Monitor.threshold,
            help="the drop that counts, in points",
        )
        add("--window", type=positive, default=Monitor.window, help="how many posts F1 is the mean of")
        add("--interval", type=positive, default=math.inf, help="also rebuild after so many days of the file")
        add("--budget", type=positive, default=0, help="seconds of work a rebuild; default: the policy's")
        add(
            "--raw-weights",
            action="store_true",
            help="rank a cluster's tags by weight alone, as the paper does",
        )

    def prepare(self, **options: Any) -> None:
        """No database is needed."""

    def handle(self, *, file: Path, out: Path, policy: str, plot: Path | None, **options: Any) -> None:
        from recommender import charts, replaying

        posts = _read(file)
        corpus = replaying.corpus_of(posts)
        monitor = Monitor(options["threshold"] / 100, math.ceil(options["window"]), options["interval"] * DAY)
        recipe = {"paper": options["method"] == "paper", "by_use": not options["raw_weights"]}
        replays = {
            name: replaying.replay_under(name, corpus, monitor, budget=options["budget"], **recipe)
            for name in (POLICIES if plot else [policy])
        }
        # In step, so that the policies share the work on each post.
        answers = (each[list(replays).index(policy)] for each in zip(*replays.values(), strict=True))
        with out.open("wb") as lines:
            for tags in tqdm(
                replaying.spelled(posts, answers), total=len(posts), leave=False, delay=1, mininterval=1
            ):
                lines.write(orjson.dumps({"suggested": tags}, option=orjson.OPT_APPEND_NEWLINE))
        self.stdout.write("\n".join(replaying.summary(replays)))
        if plot:
            plot.write_text(charts.plot_of(replays), encoding="utf-8")


def _read(file: Path) -> list[Post]:
    """Every entry must be a post, or the lines of the output would not match those of the file."""
    posts = []
    try:
        with formats.read(file) as records:
            for place, post, problem in records:
                if post is None:
                    raise CommandError(f"{file}, {place}: {problem}.")
                posts.append(post)
    except formats.UnreadableFileError as error:
        raise CommandError(f"{file}: {error}.") from error
    return posts
