"""Readers and writers of bookmark files. Nothing here needs Django."""

from folkweb.exchange.formats.reading import Reading, read
from folkweb.exchange.formats.records import Record, UnreadableFileError
from folkweb.exchange.formats.writing import WRITERS, Writer

__all__ = ["WRITERS", "Reading", "Record", "UnreadableFileError", "Writer", "read"]
