"""From the candidates' traits to the chance that each is the culprit: a conditional logit model."""

from collections.abc import Mapping
from math import exp

from changegraph.ingest.git.suspects.clues import Tie
from changegraph.ingest.git.suspects.traits import Traits

WEIGHTS: dict[str, float] = {
    Tie.CHANGED: 3.0,
    Tie.BESIDE: 1.0,
    Tie.SHARES_NAME: 1.0,
    Tie.NEAR: 1.0,
    "newest": 1.0,
    "age": -0.4,
}
SOMEONE_ELSE = -1.0  # the score of "none of these"


def chances(candidates: Mapping[str, Traits]) -> dict[str, float]:
    """They sum to less than 1, since the culprit may be no candidate at all."""
    odds = {
        commit: exp(sum(weight * traits[name] for name, weight in WEIGHTS.items()))
        for commit, traits in candidates.items()
    }
    total = sum(odds.values()) + exp(SOMEONE_ELSE)
    return {commit: value / total for commit, value in odds.items()}
