"""Time FolkRank against the SciPy baseline, and check its lists against converged float64 scores."""

import argparse
import gzip
import json
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from benchmarks.generate import LEAF_TAGS, PAPER_POSTS, SHAPES, generate_posts
from hierarchy.core.folkrank import FolkRank
from hierarchy.core.folkrank.plain import deviation, plain_scores, random_walk
from hierarchy.core.folkrank.preference import share_out
from hierarchy.core.folksonomy import Folksonomy, Rows
from hierarchy.core.parallel import cores, in_threads

Result = TypeVar("Result")

TOP = 50
PROMISE = 1e-3


def timed(label: str, work: Callable[[], Result]) -> tuple[Result, float]:
    """Do the work and print its times. Gives its result and the seconds on the clock."""
    clock, cpu = time.perf_counter(), time.process_time()
    result = work()
    seconds = time.perf_counter() - clock
    print(f"{label}: {seconds:.2f} s ({time.process_time() - cpu:.2f} CPU s)", flush=True)
    return result, seconds


def peak_gigabytes() -> float:
    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    )


def load(options: argparse.Namespace) -> tuple[tuple[Rows, Rows, Rows], list[list[int]]]:
    """The assignments and leaves. A file's leaves are its most used tags, dealt out in turn."""
    if not options.file:
        posts = generate_posts(options.posts, shape=SHAPES[options.shape])
        return posts.assignments(), posts.leaves()
    with (gzip.open if options.file.suffix == ".gz" else open)(options.file, "rb") as lines:
        data = Folksonomy.from_posts((p.get("user", ""), p["url"], p["tags"]) for p in map(json.loads, lines))
    count = min(SHAPES["paper"].topics, len(data.tag_ids))
    tags = np.argsort(-np.bincount(data.tags), kind="stable")[: count * LEAF_TAGS]
    return (data.users, data.tags, data.resources), [tags[leaf::count].tolist() for leaf in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=PAPER_POSTS, help="how many posts to generate")
    parser.add_argument("--shape", choices=SHAPES, default="paper", help="the kind of site to generate")
    parser.add_argument("--file", type=Path, help="a posts file to use instead")
    parser.add_argument("--sample", type=int, default=10, help="leaves to time in SciPy and to check")
    options = parser.parse_args()
    arrays, leaves = load(options)

    warm_up = Folksonomy.from_arrays(*(array[:1_000_000] for array in arrays))
    timed(
        "Compiling or loading kernels, not counted",
        lambda: [FolkRank(warm_up).rank([warm_up.tag_ids[:1]] * count) for count in (1, len(leaves))],
    )
    rankings, fast = timed(
        f"FolkRank from arrays to the top {TOP} of {len(leaves)} leaves, on {cores()} cores",
        lambda: FolkRank(Folksonomy.from_arrays(*arrays)).rank(leaves, top=TOP),
    )
    data = Folksonomy.from_arrays(*arrays)
    ranker = FolkRank(data)
    timed(
        "As the site ranks them, graph included",
        lambda: ranker.rank(leaves, top=TOP, by_use=True, tagged_only=True),
    )
    timed("One more preference", lambda: ranker.rank(leaves[:1], top=TOP))
    print(f"Peak memory so far, with the input: {peak_gigabytes():.2f} GB")

    (walk, overall), _ = timed("Baseline's matrix, not counted", lambda: random_walk(data))
    print(
        f"{'Real' if options.file else 'Generated'} data: {len(data.user_ids):,} users, "
        f"{len(data.tag_ids):,} tags, {len(data.resource_ids):,} resources, "
        f"{len(data.tags):,} assignments, {walk.nnz:,} matrix entries"
    )
    sample = np.unique(np.linspace(0, len(leaves) - 1, options.sample, dtype=int)).tolist()
    shares = {leaf: share_out(data, leaves[leaf], None) for leaf in sample}
    _, slow = timed(
        f"Baseline for {len(sample)} leaves",
        lambda: [plain_scores(walk, overall, one, tolerance=1e-4).max() for one in shares.values()],
    )
    slow *= len(leaves) / len(sample)
    print(f"Baseline for all {len(leaves)}: {slow:.1f} s. FolkRank is {slow / fast:.1f} times as fast.")

    def check(leaf: int) -> float:
        return deviation(data, rankings[leaf], plain_scores(walk, overall, shares[leaf], tolerance=1e-10))

    worst = max(in_threads(check, sample))
    print(
        f"Worst error in {len(sample)} leaves: {worst:.1e} of a list's top score; {PROMISE:.0e} is allowed."
    )
    print(f"Peak memory, with the baseline: {peak_gigabytes():.2f} GB")
    if not worst <= PROMISE:
        sys.exit("The rankings are wrong.")


if __name__ == "__main__":
    main()
