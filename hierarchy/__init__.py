"""The tree of topics: how it is built, stored and shown."""
