"""What speaks for and against each candidate, as numbers that mean the same in any repository."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import log, sqrt

from changegraph.ingest.git.suspects.clues import Clue, Tie, changed_names
from changegraph.ingest.git.suspects.code import names_in, squeezed
from changegraph.ingest.git.suspects.footprints import Footprint
from changegraph.ingest.git.suspects.patches import Patch

Traits = dict[str, float]

_DAY = 86_400


@dataclass(frozen=True)
class Case:
    """A fix, and all that git says of the commits that may have caused it."""

    time: int
    patches: list[Patch]
    clues: dict[str, list[Clue]]  # by the commit that wrote the line
    footprints: dict[str, Footprint]  # of every candidate, with clues or without


def traits_of(case: Case) -> dict[str, Traits]:
    shares = {tie: _shares(case.clues, tie) for tie in Tie}
    direct = shares[Tie.CHANGED] or shares[Tie.BESIDE]
    newest = max(direct, key=lambda commit: (case.footprints[commit].time, commit), default=None)
    names = _name_shares(case)
    added = {squeezed(line) for patch in case.patches for hunk in patch.hunks for line in hunk.added}
    times = [footprint.time for footprint in case.footprints.values()]
    return {
        commit: {
            **{tie.value: sqrt(shares[tie].get(commit, 0)) for tie in Tie},
            "newest": float(commit == newest),
            "names": names[commit],
            "restored": _size(added & footprint.removed) / max(_size(added), 1),
            "age": log(1 + max(case.time - footprint.time, 0) / _DAY),
            "rank": log(1 + sum(time > footprint.time for time in times)),
            "files": log(1 + footprint.files),
            "lines": log(1 + len(footprint.added)),
        }
        for commit, footprint in case.footprints.items()
    }


def _shares(clues: Mapping[str, list[Clue]], tie: Tie) -> dict[str, float]:
    weights: dict[str, float] = defaultdict(float)
    for commit, written in clues.items():
        for clue in written:
            if clue.tie is tie:
                weights[commit] += clue.weight
    total = sum(weights.values())
    return {commit: weight / total for commit, weight in weights.items()}


def _name_shares(case: Case) -> dict[str, float]:
    """How much of the fix's vocabulary each candidate used. A name counts less the more of them use it."""
    wanted = {name for patch in case.patches for hunk in patch.hunks for name in changed_names(patch, hunk)}
    used = {commit: wanted & names_in(" ".join(mark.added)) for commit, mark in case.footprints.items()}
    users = Counter(name for names in used.values() for name in names)
    total = sum(1 / count for count in users.values()) or 1
    return {commit: sum(1 / users[name] for name in sorted(names)) / total for commit, names in used.items()}


def _size(lines: Iterable[str]) -> int:
    return sum(len(line) for line in lines if names_in(line))
