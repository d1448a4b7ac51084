"""Preferences: from the caller's ids to shares on rows of the folksonomy."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hierarchy.core.folkrank.results import Vector
from hierarchy.core.folksonomy import Folksonomy, Ids


@dataclass(frozen=True, kw_only=True)
class Preference:
    """The ids to rank around, in any mix. An id given twice counts once."""

    tags: Iterable[int] = ()
    users: Iterable[int] = ()
    resources: Iterable[int] = ()


class Shares(NamedTuple):
    """A preference over the nodes, which are the rows of the users, then tags, then resources.

    nodes: (preferred,) ascending. values: (preferred,), summing to 1.
    """

    nodes: NDArray[np.intp]
    values: Vector


def share_out(folksonomy: Folksonomy, preference: Preference | Iterable[int], use: Vector | None) -> Shares:
    """Share a preference in proportion to use: (nodes,), or equally without it."""
    if not isinstance(preference, Preference):
        preference = Preference(tags=preference)
    users, tags = len(folksonomy.user_ids), len(folksonomy.tag_ids)
    nodes = np.concatenate(
        [
            _find(preference.users, folksonomy.user_ids, "user"),
            _find(preference.tags, folksonomy.tag_ids, "tag") + users,
            _find(preference.resources, folksonomy.resource_ids, "resource") + users + tags,
        ]
    )
    if not len(nodes):
        raise ValueError("a preference needs at least one tag, user or resource")
    values = np.ones(len(nodes)) if use is None else use[nodes]
    return Shares(nodes, values / values.sum())


def _find(wanted: Iterable[int], known: Ids, kind: str) -> NDArray[np.intp]:
    """The distinct rows of the wanted ids, ascending."""
    if not isinstance(wanted, Iterable):
        raise ValueError(f"expected a list of {kind} ids, got {wanted!r}")
    rows = set()
    for one in wanted:
        if not isinstance(one, int | np.integer) or isinstance(one, bool):
            raise ValueError(f"{kind} ids must be integers, got {one!r}")
        if not (len(known) and known[0] <= one <= known[-1]) or known[row := known.searchsorted(one)] != one:
            raise ValueError(f"unknown {kind} id {one}")
        rows.add(row)
    return np.array(sorted(rows), dtype=np.intp)
