"""Where the best matches lead: along an edge, to the passage beside one, or to what replaces its API."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from changegraph.answers.finding.candidates import Candidate, described
from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.routes import EARLIER, LATER, ROUTES, Route
from changegraph.answers.questions.names import find_references
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.relations import Hop
from changegraph.answers.questions.wording import read_wording
from changegraph.answers.weights import Features
from changegraph.graph import excerpts
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Excerpt
from changegraph.ontology.vocabulary import API_RELATIONS, CHANGE_TYPES, Relation, Role

MOST_STEPS = 12  # of one sort from one change, so that a hub cannot flood the answer
FEW_NAMES = 3  # a change that retires one API and speaks of no more others most likely points to them
_RETIRING = (Relation.REMOVES, Relation.DEPRECATES)
_CITING = [Route(r, to_object) for r in (Relation.CLOSES, Relation.REFERENCES) for to_object in (False, True)]


class Step(NamedTuple):
    anchor: Candidate  # the match that it starts from
    keys: tuple[str, ...]  # where it ends
    features: Features  # those that only its proposer knows
    via: tuple[Edge, ...] = ()
    route: Route | None = None  # of its last edge, if that edge is the point of it
    excerpt: Excerpt | None = None
    peers: int = 1  # the steps of its sort from the same change


def along_edges(
    finder: Finder, reading: Reading, anchor: Candidate, asked: Collection[Route]
) -> Iterator[Step]:
    """A change's own history is worth showing even where nothing asks for it."""
    start = Step(anchor, (*anchor.keys, *anchor.twins), {})
    # The reading of a hop may be wrong, so what any hop ends at is proposed.
    welcome = {*asked, *ROUTES[Hop.ISSUE], *ROUTES[Hop.HARDWARE]} if reading.parse.hops.chances else set()
    citing = _CITING if welcome or reading.is_question or reading.references else ()
    return _from(finder, start, {*LATER, *EARLIER, *citing, *welcome}, welcome)


def onward(finder: Finder, first: Step, asked: Collection[Route]) -> Iterator[Step]:
    """The words may describe a bug, and the asked edge start at the change that fixed it."""
    sort = "a second edge" if first.via else "an edge from a passage nearby"
    return _from(finder, first._replace(features={sort: 1.0}), asked, asked)


def _from(finder: Finder, start: Step, routes: Collection[Route], asked: Collection[Route]) -> Iterator[Step]:
    passed = {*start.keys, *start.anchor.keys, *start.anchor.twins}
    found: dict[Route, list[tuple[str, Edge]]] = {}
    for edge in finder.catalog.edges_at(start.keys, {route.relation for route in routes}):
        route = Route(edge.relation, edge.subject in start.keys)
        end = edge.object if route.to_object else edge.subject
        # The options narrow changes alone. A card or a release is a result only where one was asked for.
        may_answer = finder.allows([end]) if keys.parts_of(end).type in CHANGE_TYPES else route in asked
        if route in routes and end not in passed and may_answer:
            found.setdefault(route, []).append((end, edge))
    for route, ends in found.items():
        for end, edge in ends if route in asked else ends[:MOST_STEPS]:
            yield Step(start.anchor, (end,), start.features, (*start.via, edge), route, peers=len(ends))


def beside(finder: Finder, anchor: Candidate, *, is_hop: bool) -> Iterator[Step]:
    """Prose tells a story in order, and often leaves the link between two sentences unsaid."""
    own = [anchor.excerpt] if anchor.excerpt else []
    own += (excerpt for key in anchor.keys[:1] if is_hop for excerpt in finder.catalog.describing(key))
    for excerpt in [excerpt for excerpt in own if excerpt.role is Role.PROSE][:1]:
        for other in (excerpt, *excerpts.beside(finder.catalog, excerpt)):
            here, there = excerpt.evidence, other.evidence
            is_apart = there.line > here.end_line or there.end_line < here.line
            sort = "the paragraph beside" if is_apart else "the same paragraph"
            for changes in described(other)[:MOST_STEPS] if is_hop or not is_apart else ():
                if changes != anchor.keys and finder.allows(changes):
                    yield Step(anchor, changes, {sort: 1.0}, excerpt=other, peers=len(described(other)))


def cited(finder: Finder, anchor: Candidate) -> Iterator[Step]:
    """A passage that describes no change has no edges, but may well name the change that is wanted."""
    if anchor.excerpt and not anchor.keys:
        text, project = anchor.excerpt.text, anchor.excerpt.project
        references = find_references(finder.catalog, read_wording(text), [project])
        for reference in references[:MOST_STEPS]:
            if len(reference.keys) == 1 and finder.allows(reference.keys):
                yield Step(anchor, reference.keys, {"cited there": 1.0}, peers=len(references))


def successors(finder: Finder, reading: Reading, anchor: Candidate) -> Iterator[Step]:
    """The APIs that take the place of those that a change acts on, or that it names while retiring one."""
    named = {api for name in reading.names for api in name.apis}
    touched = finder.catalog.edges_from((*anchor.keys, *anchor.twins), API_RELATIONS)
    by_api = {edge.object: edge for edge in sorted(touched, key=lambda edge: edge.relation in _RETIRING)}
    replacing = finder.catalog.edges_to(by_api, [Relation.SUPERSEDES])
    replacing = [edge for edge in replacing if edge.object in named] or replacing
    for edge in replacing[:MOST_STEPS]:
        first, route = by_api[edge.object], Route(edge.relation, to_object=False)
        yield Step(
            anchor, (edge.subject,), {"through an API": 1.0}, (first, edge), route, peers=len(replacing)
        )
    others: Sequence[Edge] = [edge for edge in by_api.values() if edge.relation not in _RETIRING]
    if not replacing and len(others) < len(by_api) and len(others) <= FEW_NAMES:
        for edge in others:
            yield Step(
                anchor, (edge.object,), {"named beside a retired API": 1.0}, (edge,), peers=len(others)
            )
