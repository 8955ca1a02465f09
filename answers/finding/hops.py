"""From the changes that a question describes, along the edge that it asks about."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from changegraph.answers.finding.candidates import Candidate, best_first, described
from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.pivots import through_names
from changegraph.answers.questions.reading import Reading
from changegraph.graph import excerpts
from changegraph.ontology import keys
from changegraph.ontology.records import Edge
from changegraph.ontology.vocabulary import API_RELATIONS, CHANGE_TYPES, LINEAGE, Basis, Relation, Role

ANCHORS = 8
PROSE_ANCHORS = 3  # those whose neighbours and APIs are looked at too
MOST_PER_ANCHOR = 4  # along edges that were not asked for, so that a hub cannot flood the answer
ASKED = 1.1
UNASKED = 0.75  # a change's own history is worth showing even where no cue asks for it
RELATED = 0.9  # some edge was asked for, but not this one
CITED = 0.8
SECOND_STEP = 0.88
CORROBORATING = 0.7  # of a match's score, for a path to it to count
AGREEMENT = 1.05
FOLLOWING = 0.85
PRECEDING = 0.75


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
    anchors = list(matches[:ANCHORS])
    if reading.hops:
        anchors = best_first(
            [*anchors, *(other for a in anchors[:PROSE_ANCHORS] for other in _beside(finder, a))]
        )
    reached = [step for anchor in anchors for step in _steps(finder, anchor, fits)]
    # The words may describe a bug or its report, and the asked edge start at the change that fixed it.
    onward = {route: fit * SECOND_STEP for route, fit in fits.items()}
    reached += [
        step
        for first in (best_first(reached)[:ANCHORS] if reading.hops else ())
        for step in _steps(finder, first, onward)
        if step.via[-1] != first.via[-1]
    ]
    if "replacement" in reading.hops:
        reached += [
            step for anchor in anchors[:PROSE_ANCHORS] for step in _replacements(finder, reading, anchor)
        ]
    if {"pivot", "afterwards", "sequel"} & set(reading.hops):
        reached += through_names(finder, reading, matches, reached)
    return best_first([*(_with_path(match, reached, fits) for match in matches), *anchors, *reached])


def _with_path(
    match: Candidate, reached: Sequence[Candidate], fits: dict[tuple[Relation, bool], float]
) -> Candidate:
    """A fix often repeats the words of what it fixes, and so is found before the edge leads to it."""
    for step in reached:
        leads_to_it = len(step.via) == 1 and any(key in match.keys for key in step.keys[:1])
        if leads_to_it and step.score >= CORROBORATING * match.score:
            edge = step.via[0]
            if fits.get((edge.relation, edge.object in match.keys), 0.0) >= 1:
                score = max(match.score * AGREEMENT, step.score)
                return replace(match, score=score, via=step.via, why=(*match.why, *step.why))
    return match


def _beside(finder: Finder, anchor: Candidate) -> Iterator[Candidate]:
    """Prose tells a story in order, and often leaves the link between two sentences unsaid."""
    own = [anchor.excerpt] if anchor.excerpt else []
    own += (excerpt for key in anchor.keys[:1] for excerpt in finder.catalog.describing(key))
    for excerpt in [excerpt for excerpt in dict.fromkeys(own) if excerpt.role is Role.PROSE][:1]:
        for other in excerpts.beside(finder.catalog, excerpt):
            fit = PRECEDING if other.evidence.line < excerpt.evidence.line else FOLLOWING
            why = (f"stands beside a passage that scored {anchor.score:.2f} (×{fit:.2f})",)
            for changes in described(other)[:MOST_PER_ANCHOR]:
                if changes and finder.allows(changes):
                    yield Candidate(changes, anchor.score * fit, other, why=why)


def _fits(reading: Reading) -> dict[tuple[Relation, bool], float]:
    is_asked = bool(reading.hops)
    fits = {route[:2]: RELATED if is_asked else UNASKED for route in _either_way(*LINEAGE)}
    if is_asked or reading.is_question or reading.references:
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
    steps, own = [], (*anchor.keys, *anchor.twins)
    for edge in finder.catalog.edges_at(own, {relation for relation, _ in fits}):
        to_object = edge.subject in own
        target = edge.object if to_object else edge.subject
        fit = fits.get((edge.relation, to_object), 0.0) * _trust(edge)
        if (
            fit
            and target not in own
            and _may_answer(
                finder, target, is_asked=fit > RELATED or edge.relation is Relation.AFFECTS_HARDWARE
            )
        ):
            steps.append(_step(anchor, target, fit, edge))
    steps.sort(key=lambda step: -step.score)
    for rank, step in enumerate(steps):
        if rank < MOST_PER_ANCHOR or step.score >= anchor.score:
            yield step


def _may_answer(finder: Finder, key: str, *, is_asked: bool) -> bool:
    """The options narrow changes alone. A card or a release is a result only where one was asked for."""
    return finder.allows([key]) if keys.parts_of(key).type in CHANGE_TYPES else is_asked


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
    touched = finder.catalog.edges_from(anchor.keys, API_RELATIONS)
    retired = [edge for edge in touched if edge.relation in _RETIRING] or touched
    retired = [edge for edge in retired if edge.object in named] or retired
    paths = [
        (edge, successor)
        for edge in retired
        for successor in finder.catalog.edges_to([edge.object], [Relation.SUPERSEDES])
    ]
    for edge, successor in paths[:MOST_PER_ANCHOR]:
        yield _step(anchor, successor.subject, 0.99 if edge.object in named else ASKED, edge, successor)
    # A change that retires one API and speaks of a few others most likely points to them.
    others = [edge for edge in touched if edge.relation not in _RETIRING]
    if not paths and len(others) < len(touched) and len(others) < MOST_PER_ANCHOR:
        yield from (_step(anchor, edge.object, CITED, edge) for edge in others)
