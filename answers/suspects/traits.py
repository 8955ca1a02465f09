"""What speaks for and against each candidate, as numbers that mean the same in any repository."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import fsum, log, sqrt
from typing import NamedTuple

from changegraph.answers.suspects.cases import Case
from changegraph.answers.suspects.clues import Clue, Tie, changed_names, used_names
from changegraph.answers.suspects.code import NEWS, names_in, tier

_DAY = 86_400
_RECENT = 7  # days, within which age tells little


class Traits(NamedTuple):
    """The last two are logarithms; the others lie between 0 and 1."""

    blamed: float  # it wrote any line that bears on the fix
    changed: float  # it wrote a line that the fix changes, and not only in passing
    beside: float  # its share of the lines next to those that the fix only adds
    near: float
    encloses: float  # it opened a block that holds the fix
    used_names: float  # its share of the names on the fix's lines
    changed_names: float  # and of those that the fix brings in or takes out
    restored: float  # how much of what the fix adds it had deleted
    companions: float  # its share of the fix's other files, such as tests and docs
    age: float
    size: float


def traits_of(case: Case) -> dict[str, Traits]:
    shares = {tie: _line_shares(case.clues, tie) for tie in Tie}
    hunks = [(patch, hunk) for patch in case.patches for hunk in patch.hunks]
    wrote = {c: names_in(" ".join(mark.added - mark.removed)) for c, mark in case.candidates.items()}
    used = _shares({name for pair in hunks for name in used_names(*pair)}, wrote)
    changed = _shares({name for pair in hunks for name in changed_names(*pair)}, wrote)
    others = {path for path in case.fix.paths if tier(path) != NEWS} - {patch.path for patch in case.patches}
    companions = _shares(others, {commit: mark.paths for commit, mark in case.candidates.items()})
    added = {line for _, hunk in hunks for line in hunk.added}
    return {
        commit: Traits(
            blamed=commit in case.clues,
            changed=commit in shares[Tie.CHANGED] or commit in shares[Tie.EARLIER_FORM],
            beside=sqrt(shares[Tie.BESIDE].get(commit, 0)),
            near=sqrt(shares[Tie.NEAR].get(commit, 0)),
            encloses=commit in shares[Tie.ENCLOSES],
            used_names=sqrt(used[commit]),
            changed_names=changed[commit],
            restored=_length(added & (mark.removed - mark.added)) / (_length(added) or 1),
            companions=companions[commit],
            age=log(_RECENT + max(case.fix.landed - mark.landed, 0) / _DAY),
            size=log(1 + len(mark.added)),
        )
        for commit, mark in case.candidates.items()
    }


def _line_shares(clues: Mapping[str, list[Clue]], tie: Tie) -> dict[str, float]:
    weights: dict[str, float] = defaultdict(float)
    for commit, written in clues.items():
        for clue in written:
            if clue.tie is tie:
                weights[commit] += clue.weight
    total = sum(weights.values())
    return {commit: weight / total for commit, weight in weights.items()}


def _shares(wanted: set[str], held: Mapping[str, set[str]]) -> dict[str, float]:
    """How much of `wanted` each commit holds. A thing counts less the more of them hold it."""
    holders = Counter(thing for things in held.values() for thing in things & wanted)
    total = fsum(1 / count for count in holders.values()) or 1
    return {c: fsum(1 / holders[thing] for thing in things & wanted) / total for c, things in held.items()}


def _length(lines: Iterable[str]) -> int:
    return sum(len(line) for line in lines if names_in(line))
