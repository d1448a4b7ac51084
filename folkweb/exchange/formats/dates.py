"""Dates, as programs and spreadsheets write them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cached_property

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_YEAR_2200 = 7_258_118_400
_NUMBER = re.compile(r"-?\d{1,20}(\.\d{1,9})?", re.ASCII)
_DAY_AND_MONTH = re.compile(r"(?<![\d/:.-])(\d\d?)([/.-])(\d\d?)\2(?:\d{4}|\d\d)(?!\d)", re.ASCII)
_WEB_LOG = re.compile(r"(?<=/\d{4}):")
# Abbreviations that mean one offset, in hours.
_ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}


class AmbiguousDateError(ValueError):
    """Day and month could be either way round."""


class Dates:
    """Reads the dates of one file. `others` gives them all, and is only asked to settle 01/02/2024."""

    def __init__(self, others: Callable[[], Iterable[object]] = tuple) -> None:
        self._others = others

    def read(self, value: object, problems: list[str]) -> datetime | None:
        """The instant in UTC, which is also assumed where no zone is given."""
        if value is None or not (text := "…" if type(value) in (list, dict) else str(value).strip()):
            return None
        try:
            if _NUMBER.fullmatch(text):
                return _from_number(text)
            try:
                time = datetime.fromisoformat(text)
            except ValueError:
                time = self._from_words(text)
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        except AmbiguousDateError:
            problems.append(f"the date “{text}” is ambiguous and was left out; write it as year-month-day")
        except (ValueError, ArithmeticError):
            problems.append(f"the date “{text[:40]}” can't be read and was left out")
        return None

    def _from_words(self, text: str) -> datetime:
        from dateutil import parser

        if len(text) > 80:
            raise ValueError(text)
        day_first: bool | None = False
        if (match := _DAY_AND_MONTH.search(text)) and int(match[1]) != int(match[3]):
            if (day_first := _day_is_first(match)) is None:
                day_first = self._day_first
            if day_first is None:
                raise AmbiguousDateError(text)
        # dateutil fills gaps from the default, so a whole date is one that doesn't depend on it.
        one, other = (
            parser.parse(_WEB_LOG.sub(" ", text), default=default, dayfirst=day_first, tzinfos=_offset)
            for default in (datetime.min, datetime.min.replace(year=4, month=3, day=2))  # noqa: DTZ901
        )
        if one != other:
            raise ValueError(text)
        return one

    @cached_property
    def _day_first(self) -> bool | None:
        matches = (_DAY_AND_MONTH.search(value) for value in self._others() if isinstance(value, str))
        orders = {_day_is_first(match) for match in matches if match} - {None}
        return orders.pop() if len(orders) == 1 else None


def _day_is_first(match: re.Match[str]) -> bool | None:
    if int(match[3]) > 12:
        return False
    # Wherever dates are written with dots, the day comes first.
    return True if int(match[1]) > 12 or match[2] == "." else None


def _offset(name: str | None, seconds: int | None) -> int:
    if seconds is None and name and name not in _ZONES:
        raise ValueError(name)
    return _ZONES.get(name or "", 0) * 3600 if seconds is None else seconds


def _from_number(text: str) -> datetime | None:
    """Unix time, whose unit is told by its size; zero means unset."""
    if len(text) in (8, 14) and text.startswith(("19", "20")):
        with suppress(ValueError):
            return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}Z")
    number = Decimal(text) if "." in text else int(text)
    if not number:
        return None
    for per_second in (1, 10**3, 10**6, 10**9):
        # A smaller unit must land after 1990, or it is only a number too large for the unit before.
        if (0 if per_second == 1 else 631_152_000) < number / per_second < _YEAR_2200:
            return _EPOCH + timedelta(microseconds=int(number * 10**6 // per_second))
    raise ValueError(text)


def from_spreadsheet(cell: str) -> str:
    """Spell out a date from 1982 to 2091 that a spreadsheet saved as its count of days."""
    if re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", cell, re.ASCII):
        seconds = round((float(cell.replace(",", ".")) - 25569) * 86400)
        return (_EPOCH + timedelta(seconds=seconds)).isoformat()
    return cell
