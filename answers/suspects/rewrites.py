"""Whether a commit only rewrote a line in passing, as a rename does, and left its fault as it was."""

import re
from collections.abc import Sequence

_TOKEN = re.compile(r"\w+|[^\w\s(){};,]+")
_SAME_LINE = 0.5  # the share of tokens that two versions of one line have in common
_MOST_LINES = 500


def earlier_form(line: str, replaced: Sequence[str], repaired: Sequence[str]) -> int | None:
    """Which of the lines that a commit `replaced` became `line`, unless a fix `repaired` that very edit.

    >>> earlier_form("n = sack_size - 1", ["begin()", "n = size - 1"], ["n = sack_size - 2"])
    1
    >>> earlier_form("n = size - 1", ["n = size - 2"], ["n = size - 2"])
    """
    now = _tokens(line)
    before, after = _version_of(now, replaced), _version_of(now, repaired)
    if before is None or after is None:
        return before
    return None if (now ^ _tokens(replaced[before])) & (now ^ _tokens(repaired[after])) else before


def _version_of(tokens: set[str], lines: Sequence[str]) -> int | None:
    likenesses = [
        len(tokens & other) / (len(tokens | other) or 1) for other in map(_tokens, lines[:_MOST_LINES])
    ]
    best = max(likenesses, default=0)
    return likenesses.index(best) if best >= _SAME_LINE else None


def _tokens(line: str) -> set[str]:
    return set(_TOKEN.findall(line))
