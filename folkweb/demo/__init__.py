"""The sample community of `serve --demo`."""
