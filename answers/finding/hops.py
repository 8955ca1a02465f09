"""From the changes that a question describes, along the edge that it asks about."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from changegraph.answers.finding.candidates import Candidate, best_first
from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.pivots import through_names
from changegraph.answers.questions.reading import Reading
from changegraph.ontology.records import Edge
from changegraph.ontology.vocabulary import LINEAGE, Basis, Relation

ANCHORS = 8
MOST_PER_ANCHOR = 4  # along edges that were not asked for, so that a hub cannot flood the answer
ASKED = 1.1
UNASKED = 0.75  # a change's own history is worth showing even where no cue asks for it
RELATED = 0.9  # some edge was asked for, but not this one
CITED = 0.8


class Route(NamedTuple):
    """A relation, followed to its object or back to its subject, and how well that answers a cue."""

    relation: Relation
    to_object: bool
    fit: float = ASKED


def _either_way(*relations: Relation) -> list[Route]:
    return [Route(relation, to_object) for relation in relations for to_object in (False, True)]


ROUTES: dict[str, list[Route]] = {
    "repair": [Route(Relation.FIXES_REGRESSION_OF, False), Route(Relation.REVERTS, False, 1.0)],
    "cause": [Route(Relation.FIXES_REGRESSION_OF, True), Route(Relation.REVERTS, True, 1.0)],
    "sequel": [Route(Relation.FOLLOWS_UP, False), Route(Relation.BACKPORTS, False, 1.0)],
    "afterwards": [Route(relation, False, 1.05) for relation in sorted(LINEAGE)],
    "origin": [Route(relation, True, 1.05) for relation in sorted(LINEAGE)],
    "revert": _either_way(Relation.REVERTS),
    "reland": _either_way(Relation.RELANDS),
    "backport": _either_way(Relation.BACKPORTS),
    "replacement": _either_way(Relation.SUPERSEDES),
    "issue": [*_either_way(Relation.CLOSES), Route(Relation.REFERENCES, True, 1.0)],
    "hardware": [
        Route(Relation.REQUIRES_HARDWARE, True),
        Route(Relation.AFFECTS_HARDWARE, True, RELATED),
    ],
}
_RETIRING = (Relation.REMOVES, Relation.DEPRECATES)


def follow_hops(finder: Finder, reading: Reading, matches: Sequence[Candidate]) -> list[Candidate]:
    """The matches and what they lead to, best first."""
    fits = _fits(reading)
    anchors = [match for match in matches[:ANCHORS] if match.keys]
    reached = [step for anchor in anchors for step in _steps(finder, anchor, fits)]
    if "cause" in reading.hops or "repair" in reading.hops:
        # A bug is described by its report; its cause lies one edge beyond the change that closed it.
        closers = [step for step in reached if step.via[-1].relation is Relation.CLOSES]
        reached += [
            step
            for closer in closers
            for step in _steps(finder, replace(closer, score=closer.score / CITED), fits)
        ]
    if "replacement" in reading.hops:
        reached += [step for anchor in anchors[:3] for step in _replacements(finder, reading, anchor)]
    if {"pivot", "afterwards", "sequel"} & set(reading.hops):
        reached += through_names(finder, reading, matches, reached)
    if not reading.hops and matches:
        # What was not asked for never displaces a match that is nearly as good as the best.
        reached = [replace(step, score=min(step.score, matches[0].score * UNASKED)) for step in reached]
    return best_first([*matches, *reached])


def _fits(reading: Reading) -> dict[tuple[Relation, bool], float]:
    is_asked = bool(reading.hops)
    fits = {route[:2]: RELATED if is_asked else UNASKED for route in _either_way(*LINEAGE)}
    if is_asked or reading.references:
        fits |= {
            route[:2]: min(CITED, *fits.values())
            for route in _either_way(Relation.CLOSES, Relation.REFERENCES)
        }
    for route in (route for hop in reading.hops for route in ROUTES.get(hop, ())):
        fits[route[:2]] = max(route.fit, fits.get(route[:2], 0.0))
    return fits


def _steps(
    finder: Finder, anchor: Candidate, fits: dict[tuple[Relation, bool], float]
) -> Iterator[Candidate]:
    steps = []
    for edge in finder.catalog.edges_at(anchor.keys, {relation for relation, _ in fits}):
        to_object = edge.subject in anchor.keys
        target = edge.object if to_object else edge.subject
        fit = fits.get((edge.relation, to_object), 0.0) * _trust(edge)
        if fit and target not in anchor.keys and (target.startswith("hw:") or finder.allows([target])):
            steps.append(_step(anchor, target, fit, edge))
    steps.sort(key=lambda step: -step.score)
    for rank, step in enumerate(steps):
        if rank < MOST_PER_ANCHOR or step.score >= anchor.score:
            yield step


def _trust(edge: Edge) -> float:
    return (1 + (edge.confidence or 0.0)) / 2 if edge.basis is Basis.INFERRED else 1.0


def _step(anchor: Candidate, target: str, fit: float, *path: Edge) -> Candidate:
    why = f"{path[-1].relation} edge from {anchor.keys[0]}, which scored {anchor.score:.2f} (×{fit:.2f})"
    return Candidate(
        (target,), anchor.score * fit, via=(*anchor.via, *path), why=(why,), is_exact=anchor.is_exact
    )


def _replacements(finder: Finder, reading: Reading, anchor: Candidate) -> Iterator[Candidate]:
    """The APIs that take the place of those that a change retires. It comes first where it was named."""
    named = {api for name in reading.names for api in name.apis}
    retired = finder.catalog.edges_from(anchor.keys, _RETIRING)
    retired = [edge for edge in retired if edge.object in named] or retired
    retired = retired or finder.catalog.edges_from(anchor.keys, [Relation.MODIFIES, Relation.MENTIONS])
    paths = [
        (edge, successor)
        for edge in retired
        for successor in finder.catalog.edges_to([edge.object], [Relation.SUPERSEDES])
    ]
    for edge, successor in paths[:MOST_PER_ANCHOR]:
        yield _step(anchor, successor.subject, 0.99 if named else ASKED, edge, successor)
