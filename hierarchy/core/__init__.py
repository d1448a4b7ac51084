"""The maths of the tree, usable without Django."""

from hierarchy.core.folksonomy import Folksonomy

__all__ = ["Folksonomy"]
