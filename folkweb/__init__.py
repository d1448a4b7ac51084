"""Folkweb, a social bookmarking site that organises itself."""

__version__ = "0.1.0"
