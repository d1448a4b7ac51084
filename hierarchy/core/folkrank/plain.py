"""FolkRank as the paper states it, in float64 SciPy: the readable twin of the fast solver."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from hierarchy.core.folkrank.preference import Shares
from hierarchy.core.folkrank.results import NotConvergedError, Ranking, Vector
from hierarchy.core.folksonomy import Folksonomy


def random_walk(folksonomy: Folksonomy) -> tuple[csr_array, Vector]:
    """The walk (nodes, nodes), whose columns sum to 1, and the global ranking (nodes,).

    Nodes are the users, then tags, then resources. An edge weighs the assignments that hold both its ends.
    """
    users = folksonomy.users
    tags = folksonomy.tags + len(folksonomy.user_ids)
    resources = folksonomy.resources + len(folksonomy.user_ids) + len(folksonomy.tag_ids)
    size = int(resources.max()) + 1
    ends = np.concatenate([users, users, tags]), np.concatenate([tags, resources, resources])
    upper = coo_array((np.ones(len(ends[0])), ends), shape=(size, size)).tocsr()
    walk = csr_array(upper + upper.T)
    degrees = walk.sum(axis=0)
    walk.data /= degrees[walk.indices]
    return walk, degrees / degrees.sum()


def plain_scores(
    walk: csr_array, overall: Vector, shares: Shares, *, damping: float = 0.85, tolerance: float = 1e-12
) -> Vector:
    """Every node's score (nodes,): spread weight until a step moves less than the tolerance in L1.

    Grahl, Hotho and Stumme, section 2.3. `walk` and `overall` are those of `random_walk`.
    """
    weights = overall
    for _ in range(100_000):
        previous, weights = weights, damping * (walk @ weights)
        weights[shares.nodes] += (1 - damping) * shares.values
        if np.abs(weights - previous).sum() < tolerance:
            return np.asarray(weights - overall)
    raise NotConvergedError(f"FolkRank did not settle to {tolerance} at damping {damping}")


def deviation(folksonomy: Folksonomy, ranking: Ranking, exact: Vector) -> float:
    """The worst error of a listed score, or lead of a missing entry, as a part of its list's top score.

    exact: (nodes,) converged scores, with -inf for the nodes that may not be listed.
    """
    kinds = folksonomy.user_ids, folksonomy.tag_ids, folksonomy.resource_ids
    parts = np.split(exact, np.cumsum([len(ids) for ids in kinds[:2]]))
    worst = []
    for ids, scores, ranked in zip(kinds, parts, ranking, strict=True):
        rows = ids.searchsorted(ranked.ids)
        lead = np.delete(scores, rows).max(initial=-np.inf) - scores[rows].min()
        worst.append(max(np.abs(ranked.scores - scores[rows]).max(), lead) / max(abs(scores.max()), 1e-9))
    return float(np.max(worst))
