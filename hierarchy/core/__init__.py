"""The maths of the tree, usable without Django.

Names are loaded on first use, so that a web process can import `spelling` or `Tree` without numba and
scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Descriptor",
    "FolkRank",
    "Folksonomy",
    "Leaf",
    "NotConvergedError",
    "Preference",
    "Ranking",
    "Topic",
    "Tree",
    "build_tree",
]

if TYPE_CHECKING:
    from hierarchy.core.folkrank import FolkRank, NotConvergedError, Preference, Ranking
    from hierarchy.core.folksonomy import Folksonomy
    from hierarchy.core.levels import Descriptor, Leaf, Topic, Tree
    from hierarchy.core.tree import build_tree
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        # Lightest first, so that no more is loaded than the name needs.
        modules = (import_module(f"{__name__}.{at}") for at in ("levels", "folksonomy", "folkrank", "tree"))
        return next(getattr(module, name) for module in modules if hasattr(module, name))
