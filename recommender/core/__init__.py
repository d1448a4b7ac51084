"""The maths of suggestions, usable without Django."""
