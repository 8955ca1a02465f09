"""From the features of proposed changes to their order, and to the reasons that `--explain` gives."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp, log

from changegraph.answers.finding.candidates import Candidate, best_first
from changegraph.answers.weights import RANK, Features, Linear, fitted

# A score is a root of the odds against the best match, so that an edge can pass on a share of it.
# The silence is fitted to these scores, so fit again after a change.
ROOT = 8
MOST_REASONS = 5
SLIGHT = 0.1  # log odds


def has_vectors(candidates: Sequence[Candidate]) -> bool:
    return any(each.hit and each.hit.dense is not None for each in candidates)


def ranked(candidates: Sequence[Candidate], model: Linear | None = None) -> list[Candidate]:
    """Best first. The best scores 1."""
    model = model or fitted(RANK, has_vectors=has_vectors(candidates))
    odds = [model.score(candidate.features) for candidate in candidates]
    best = max(odds, default=0.0)
    return best_first(
        replace(
            candidate,
            score=share_of(own - best),
            log_odds=own,
            why=(*reasons(model, candidate.features), *candidate.why),
        )
        for candidate, own in zip(candidates, odds, strict=True)
    )


def share_of(log_odds: float) -> float:
    return exp(log_odds / ROOT)


def log_odds_of(share: float) -> float:
    return ROOT * log(share)


def without_tail(matches: Sequence[Candidate], found: Sequence[Candidate]) -> list[Candidate]:
    """A look-up finds all that hold the name; a search has a tail that fades."""
    if matches[0].is_looked_up:
        return list(found)
    least = share_of(fitted(RANK, has_vectors=has_vectors(matches)).threshold)
    # What a step leads to has passed the threshold of the hops.
    return [each for each in found if each.score >= least or not each.hit]


def reasons(model: Linear, features: Features) -> list[str]:
    parts = sorted(model.parts(features).items(), key=lambda part: -abs(part[1]))
    return [f"{name} {part:+.1f}" for name, part in parts[:MOST_REASONS] if abs(part) >= SLIGHT]
