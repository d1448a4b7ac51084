"""The folksonomy's graph, laid out for the solver.

Users and tags are the solver's unknowns, and share one numbering of "places": users first, and each kind
by falling degree, so that the busiest rows of a block stay in the cache together. Resources are ordered
the same way, which also puts rows of one length side by side, where their loops are predictable.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hierarchy.core.folkrank.preference import Shares
from hierarchy.core.folkrank.results import Vector
from hierarchy.core.folksonomy import Folksonomy, Ids, Rows
from hierarchy.core.parallel import in_threads, kernel

Indices = NDArray[np.uint32]

# No float32 total takes more than this many terms before it is banked and begun again.
RUN = 4096
# How many entries ahead a kernel asks for the rows that it will need.
AHEAD = 160


class Edges(NamedTuple):
    """A sparse matrix by rows: row i has weights[starts[i] : starts[i + 1]] in those `places`.

    starts: (rows + 1,). places, weights: (entries + AHEAD,), padded so that looking ahead is safe.
    """

    starts: Indices
    places: Indices
    weights: NDArray[np.float32]

    def spread(self, rows: Indices, amounts: Vector) -> tuple[Indices, Vector]:
        """The places of these rows, with repeats, and their weights times their row's amount."""
        counts = self.starts[rows + 1].astype(np.intp) - self.starts[rows]
        entries = np.arange(counts.sum()) + np.repeat(self.starts[rows + 1] - counts.cumsum(), counts)
        return self.places[entries], self.weights[entries] * np.repeat(amounts, counts)


class Seed(NamedTuple):
    """A preference in the solver's order: its shares on places, and on positions of resources."""

    places: Indices
    place_shares: Vector
    resources: Indices
    resource_shares: Vector


class Kind(NamedTuple):
    """Users, tags or resources in the solver's order.

    ids: (size,) the caller's id of each of the folksonomy's rows.
    rows: (size,) the folksonomy's row at each position. positions: (size,) its inverse.
    degrees: (size,) by position, so falling.
    """

    ids: Ids
    rows: Rows
    positions: Indices
    degrees: Vector


class Graph:
    """The weighted graph of users, tags and resources.

    degrees: (places,). volume: the sum of all degrees. hubs: the places of degree above RUN.
    spans: the first and end place of the users, and of the tags.
    own_edges: from the position of each user, and of each tag, to its own place, weighing its degree.
    reach: for users, tags and resources, the most that an error of norm 1 in D can change one's score.
    tag_edges: from each place to its users, so empty for the users themselves.
    resource_edges: from each resource's position to its users and tags.
    """

    def __init__(self, folksonomy: Folksonomy) -> None:
        (self.users, users), (self.tags, tags), (self.resources, resources) = in_threads(
            lambda job: _by_degree(*job),
            [
                (folksonomy.user_ids, folksonomy.users),
                (folksonomy.tag_ids, folksonomy.tags),
                (folksonomy.resource_ids, folksonomy.resources),
            ],
        )
        self.first_tag = len(self.users.rows)
        tags += self.first_tag
        self.degrees = np.concatenate([self.users.degrees, self.tags.degrees])
        self.volume = 6.0 * len(users)
        self.hubs = np.flatnonzero(self.degrees > RUN).astype(np.uint32)
        users_a_place = np.concatenate([np.zeros(self.first_tag), self.tags.degrees / 2])
        self.resource_edges, self.tag_edges = in_threads(
            lambda job: _edges(*job, size=len(self.degrees)),
            [(resources, [users, tags], self.resources.degrees), (tags, [users], users_a_place)],
        )
        self.spans = (0, self.first_tag), (self.first_tag, len(self.degrees))
        self.own_edges = [_own_edges(self.degrees, *span) for span in self.spans]
        squares = (
            self.users.degrees.max(initial=0),
            self.tags.degrees.max(initial=0),
            _longest_row(self.resource_edges, self.resources.degrees, self.degrees),
        )
        self.reach = np.sqrt(squares)

    @cached_property
    def use(self) -> Vector:
        """(nodes,) the degrees in the folksonomy's order."""
        return np.concatenate(
            [kind.degrees[kind.positions] for kind in (self.users, self.tags, self.resources)]
        )

    def seed(self, shares: Shares) -> Seed:
        """Move a preference from the folksonomy's order to the solver's."""
        first_resource = len(self.degrees)
        tags_at, resources_at = shares.nodes.searchsorted([self.first_tag, first_resource])
        users, tags, resources = np.split(shares.nodes, [tags_at, resources_at])
        places = self.users.positions[users], self.tags.positions[tags - self.first_tag] + self.first_tag
        return Seed(
            np.concatenate(places),
            shares.values[:resources_at],
            self.resources.positions[resources - first_resource],
            shares.values[resources_at:],
        )


def _by_degree(ids: Ids, column: Rows) -> tuple[Kind, Indices]:
    """Order one kind of node, and give the position of each assignment's node."""
    uses = np.zeros(len(ids), np.int32)
    np.add.at(uses, column, np.int32(1))
    # A stable argsort, through NumPy's much faster plain sort: the row rides in the low half of the key.
    rows = np.sort(-uses.astype(np.int64) << 32 | np.arange(len(ids))).astype(np.int32)
    positions = np.empty(len(rows), np.uint32)
    positions[rows] = np.arange(len(rows))
    return Kind(ids, rows, positions, 2 * uses[rows].astype(np.float64)), positions[column]


def _edges(rows: Indices, ends: list[Indices], counts: Vector, *, size: int) -> Edges:
    """Count the assignments that join each row to each place below `size`.

    rows and each of ends: (assignments,). counts: (rows,) how many ends each row has in all.
    """
    starts = np.zeros(len(counts) + 1, np.uint32)
    starts[1:] = np.cumsum(counts)
    places = np.zeros(int(starts[-1]) + AHEAD, np.uint32)
    free = starts.copy()
    for end in ends:
        _group(rows, end, free, places)
    weights = np.zeros(len(places), np.float32)
    _merge(starts, places, weights, np.zeros(size, np.uint32))
    entries = int(starts[-1]) + AHEAD
    return Edges(starts, places[:entries], weights[:entries])


def _own_edges(degrees: Vector, first: int, end: int) -> Edges:
    """One entry a row: the places from first to end, each with its degree."""
    places, weights = np.arange(first, end, dtype=np.uint32), degrees[first:end].astype(np.float32)
    return Edges(
        np.arange(end - first + 1, dtype=np.uint32), np.pad(places, (0, AHEAD)), np.pad(weights, (0, AHEAD))
    )


@kernel
def _longest_row(edges: Edges, row_degrees: Vector, degrees: Vector) -> float:
    """The largest sum of weight² / degree along a row. No row's exceeds half of its own degree."""
    longest = 0.0
    for row in range(len(row_degrees)):
        if row_degrees[row] / 2 <= longest:
            break
        total = 0.0
        for entry in range(edges.starts[row], edges.starts[row + 1]):
            total += edges.weights[entry] * edges.weights[entry] / degrees[edges.places[entry]]
        longest = max(longest, total)
    return longest


@kernel
def _group(rows: Indices, ends: Indices, free: Indices, places: Indices) -> None:
    """A counting sort: put each end in the next free slot of its row."""
    for assignment in range(len(rows)):
        row = rows[assignment]
        places[free[row]] = ends[assignment]
        free[row] += 1


@kernel
def _merge(starts: Indices, places: Indices, weights: NDArray[np.float32], counts: Indices) -> None:
    """Turn the repeats of a place in a row into its weight, in place. counts: (places,) zeros."""
    kept = 0
    for row in range(len(starts) - 1):
        first = kept
        for entry in range(starts[row], starts[row + 1]):
            place = places[entry]
            places[kept] = place
            kept += counts[place] == 0
            counts[place] += 1
        for entry in range(first, kept):
            weights[entry] = counts[places[entry]]
            counts[places[entry]] = 0
        starts[row] = first
    starts[-1] = kept
