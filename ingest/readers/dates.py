"""Dates in the spellings that people use."""

import calendar
import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|"
    r"oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_WEEKDAY = r"(?:\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?,? )?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_ZONE = r"(?:Z|UTC|GMT|[A-Z]{1,2}[SDE]T)\b"
_TIME = (
    r"(?:[T ]\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?"
    rf"(?: ?[AP]M)?(?: ?(?:{_ZONE}|[-+−]\d\d:?\d\d))?(?: [a-z]+/\w+)?)?"
)
_SPELLINGS = tuple(
    re.compile(rf"{_WEEKDAY}(?<![\w.]){spelling}{_TIME}(?!\d|\.\d)", re.IGNORECASE)
    for spelling in (
        rf"{_YEAR}[-/.–](?P<month>\d\d?|{MONTH})[-/.–]{_DAY}",
        rf"{_DAY}\.?(?: of)?[-/ ](?P<month>{MONTH})\.?,?[-/ ]{_YEAR}",
        rf"(?P<month>{MONTH})[.,]?[- ]{{1,2}}{_DAY}(?: \d\d:\d\d:\d\d(?: {_ZONE})?)?(?:, ?|[- ]){_YEAR}",
        rf"{_YEAR} (?P<month>{MONTH}) {_DAY}",
        rf"{_DAY}-(?P<month>{MONTH})-(?P<year>\d\d)",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        r"(?P<first>\d\d?)(?P<sign>[-/])(?P<second>\d\d?)(?P=sign)(?P<year>(?:19|20)\d\d|(?<=/)\d\d)",
        rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)\b",
        rf"{_YEAR}年(?P<month>\d\d?)月(?P<day>\d\d?)日",
    )
)
MONTH_AND_YEAR = re.compile(rf"\b(?P<month>{MONTH})\.?,? {_YEAR}\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class WrittenDate:
    text: str
    start: int
    end: int
    day_first: str | None  # the day that it means if read that way, as YYYY-MM-DD
    month_first: str | None


def find_date(text: str) -> WrittenDate | None:
    """The first date in a text."""
    found = [date for pattern in _SPELLINGS if (match := pattern.search(text)) and (date := _written(match))]
    return min(found, key=lambda date: date.start, default=None)


def month_number(name: str) -> int:
    return int(name) if name.isdigit() else _MONTHS.index(name[:3].casefold()) + 1


def month_bounds(year: int, month: int) -> tuple[str, str]:
    return f"{year}-{month:02}-01", f"{year}-{month:02}-{calendar.monthrange(year, month)[1]}"


def _written(match: re.Match[str]) -> WrittenDate | None:
    parts = match.groupdict()
    year = int(parts["year"])
    if year < 100:
        year += 2000 if year < 70 else 1900
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        readings = _iso(year, second, first), _iso(year, first, second)
    else:
        day = _iso(year, month_number(parts["month"]), int(parts["day"]))
        readings = day, day
    return WrittenDate(match[0], *match.span(), *readings) if any(readings) else None


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return None


class DateReader:
    """Reads 01/02/2026 in the order that a document's other dates show, and declines when none does."""

    def __init__(self, source: str, dates: Iterable[WrittenDate]) -> None:
        self._source = source
        self._orders = {bool(date.day_first) for date in dates if not (date.day_first and date.month_first)}
        self.warnings: list[str] = []

    def read(self, date: WrittenDate | None, line: int) -> str | None:
        if date is None:
            return None
        if date.day_first == date.month_first or not (date.day_first and date.month_first):
            return date.day_first or date.month_first
        if len(self._orders) == 1:
            return date.day_first if True in self._orders else date.month_first
        if not self.warnings:
            self.warnings.append(
                f"{self._source}:{line}: the date {date.text} is ambiguous ({date.day_first} or "
                f"{date.month_first}), so it and others like it are left out. Write dates as YYYY-MM-DD."
            )
        return None
