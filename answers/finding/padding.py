"""The results that would only lengthen an answer."""

from collections.abc import Sequence

from changegraph.answers.finding.candidates import Candidate

FAINTEST = 0.35  # of the best score
NEARLY_AS_GOOD = 0.8  # of the best score, for a match of one word


def without_chance_matches(matches: Sequence[Candidate]) -> list[Candidate]:
    """Where the best match shares several words, one that shares a single word needs more to its credit."""
    best = matches[0].hit
    if best is None or len(best.matched) <= 1 or _is_lookup(matches):
        return list(matches)

    def is_chance(match: Candidate) -> bool:
        if match.is_exact or not match.hit or len(match.hit.matched) > 1:
            return False
        is_as_alike = match.hit.dense is not None and best.dense is not None and match.hit.dense >= best.dense
        return not is_as_alike and match.score < NEARLY_AS_GOOD * matches[0].score

    return [match for match in matches if not is_chance(match)]


def without_tail(matches: Sequence[Candidate], ranked: Sequence[Candidate]) -> list[Candidate]:
    """A look-up finds all that hold the name; a search has a tail that fades."""
    if _is_lookup(matches):
        return list(ranked)
    least = FAINTEST * ranked[0].score
    return [found for found in ranked if found.score >= least or (found.is_exact and not found.via)]


def _is_lookup(matches: Sequence[Candidate]) -> bool:
    return matches[0].is_exact and all(match.hit and match.hit.dense is None for match in matches)
