"""The search language: words, "phrases", #tag, #"two words", site:, @person, !state, and - before any."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from django.core.exceptions import ValidationError

MAX_LENGTH = 2000
MAX_CLAUSES = 30

_CLAUSE = re.compile(r'(-?)(#|@|!|site:|)(?:"((?:[^"\\]|\\.?)*)"?|(\S+))', re.IGNORECASE)


class Kind(StrEnum):
    TEXT = ""
    TAG = "#"
    PERSON = "@"
    STATE = "!"
    SITE = "site:"


class Clause(NamedTuple):
    kind: Kind
    value: str
    negated: bool = False
    quoted: bool = False

    def __str__(self) -> str:
        value = self.value
        if self.quoted or value.startswith('"') or len(value.split()) != 1:
            value = '"' + re.sub(r'["\\]', r"\\\g<0>", value) + '"'
        return f"{'-' * self.negated}{self.kind}{value}"


def parse(query: str) -> list[Clause]:
    clauses = [
        Clause(Kind(kind.lower()), bare or re.sub(r"\\(.)", r"\1", quoted), bool(minus), not bare)
        for minus, kind, quoted, bare in _CLAUSE.findall(query[: MAX_LENGTH + 1].replace("\0", ""))
        if bare or quoted
    ]
    if len(query) > MAX_LENGTH or len(clauses) > MAX_CLAUSES:
        raise ValidationError(f"A search takes at most {MAX_CLAUSES} terms and {MAX_LENGTH:,} characters.")
    return clauses


def unparse(clauses: Iterable[Clause]) -> str:
    return " ".join(map(str, clauses))


def for_tag(name: str) -> str:
    return str(Clause(Kind.TAG, name))
