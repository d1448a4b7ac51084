"""Moving bookmarks in and out."""
