"""Preconditioned conjugate gradients on a block of preferences, with a bound on the error.

With A the graph, D its degrees, a the damping and p a preference, the scores are D y / volume, where

    (D - a A) y = (1 - a) (volume p - degrees).

Resources have no edges among themselves, so they are eliminated. That leaves, on users and tags,
S = D - L - Lᵀ - C: L is a times the edges from tags to users, and C the two-step paths through resources.
S is preconditioned by symmetric Gauss-Seidel, which Eisenstat's trick makes free: the iteration runs on

    G = (D - L)⁻¹ S (D - Lᵀ)⁻¹ D,  where  G v = t + (D - L)⁻¹ (D (v - t) - C t)  for  t = (D - Lᵀ)⁻¹ D v.

G is symmetric in the inner product of D; r is its residual, v the search direction and q = G v.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike, NDArray

from hierarchy.core.folkrank import passes
from hierarchy.core.folkrank.graph import Graph, Indices, Seed
from hierarchy.core.folkrank.lanes import Block, new_block
from hierarchy.core.folkrank.results import NotConvergedError, Vector


def spectrum(damping: float) -> tuple[float, float]:
    """Lower bounds on the eigenvalues of D⁻¹ S and of G, in any folksonomy. Those of G are at most 1.

    Half of each node's degree goes to each other kind, so every block of the scaled graph has norm 1/2.
    """
    of_system = (1 - damping) * (1 + damping / 2)
    excess = damping**2 * (3 + math.sqrt(5)) / 8
    return of_system, of_system / (of_system + excess)


def step_limit(damping: float) -> int:
    """Enough steps, by the Chebyshev bound, to shrink an error by 1e-40: any more means a breakdown."""
    return math.ceil(math.log(2e40) / 2 / math.sqrt(spectrum(damping)[1]))


class Solver:
    """The iteration for up to `width` preferences, one in each lane.

    y: (places, width), the solution so far.
    peaks: (2, width), the best score so far of any user and of any tag.
    """

    BLOCKS = 5

    def __init__(self, graph: Graph, damping: float, width: int, dtype: DTypeLike) -> None:
        self.graph, self.damping, self._width = graph, damping, (0,) * width
        self.y, self._r, self._v, self._t, self._q = (
            new_block(len(graph.degrees), width, dtype) for _ in range(self.BLOCKS)
        )
        self._bank = new_block(len(graph.hubs), width, dtype)

    def start(self, seeds: Sequence[Seed]) -> None:
        """Begin at the global ranking, y = 0, where r = (D - L)⁻¹ b for the right side b of S y = b."""
        graph, damping, r = self.graph, self.damping, self._r
        level = -spectrum(damping)[0] * self._per_lane(np.arange(len(self._width)) < len(seeds))
        r[: graph.first_tag] = level * (1 + damping / 2)
        r[graph.first_tag :] = level
        for lane, seed in enumerate(seeds):
            from_resources = graph.resource_edges.spread(
                seed.resources, damping * seed.resource_shares / graph.resources.degrees[seed.resources]
            )
            places, amounts = _add_up((seed.places, seed.place_shares), from_resources)
            from_tags = graph.tag_edges.spread(places, damping * amounts / graph.degrees[places])
            places, amounts = _add_up((places, amounts), from_tags)
            r[places, lane] += (1 - damping) * graph.volume * amounts / graph.degrees[places]
        self.y.fill(0)
        self._keep, self._steps = self._per_lane(0.0), 0
        self._norm, self.peaks = self._advance(self._per_lane(0.0))

    @property
    def error(self) -> Vector:
        """(width,) bounds on the error of y / volume, in the norm of D."""
        squares = self._norm[0].astype(np.float64) / math.prod(spectrum(self.damping))
        return np.asarray(np.sqrt(squares) / self.graph.volume)

    def step(self, moving: NDArray[np.bool_]) -> None:
        """Take one step in the moving lanes (width,). The others can resume later where they paused."""
        graph, damping, width = self.graph, self.damping, self._width
        r, v, t, q, bank = self._r, self._v, self._t, self._q, self._bank
        self._steps += 1
        if self._steps > step_limit(damping) or not np.isfinite(self._norm).all():
            raise NotConvergedError(f"FolkRank did not converge in {self._steps - 1} steps")

        renew = self._per_lane(moving)
        passes.aim(
            graph.tag_edges, graph.degrees, damping, renew, np.where(moving, self._keep, 1), r, v, t, q, width
        )
        passes.cross_resources(
            graph.resource_edges, graph.resources.degrees, damping, t, q, graph.hubs, bank, width
        )
        curvature = self._per_lane(0.0)
        users, tags = graph.spans
        for span, hubs in (tags, graph.hubs[graph.hubs < graph.first_tag]), (users, graph.hubs[:0]):
            passes.sweep_back(
                graph.tag_edges, graph.degrees, damping, *span, v, t, q, hubs, bank, curvature, width
            )

        before = self._norm
        self._norm, self.peaks = self._advance(
            np.divide(before, curvature, out=self._per_lane(0.0), where=moving)
        )
        np.divide(self._norm, before, out=self._keep, where=moving)

    def _advance(self, step: Block) -> tuple[Block, Vector]:
        """Move each lane by its step (1, width), and give the new rᵀ D r and peaks."""
        norm, peaks = self._per_lane(0.0), [self._per_lane(-np.inf), self._per_lane(-np.inf)]
        for span, peak in zip(self.graph.spans, peaks, strict=True):
            passes.advance(
                self.graph.degrees, *span, step, self.y, self._r, self._t, self._q, norm, peak, self._width
            )
        return norm, np.concatenate(peaks, dtype=np.float64) / self.graph.volume

    def _per_lane(self, value: float | NDArray[np.bool_]) -> Block:
        return np.full((1, len(self._width)), value, self.y.dtype)


def _add_up(*parts: tuple[Indices, Vector]) -> tuple[Indices, Vector]:
    """Add positive sparse vectors, each given as places and amounts."""
    places, amounts = (np.concatenate(column) for column in zip(*parts, strict=True))
    sums = np.bincount(places, amounts).astype(np.float64)
    distinct = np.flatnonzero(sums > 0).astype(np.uint32)
    return distinct, sums[distinct]
