"""The public face of FolkRank: checks the request, and maps ids to rows and back."""

from collections.abc import Callable, Iterable

import numpy as np

from hierarchy.core.folkrank.plain import plain_scores, random_walk
from hierarchy.core.folkrank.preference import Preference, share_out
from hierarchy.core.folkrank.results import Ranked, Ranking
from hierarchy.core.folksonomy import Folksonomy


class FolkRank:
    """Ranks the users, tags and resources of one folksonomy."""

    def __init__(self, folksonomy: Folksonomy, *, damping: float = 0.85) -> None:
        if not 0 < damping < 1:
            raise ValueError(f"damping must be above 0 and below 1, got {damping!r}")
        self.folksonomy = folksonomy
        self.damping = damping

    def rank(
        self,
        preferences: Iterable[Preference | Iterable[int]],
        *,
        top: int = 50,
        by_use: bool = False,
        tagged_only: bool = False,
        progress: Callable[[int, int], object] | None = None,
    ) -> list[Ranking]:
        """One ranking for each preference, which is a list of tag ids or a `Preference`."""
        if top < 1:
            raise ValueError(f"top must be a positive integer, got {top!r}")
        data, wanted = self.folksonomy, list(preferences)
        if not wanted:
            return []
        walk, overall = random_walk(data)
        starts = np.cumsum([len(data.user_ids), len(data.tag_ids)])
        rankings = []
        for shares in [share_out(data, one, overall if by_use else None) for one in wanted]:
            scores = np.split(plain_scores(walk, overall, shares, damping=self.damping), starts)
            listed = np.isin(data.tags + starts[0], shares.nodes) if tagged_only else slice(None)
            allowed = (
                np.unique(data.users[listed]),
                np.arange(len(data.tag_ids)),
                np.unique(data.resources[listed]),
            )
            lists = []
            for ids, values, rows in zip(
                (data.user_ids, data.tag_ids, data.resource_ids), scores, allowed, strict=True
            ):
                best = rows[np.argsort(-values[rows], kind="stable")[:top]]
                lists.append(Ranked(ids[best], values[best]))
            rankings.append(Ranking(*lists))
            if progress:
                progress(len(rankings), len(wanted))
        return rankings
