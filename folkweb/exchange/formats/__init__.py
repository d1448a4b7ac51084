"""Readers and writers of bookmark files. Nothing here needs Django."""

from folkweb.exchange.formats.reading import Reading, read
from folkweb.exchange.formats.records import Record, UnreadableFileError

__all__ = ["Reading", "Record", "UnreadableFileError", "read"]
