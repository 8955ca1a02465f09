"""From the candidates' traits to the chance that each is the culprit: a conditional logit model."""

from collections.abc import Mapping
from math import exp, fsum

from changegraph.ingest.git.suspects.traits import Traits

# Fitted by maximum likelihood to fixes whose authors named the culprit; see docs/suspects.md.
_WEIGHTS = Traits(
    blamed=2.1,
    changed=1.5,
    beside=1.0,
    near=1.1,
    encloses=0.8,
    used_names=1.6,
    changed_names=1.2,
    restored=2.0,
    companions=1.3,
    age=-0.7,
    size=-0.2,
)
_SOMEONE_ELSE = 0.7  # the score of "none of these"


def chances(candidates: Mapping[str, Traits]) -> dict[str, float]:
    """They sum to less than 1, since the culprit may be no candidate at all."""
    odds = {
        commit: exp(fsum(weight * value for weight, value in zip(_WEIGHTS, traits, strict=True)))
        for commit, traits in candidates.items()
    }
    total = fsum(odds.values()) + exp(_SOMEONE_ELSE)
    return {commit: value / total for commit, value in odds.items()}
