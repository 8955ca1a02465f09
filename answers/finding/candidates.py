"""Possible answers, before they are presented."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from changegraph.answers.weights import Features
from changegraph.embeddings.scoring import Hit
from changegraph.ontology.records import Edge, Excerpt
from changegraph.ontology.vocabulary import Role


@dataclass(frozen=True, slots=True)
class Candidate:
    keys: tuple[str, ...]  # one node, the changes of one entry, or none for a passage that describes none
    score: float
    excerpt: Excerpt | None = None
    hit: Hit | None = None
    via: tuple[Edge, ...] = ()
    why: tuple[str, ...] = ()
    is_exact: bool = False  # it is, or holds, what the question spells out
    is_looked_up: bool = False  # the question is little more than that
    twins: tuple[str, ...] = ()  # the same change under other keys
    features: Features = field(default_factory=dict)
    log_odds: float = 0.0  # what the ranker made of those; `score` is against the best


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
        if not identity <= seen and seen.isdisjoint(candidate.twins):
            seen.update(identity, candidate.twins)
            distinct.append(candidate)
    return distinct
