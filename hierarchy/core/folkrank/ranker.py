"""The public face of FolkRank: checks a request, and shares its preferences out in blocks."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from hierarchy.core.folkrank.accuracy import needs_float64, rank_block
from hierarchy.core.folkrank.graph import Graph, Seed
from hierarchy.core.folkrank.preference import Preference, share_out
from hierarchy.core.folkrank.results import Ranking
from hierarchy.core.folkrank.solver import Solver
from hierarchy.core.folksonomy import Folksonomy
from hierarchy.core.parallel import in_threads

# A block's row fills two cache lines: 32 preferences in float32, or 16 in float64.
ROW_BYTES = 128
# Up to this many preferences are quicker one by one than in a block.
FEW = 4
# With fewer assignments than this, float32 saves too little to be worth compiling.
LARGE = 500_000
# Threads are held back so that their blocks together stay within this many bytes.
WORKSPACE = 3 * 2**30
# Beyond these, the system is too near singular for float64, or float32, to keep the promise.
MAX_DAMPING = 0.9999
MAX_DAMPING_FLOAT32 = 0.99


class FolkRank:
    """Ranks the users, tags and resources of one folksonomy (Grahl, Hotho and Stumme, section 2.3).

    The graph is built on first use and kept, so keep the object to rank again. Threads may share it.
    """

    def __init__(self, folksonomy: Folksonomy, *, damping: float = 0.85) -> None:
        if not isinstance(damping, int | float | np.floating) or not 0 < damping <= MAX_DAMPING:
            raise ValueError(f"damping must be above 0 and at most {MAX_DAMPING}, got {damping!r}")
        self._folksonomy: Folksonomy = folksonomy
        self._damping: float = float(damping)

    def rank(
        self,
        preferences: Iterable[Preference | Iterable[int]],
        *,
        top: int = 50,
        by_use: bool = False,
        tagged_only: bool = False,
        progress: Callable[[int, int], object] | None = None,
    ) -> list[Ranking]:
        """One ranking for each preference, which is a list of tag ids or a `Preference`.

        Every score is within 0.1% of its list's top score of the exact value, and no entry that is better
        by more than that is missing; otherwise this raises `NotConvergedError`.

        by_use: share a preference by its members' numbers of assignments, instead of equally.
        tagged_only: list only the users and resources that have one of the preferred tags.
        progress: called with the preferences done and their total, in the caller's thread.
        """
        if not isinstance(top, int | np.integer) or top < 1:
            raise ValueError(f"top must be a positive integer, got {top!r}")
        if progress is not None and not callable(progress):
            raise ValueError(f"progress must be callable, got {progress!r}")
        use = self._graph.use if by_use else None
        shares = [share_out(self._folksonomy, preference, use) for preference in preferences]
        seeds = [self._graph.seed(one) for one in shares]
        if tagged_only and not all((seed.places >= self._graph.first_tag).any() for seed in seeds):
            raise ValueError("tagged_only needs at least one tag in every preference")

        rankings: dict[int, Ranking] = {}
        try_float32 = len(self._folksonomy.tags) >= LARGE and self._damping <= MAX_DAMPING_FLOAT32
        for dtype in (np.float32, np.float64) if try_float32 else (np.float64,):
            waiting = {number: seed for number, seed in enumerate(seeds) if number not in rankings}
            for block in self._blocks(waiting, dtype, int(top), tagged_only):
                for number, ranking in block:
                    if dtype is np.float64 or not needs_float64(self._graph, ranking, self._damping):
                        rankings[number] = ranking
                if progress:
                    progress(len(rankings), len(seeds))
        return [rankings[number] for number in range(len(seeds))]

    @cached_property
    def _graph(self) -> Graph:
        return Graph(self._folksonomy)

    def _blocks(
        self, seeds: dict[int, Seed], dtype: DTypeLike, top: int, tagged_only: bool
    ) -> Iterator[list[tuple[int, Ranking]]]:
        """Rank the numbered seeds, a block to a thread."""
        if not seeds:
            return
        graph, numbers, size = self._graph, list(seeds), np.dtype(dtype).itemsize
        width = 1 if len(seeds) <= FEW else ROW_BYTES // size
        # Each thread keeps its solver, as touching fresh memory costs more than a step does.
        own = threading.local()

        def work(first: int) -> list[tuple[int, Ranking]]:
            if not hasattr(own, "solver"):
                own.solver = Solver(graph, self._damping, width, dtype)
            chosen = numbers[first : first + width]
            rankings = rank_block(own.solver, [seeds[number] for number in chosen], top, tagged_only)
            return list(zip(chosen, rankings, strict=True))

        bytes_a_thread = Solver.BLOCKS * len(graph.degrees) * width * size
        yield from in_threads(work, range(0, len(seeds), width), most=WORKSPACE // bytes_a_thread)
