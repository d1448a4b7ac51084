"""FolkRank: the users, tags and resources that belong most to a preference."""

from hierarchy.core.folkrank.preference import Preference
from hierarchy.core.folkrank.ranker import FolkRank
from hierarchy.core.folkrank.results import NotConvergedError, Ranked, Ranking

__all__ = ["FolkRank", "NotConvergedError", "Preference", "Ranked", "Ranking"]
