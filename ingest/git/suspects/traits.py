"""What speaks for and against each candidate, as numbers that mean the same in any repository."""

from collections import defaultdict
from collections.abc import Mapping
from math import log, sqrt

from changegraph.ingest.git.suspects.cases import Case
from changegraph.ingest.git.suspects.clues import Clue, Tie

Traits = dict[str, float]

_DAY = 86_400


def traits_of(case: Case) -> dict[str, Traits]:
    shares = {tie: _shares(case.clues, tie) for tie in Tie}
    direct = shares[Tie.CHANGED] or shares[Tie.BESIDE]
    newest = max(
        direct, key=lambda c: (case.candidates[c].landed, case.candidates[c].written, c), default=None
    )
    return {
        commit: {
            **{tie.value: sqrt(shares[tie].get(commit, 0)) for tie in Tie},
            "newest": float(commit == newest),
            "age": log(1 + max(case.fix.landed - footprint.landed, 0) / _DAY),
        }
        for commit, footprint in case.candidates.items()
    }


def _shares(clues: Mapping[str, list[Clue]], tie: Tie) -> dict[str, float]:
    weights: dict[str, float] = defaultdict(float)
    for commit, written in clues.items():
        for clue in written:
            if clue.tie is tie:
                weights[commit] += clue.weight
    total = sum(weights.values())
    return {commit: weight / total for commit, weight in weights.items()}
