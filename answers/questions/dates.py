"""The stretch of time that a question names."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from changegraph.answers.questions.wording import Token, Wording

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    name[:length]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for length in (3, 4, 9)
}
# First month and length. The seasons are those of the northern hemisphere.
_PARTS_OF_A_YEAR = {
    **{name: (number, 1) for name, number in _MONTHS.items()},
    **{f"q{quarter}": (3 * quarter - 2, 3) for quarter in (1, 2, 3, 4)},
    "spring": (3, 3),
    "summer": (6, 3),
    "autumn": (9, 3),
    "fall": (9, 3),
    "winter": (12, 3),
}
_THIRDS = {"early": (1, 4), "mid": (5, 4), "late": (9, 4)}
_INTRODUCERS = {"in", "on", "during", "since", "after", "before", "until", "from", "between", "through"}
_INTRODUCERS |= {"and", "last", "this", "of", *_THIRDS}
_DAY = timedelta(days=1)


class Period(NamedTuple):
    first: date | None
    last: date | None
    span: range  # of tokens


def find_period(wording: Wording, newest: date) -> Period | None:
    """A month without a year is the last such month up to `newest`, the last day that the sources know."""
    tokens = wording.tokens
    found: list[Period] = []
    for position in range(len(tokens)):
        if not found or position >= found[-1].span.stop:
            try:
                found += filter(None, [_period_at(tokens, position, newest)])
            except (ValueError, OverflowError):
                continue  # no such day
    if not found:
        return None
    first, last, span = found[0]
    if len(found) > 1:
        return Period(first, found[-1].last, range(span.start, found[-1].span.stop))
    assert first and last
    side = next((cue.name for cue in wording.cues["release"] if cue.span.stop == span.start), None)
    word = tokens[span.start - 1].word
    if side == "after" and word != "from":
        return Period(last + _DAY if word == "after" else first, None, span)
    if side == "before" and word != "to":
        return Period(None, first - _DAY if word == "before" else last, span)
    return found[0]


def _period_at(tokens: Sequence[Token], position: int, newest: date) -> Period | None:
    token = tokens[position]
    before = tokens[position - 1].word if position else ""
    if token.shape == "date":
        year, month, *day = map(int, token.text.split("-"))
        span = range(position, position + 1)
        return (
            Period(date(year, month, day[0]), date(year, month, day[0]), span)
            if day
            else _months(year, month, 1, span)
        )
    if _is_year(token.word) and before in _INTRODUCERS:
        month, length = _THIRDS.get(before, (1, 12))
        return _months(int(token.word), month, length, range(position - (before in _THIRDS), position + 1))
    if token.word == "month" and before in ("last", "this"):
        return _months(newest.year, newest.month, 1, range(position - 1, position + 1))
    return _named_period(tokens, position, newest) if token.word in _PARTS_OF_A_YEAR else None


def _named_period(tokens: Sequence[Token], position: int, newest: date) -> Period | None:
    month, length = _PARTS_OF_A_YEAR[tokens[position].word]
    start, stop = position, position + 1
    words = [*(token.word for token in tokens), "", ""]
    day = None
    if length == 1 and (day := _day(words[start - 1])):
        start -= 1
    elif length == 1 and (day := _day(words[stop])):
        stop += 1
    if _is_year(words[stop]):
        year, stop = int(words[stop]), stop + 1
    elif day or words[start - 1] in _INTRODUCERS:
        year = newest.year - (month > newest.month)
    else:
        return None
    span = range(start - (words[start - 1] in ("last", *_THIRDS)), stop)
    if words[start - 2 : start] == ["week", "of"] and words[start - 3] in ("first", "last"):
        first, last, _ = _months(year, month, length, span)
        assert first and last
        week = (first, first + 6 * _DAY) if words[start - 3] == "first" else (last - 6 * _DAY, last)
        return Period(*week, range(start - 3, stop))
    return (
        Period(date(year, month, day), date(year, month, day), span)
        if day
        else _months(year, month, length, span)
    )


def _months(year: int, month: int, count: int, span: range) -> Period:
    years, next_month = divmod(month - 1 + count, 12)
    return Period(date(year, month, 1), date(year + years, next_month + 1, 1) - _DAY, span)


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdecimal() and 1990 <= int(word) <= 2040


def _day(word: str) -> int | None:
    digits = word[:-2] if word.endswith(("st", "nd", "rd", "th")) else word
    return int(digits) if digits.isdecimal() and len(digits) <= 2 else None
