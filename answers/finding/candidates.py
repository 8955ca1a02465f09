"""Possible answers, before they are presented, and which of them would only pad an answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from changegraph.embeddings.scoring import Hit
from changegraph.ontology.records import Edge, Excerpt
from changegraph.ontology.vocabulary import Role

FAINTEST = 0.35  # of the best score
NEARLY_AS_GOOD = 0.8  # of the best score, for a match of one word


@dataclass(frozen=True, slots=True)
class Candidate:
    keys: tuple[str, ...]  # one node, the changes of one entry, or none for a passage that describes none
    score: float
    excerpt: Excerpt | None = None
    hit: Hit | None = None
    via: tuple[Edge, ...] = ()
    why: tuple[str, ...] = ()
    is_exact: bool = False  # it is, or holds, what the question spells out


def described(excerpt: Excerpt) -> list[tuple[str, ...]]:
    """The keys of each candidate that an excerpt gives: an entry is one, a paragraph one for each change."""
    if excerpt.role is Role.ENTRY or not excerpt.keys:
        return [excerpt.keys]
    return [(key,) for key in excerpt.keys]


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Each change once, with its best score."""
    seen: set[object] = set()
    distinct = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        identity: set[object] = {*candidate.keys} or {candidate.excerpt}
        if not identity <= seen:
            seen |= identity
            distinct.append(candidate)
    return distinct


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
