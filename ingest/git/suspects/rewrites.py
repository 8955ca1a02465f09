"""Whether a commit only rewrote a line in passing, as a rename does, and left its fault as it was."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice

Tokens = frozenset[str]

_TOKEN = re.compile(r"\w+|[^\w\s(){};,]+")
_SAME_LINE = 0.5  # the share of tokens that two versions of one line have in common
_MOST_LINES = 5000


def tokenised(lines: Iterable[str]) -> dict[str, Tokens]:
    return {line: frozenset(_TOKEN.findall(line)) for line in islice(lines, _MOST_LINES)}


def earlier_form(line: str, replaced: Mapping[str, Tokens], repaired: Mapping[str, Tokens]) -> str | None:
    """What `line` was before a commit that `replaced` some lines, if its edit was not what a fix `repaired`.

    >>> earlier_form("n = sack_size - 1", tokenised(["n = size - 1"]), tokenised(["n = sack_size - 2"]))
    'n = size - 1'
    >>> earlier_form("n = size - 1", tokenised(["n = size - 2"]), tokenised(["n = size - 2"]))
    """
    now = frozenset(_TOKEN.findall(line))
    before, after = _version_of(now, replaced), _version_of(now, repaired)
    if before and after and (now ^ replaced[before]) & (now ^ repaired[after]):
        return None
    return before


def _version_of(tokens: Tokens, lines: Mapping[str, Tokens]) -> str | None:
    likenesses = ((len(tokens & other) / (len(tokens | other) or 1), line) for line, other in lines.items())
    likeness, line = max(likenesses, default=(0, ""))
    return line if likeness >= _SAME_LINE else None
