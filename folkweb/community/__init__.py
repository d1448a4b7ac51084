"""Everybody's public bookmarks: by search, person, tag, link and leaf."""
