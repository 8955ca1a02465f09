"""The one line that opens an answer, built from the graph alone."""

from collections.abc import Iterable, Sequence

from changegraph.answers.finding.candidates import Candidate
from changegraph.answers.finding.routes import ROUTES, Route
from changegraph.answers.questions.kinds import Asked
from changegraph.answers.questions.names import Name
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.relations import Hop
from changegraph.graph.catalog import Catalog
from changegraph.graph.chains import chronology
from changegraph.language import phrases
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.vocabulary import Basis, NodeType, Relation, Status

MOST_CLAUSES = 3

# The order is that of importance to someone who uses the API.
_FATES = {Relation.REMOVES: "removed", Relation.DEPRECATES: "deprecated", Relation.INTRODUCES: "introduced"}
_LATER = {
    Relation.REVERTS: "reverted by",
    Relation.RELANDS: "relanded by",
    Relation.SUPERSEDES: "superseded by",
    Relation.FIXES_REGRESSION_OF: "a regression of it was fixed by",
}
_UNMERGED = (Status.OPEN, Status.CLOSED)
_TOLD_BY_A_PATH = (Asked.SEARCH, Asked.REPLACEMENT)
_TOLD_BY_A_CHANGE = (Asked.SEARCH, Asked.ADDED, Asked.FIXED, Asked.DATE, Asked.REPLACEMENT)
_MAY_BE_THE_MATCH = (Hop.REPAIR, Hop.AFTERWARDS, Hop.PIVOT)  # "what fixed the leak?" describes its own answer


def direct_line(
    catalog: Catalog, reading: Reading, asked: Asked, closest: Candidate, ranked: Sequence[Candidate]
) -> str | None:
    """None where the graph has nothing to say that the quotes do not, or only what was not asked."""
    best = ranked[0]
    # A path from any but the closest match may answer another question.
    if reading.hops and _starts_at(closest, best) and asked in _TOLD_BY_A_PATH:
        is_guess = any(edge.basis is Basis.INFERRED for edge in best.via)
        is_guess |= Hop.REPLACEMENT in reading.hops and best.via[0].relation is Relation.MENTIONS
        is_answer = is_asked(reading, best.via) and _runs_as_asked(reading, best)
        return None if is_guess or not is_answer else _path_line(catalog, ranked)
    if len(reading.references) == 1 and len(reading.references[0].keys) == 1 and asked in _TOLD_BY_A_CHANGE:
        return _change_line(catalog, catalog.node(reading.references[0].keys[0]))
    is_about_the_name = len([word for word in reading.keywords if word.weight == 1]) <= len(reading.names)
    if asked is Asked.REPLACEMENT or (asked is Asked.SEARCH and is_about_the_name and not reading.hops):
        names = [n for n in reading.names if asked is Asked.SEARCH or _successors(catalog, n.apis)]
        return next(filter(None, (_api_line(catalog, name, best) for name in names)), None)
    return None


def unrecorded_relation(reading: Reading, closest: Candidate, ranked: Sequence[Candidate]) -> str | None:
    """A note, where the asked edge leads neither to the best result nor from the closest match."""
    relations = [ROUTES[hop][0].relation for hop in reading.hops if hop not in _MAY_BE_THE_MATCH]
    telling = (found for found in ranked if found is ranked[0] or _starts_at(closest, found))
    if not relations or any(found.via and is_asked(reading, found.via) for found in telling):
        return None
    return f"No `{relations[0]}` edge is recorded for the closest match; these may not answer the question."


def _starts_at(match: Candidate, found: Candidate) -> bool:
    ends = {end for edge in found.via for end in (edge.subject, edge.object)}
    return not ends.isdisjoint((*match.keys, *match.twins))


def is_asked(reading: Reading, via: Sequence[Edge]) -> bool:
    """Whether a path ends in the relation that the question asks about."""
    asked = {route.relation for hop in reading.hops for route in ROUTES.get(hop, ())}
    named = {api for name in reading.names for api in name.apis}
    if Hop.REPLACEMENT in reading.hops and via[-1].subject in named:
        return False  # what was asked about is itself the replacement
    return Hop.PIVOT in reading.hops or via[-1].relation in asked


def _runs_as_asked(reading: Reading, found: Candidate) -> bool:
    """What a change reverts does not tell what reverted it."""
    last = found.via[-1]
    route = Route(last.relation, to_object=last.object in (*found.keys, *found.twins))
    return all(route in ROUTES[hop] for hop in reading.hops if hop in ROUTES)


def count_line(reading: Reading, total: int) -> str:
    conditions = [*map(str, reading.conditions)]
    if reading.keywords:
        conditions.append(f"about: {' '.join(keyword.text for keyword in reading.keywords)}")
    return f"{phrases.counted(total, 'match')} in the sources ({'; '.join(conditions)})."


def _path_line(catalog: Catalog, ranked: Sequence[Candidate]) -> str:
    best = ranked[0]
    last = best.via[-1]
    start = last.subject if last.object in (*best.keys, *best.twins) else last.object
    ends = (other.via[-1] for other in ranked if other.via and other.via[:-1] == best.via[:-1])
    peers = [e for e in ends if e.relation is last.relation and start in (e.subject, e.object)]
    edges = _stated(dict.fromkeys([*best.via, *peers]))[: MOST_CLAUSES + 1]
    titled: set[str] = set()

    def name(key: str) -> str:
        node = catalog.node(key)
        is_first = key not in titled
        titled.add(key)
        if node.type is NodeType.API:
            return f"`{keys.parts_of(key).name}`"
        if node.type in (NodeType.HARDWARE, NodeType.PLATFORM, NodeType.BACKEND):
            return node.title or key
        return key + (_aside(node) if is_first else "")

    def clause(edge: Edge) -> str:
        return f"{name(edge.subject)} {phrases.verb(edge.relation)} {name(edge.object)}{phrases.bound(edge)}"

    return "; ".join(map(clause, edges)) + "."


def _aside(node: Node) -> str:
    fate = phrases.fate(node.status, node.type)
    return f" ({fate})" if fate and node.type is not NodeType.ISSUE else ""


def _stated(edges: Iterable[Edge]) -> list[Edge]:
    """A line tells facts. An inferred edge is shown under its result, marked as such."""
    return [edge for edge in edges if edge.basis is not Basis.INFERRED]


def _change_line(catalog: Catalog, node: Node) -> str | None:
    if node.type is NodeType.ISSUE:
        closers = [edge.subject for edge in _stated(catalog.edges_to([node.key], [Relation.CLOSES]))]
        named = ", ".join(key + _aside(catalog.node(key)) for key in closers[:MOST_CLAUSES])
        return f"{node.key} is an issue" + (f", fixed by {named}." if closers else "; no fix is recorded.")
    if node.status is None and not node.releases:
        return None
    if node.status in _UNMERGED:
        state = "is still open" if node.status is Status.OPEN else "was closed without being merged"
    else:
        dated = f" on {node.date}" if node.date and not node.releases else ""
        state = f"was released{_release(node)}" if node.releases else f"was merged{dated}"
    later = [
        f"{_LATER[edge.relation]} {edge.subject}{_aside(catalog.node(edge.subject))}{phrases.bound(edge)}"
        for edge in _stated(catalog.edges_to([node.key], _LATER))
    ]
    return "; ".join([f"{node.key} {state}", *later[:MOST_CLAUSES]]) + "."


def _release(node: Node) -> str:
    return f" in {keys.parts_of(node.releases[0]).name}" if node.releases else ""


def _api_line(catalog: Catalog, name: Name, best: Candidate) -> str | None:
    edges = _stated(catalog.edges_to(name.apis, _FATES))
    own = next((edge for edge in edges if edge.subject in best.keys), None)
    if own is None:
        return None
    edges = [edge for edge in edges if edge.object == own.object]
    nodes = catalog.nodes(edge.subject for edge in edges)
    last = max(
        edges, key=lambda e: (chronology(nodes[e.subject])[:3], -list(_FATES).index(e.relation), e == own)
    )
    change = nodes[last.subject]
    spelt = keys.parts_of(last.object).name
    if change.status in _UNMERGED:
        return f"`{spelt}` would be {_FATES[last.relation]} by {change.key}{_aside(change)}."
    by = "" if change.type is NodeType.ENTRY else f" by {change.key}"
    line = f"`{spelt}` was {_FATES[last.relation]}{_release(change)}{by}"
    if undoing := _stated(catalog.edges_to([change.key], [Relation.REVERTS])):
        return f"{line}, which {undoing[0].subject} reverted."
    successors = _successors(catalog, [last.object])
    return line + (f"; use {' or '.join(successors[:MOST_CLAUSES])}." if successors else ".")


def _successors(catalog: Catalog, apis: Iterable[str]) -> list[str]:
    edges = _stated(catalog.edges_to(apis, [Relation.SUPERSEDES]))
    return [f"`{keys.parts_of(edge.subject).name}`" for edge in edges]
