"""The old lines that point at a culprit: those that a fix replaces, and those around what it adds."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from changegraph.answers.suspects.code import names_in
from changegraph.answers.suspects.patches import Hunk, Patch

_MOST_HUNKS = 50
_NEIGHBOURS = 6  # lines of code on each side
_REACH = 60  # lines within which a shared name means the same thing
_RARE = 5  # a name on so few lines means the same thing anywhere in its file
_LONGEST_BLOCK = 1000


class Tie(StrEnum):
    """What a line has to do with the fix, the most telling first."""

    CHANGED = "changed-line"
    EARLIER_FORM = "earlier-form-of-changed-line"
    REWRITTEN = "changed-line-rewritten-in-passing"
    BESIDE = "beside-added-line"
    SHARES_NAME = "shares-a-name"
    ENCLOSES = "enclosing-block"
    NEAR = "nearby-line"


@dataclass(frozen=True, slots=True)
class Clue:
    path: str
    line: int
    text: str
    tie: Tie
    weight: float


def clues_in(patch: Patch) -> list[Clue]:
    uses: dict[str, list[int]] = defaultdict(list)
    for number, line in enumerate(patch.code, 1):
        for name in names_in(line):
            uses[name].append(number)
    return [
        Clue(patch.path, number, patch.code[number - 1], tie, weight)
        for hunk in patch.hunks[:_MOST_HUNKS]
        for number, tie, weight in (*_own(patch, hunk), *_around(patch, hunk), *_namesakes(patch, hunk, uses))
    ]


def used_names(patch: Patch, hunk: Hunk) -> set[str]:
    return _removed_names(patch, hunk) | names_in(" ".join(hunk.added))


def changed_names(patch: Patch, hunk: Hunk) -> set[str]:
    """The names that a hunk brings in or takes out; where there are none, all that it uses."""
    gone = _removed_names(patch, hunk)
    return gone ^ names_in(" ".join(hunk.added)) or gone


def _removed_names(patch: Patch, hunk: Hunk) -> set[str]:
    return names_in(" ".join(patch.code[number - 1] for number in hunk.removed))


def _own(patch: Patch, hunk: Hunk) -> Iterator[tuple[int, Tie, float]]:
    # A long hunk says more than a short one, but less for each of its lines.
    for number in hunk.removed:
        yield number, Tie.CHANGED, len(hunk.removed) ** -0.5 * (1 if _has_words(patch, number) else 0.1)


def _around(patch: Patch, hunk: Hunk) -> Iterator[tuple[int, Tie, float]]:
    end = hunk.removed[-1] + 1 if hunk.removed else hunk.start
    above = range(hunk.start - 1, max(hunk.start - _LONGEST_BLOCK, 0), -1)
    below = range(end, min(end + _LONGEST_BLOCK, len(patch.code) + 1))
    for side in (above, below):
        worded = (number for number in side if _has_words(patch, number))
        for distance, number in enumerate(islice(worded, _NEIGHBOURS), 1):
            if distance == 1 and not hunk.removed:
                yield number, Tie.BESIDE, 1
            yield number, Tie.NEAR, 1 / distance
    depth = max((_indent(patch, number) for number in (*above[:1], *below[:1])), default=0)
    for number in above:
        if patch.code[number - 1][:1].isalpha() and _indent(patch, number) < depth:
            depth = _indent(patch, number)
            yield number, Tie.ENCLOSES, 1


def _namesakes(patch: Patch, hunk: Hunk, uses: dict[str, list[int]]) -> Iterator[tuple[int, Tie, float]]:
    for name in sorted(changed_names(patch, hunk) & uses.keys()):
        lines = uses[name]
        for number in lines:
            if len(lines) <= _RARE or abs(number - hunk.start) <= _REACH:
                yield number, Tie.SHARES_NAME, 1 / len(lines)


def _has_words(patch: Patch, number: int) -> bool:
    return any(map(str.isalnum, patch.code[number - 1]))


def _indent(patch: Patch, number: int) -> int:
    line = patch.saved[number - 1].expandtabs()
    return len(line) - len(line.lstrip())
