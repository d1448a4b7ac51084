"""When a ranking is right: the stopping rule, and the choice between float32 and float64."""

from collections.abc import Sequence

import numpy as np

from hierarchy.core.folkrank.graph import Graph, Seed
from hierarchy.core.folkrank.pick import pick
from hierarchy.core.folkrank.results import Ranking, Vector
from hierarchy.core.folkrank.solver import Solver

# The promise is 0.1% of a list's top score. Two errors can add up to swap a pair of entries, so each gets
# half of that: this much for stopping early, and the rest for rounding.
TOLERANCE = 4e-4
# Scores are differences of numbers up to 1, so float64 cannot tell a smaller one from zero.
NEGLIGIBLE = 1e-13
# A score is a difference from the global ranking. Float32 is trusted while a list's top score, times
# 1 - damping, is at least this part of the largest global share of its kind.
LEAST_CONTRAST = 3e-3


def rank_block(solver: Solver, seeds: Sequence[Seed], top: int, tagged_only: bool) -> list[Ranking]:
    """Rank a seed in each lane, until its error bound is within the tolerance of all three lists.

    The top scores of users and tags come free with each step, and say when it is worth picking the lists.
    The lists then have the last word, and send a lane back to work if they need more.
    """
    solver.start(seeds)
    reach = solver.graph.reach[:, np.newaxis]
    needed = np.full_like(solver.error, np.inf)
    while True:
        while (moving := ~(solver.error <= np.minimum(needed, _allowed(solver.peaks, reach[:2])))).any():
            solver.step(moving)
        rankings = pick(solver.graph, seeds, solver.y, solver.damping, top, tagged_only)
        allowed = _allowed(np.transpose([_tops(ranking) for ranking in rankings]), reach)
        short = np.flatnonzero(solver.error[: len(seeds)] > allowed)
        if not len(short):
            return rankings
        needed[short] = allowed[short]


def needs_float64(graph: Graph, ranking: Ranking, damping: float) -> bool:
    """Whether a top score is so near zero that float32 may have lost it to cancellation."""
    shares = np.array([kind.degrees[0] for kind in (graph.users, graph.tags, graph.resources)]) / graph.volume
    return bool((np.abs(_tops(ranking)) * (1 - damping) < LEAST_CONTRAST * shares).any())


def _tops(ranking: Ranking) -> list[float]:
    return [ranked.scores[0] for ranked in ranking]


def _allowed(tops: Vector, reach: Vector) -> Vector:
    """(lanes,) the largest error of the solver that keeps lists with these tops (kinds, lanes) right."""
    allowed: Vector = (TOLERANCE * np.maximum(np.abs(tops), NEGLIGIBLE) / reach).min(axis=0)
    return allowed
