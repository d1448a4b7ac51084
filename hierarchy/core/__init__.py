"""The maths of the tree, usable without Django."""

from hierarchy.core.folkrank import FolkRank, NotConvergedError, Preference, Ranking
from hierarchy.core.folksonomy import Folksonomy
from hierarchy.core.tree import Tree, build_tree

__all__ = ["FolkRank", "Folksonomy", "NotConvergedError", "Preference", "Ranking", "Tree", "build_tree"]
