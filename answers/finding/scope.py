"""The changes and excerpts that meet a condition of a question, or the options of `ask`."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from weakref import WeakKeyDictionary

from changegraph.answers.questions.conditions import Condition, Field, vendor_backends
from changegraph.graph import excerpts, selection
from changegraph.graph.catalog import Catalog
from changegraph.graph.records import Filters
from changegraph.ontology import keys
from changegraph.ontology.records import Edge
from changegraph.ontology.vocabulary import CHANGE_TYPES, NodeType, Relation, Status

MOST_REMEMBERED = 64
_SUPPORTING = (Relation.REQUIRES_HARDWARE, Relation.AFFECTS_HARDWARE)


@dataclass(frozen=True, slots=True)
class Scope:
    keys: frozenset[str]
    excerpts: frozenset[int]  # those that describe the keys, and any others that qualify

    def __and__(self, other: "Scope") -> "Scope":
        return Scope(self.keys & other.keys, self.excerpts & other.excerpts)

    def __or__(self, other: "Scope") -> "Scope":
        return Scope(self.keys | other.keys, self.excerpts | other.excerpts)

    def __sub__(self, other: "Scope") -> "Scope":
        return Scope(self.keys - other.keys, self.excerpts - other.excerpts)


# A catalog never changes, and a large project's scope takes longer to list than to search.
_remembered: WeakKeyDictionary[Catalog, dict[Hashable, Scope]] = WeakKeyDictionary()


def remembered(catalog: Catalog, name: Hashable, find: Callable[[], Scope]) -> Scope:
    memory = _remembered.setdefault(catalog, {})
    if (scope := memory.get(name)) is None:
        scope = find()
        if len(memory) >= MOST_REMEMBERED:
            memory.clear()
        memory[name] = scope
    return scope


def scope_of(catalog: Catalog, limit: Condition | Filters) -> Scope:
    """Of a condition, what meets it; its negation is left to the caller."""
    if isinstance(limit, Condition):
        limit = replace(limit, span=range(0), negated=False, is_firm=False)
    return remembered(catalog, limit, lambda: _listed(catalog, limit))


def _listed(catalog: Catalog, limit: Condition | Filters) -> Scope:
    found, others = _meeting(catalog, limit) if isinstance(limit, Condition) else _passing(catalog, limit)
    return Scope(frozenset(found), frozenset(catalog.excerpt_ids(found) | others))


def common(scopes: Iterable[Scope | None]) -> Scope | None:
    """What lies in all of them. None stands for everything."""
    given = [scope for scope in scopes if scope is not None]
    return reduce(Scope.__and__, given) if given else None


def _passing(catalog: Catalog, filters: Filters, *, undated: bool = True) -> tuple[Iterable[str], set[int]]:
    found = selection.select(catalog, filters, CHANGE_TYPES, undated=undated)
    others = []
    if filters.projects:
        others.append(
            excerpts.of_projects(catalog, [selection.project_named(catalog, n) for n in filters.projects])
        )
    if filters.since or filters.until:
        others.append(excerpts.dated(catalog, filters.since, filters.until, undated=undated))
    only_place = replace(filters, projects=(), since=None, until=None) == Filters()
    return found, set.intersection(*others) if others and only_place else set()


def _meeting(catalog: Catalog, condition: Condition) -> tuple[Iterable[str], set[int]]:
    values = condition.values
    match condition.field:
        case Field.PROJECT:
            return _passing(catalog, Filters(projects=values))
        case Field.DATE:
            return _passing(
                catalog, Filters(since=values[0] or None, until=values[-1] or None), undated=False
            )
        case Field.RELEASE:
            return _passing(catalog, Filters(releases=values))
        case Field.STATUS:
            return _passing(catalog, Filters(statuses=tuple(map(Status, values))))
        case Field.COMPONENT:
            return catalog.having("component", *values), set()
        case Field.KIND:
            relations = [relation for relation in Relation if relation in values]
            doers = [edge.subject for edge in catalog.edges(relations)[1]] if relations else []
            return {*catalog.having("kind", *values), *doers}, set()
        case Field.TARGET:
            return {key for value in values for key in _aimed_at(catalog, value, condition.relation)}, set()


def _aimed_at(catalog: Catalog, target: str, relation: Relation | None) -> set[str]:
    taxonomy = catalog.taxonomy
    within = {target, *taxonomy.descendants(target)}
    if keys.parts_of(target).type is NodeType.BACKEND:
        return {edge.subject for edge in catalog.edges_to(within, [Relation.TARGETS_BACKEND])}

    edges = catalog.edges_to(catalog.keys_of_type(NodeType.HARDWARE), [relation] if relation else _SUPPORTING)
    found = {edge.subject for edge in edges if edge.object in within}
    is_named = bool(found)

    def holds_for_its_class(edge: Edge) -> bool:
        if edge.relation is Relation.MEASURED_ON or not taxonomy.bears_on(target, edge):
            return False
        # What was tuned for a whole vendor, or for every processor of a kind, says little of one model.
        concept = taxonomy.concept(edge.object)
        is_architecture = bool(concept and concept.series) and not vendor_backends(taxonomy, edge.object)
        return edge.relation is not Relation.AFFECTS_HARDWARE or is_architecture or not is_named

    found |= {edge.subject for edge in edges if holds_for_its_class(edge)}
    if relation is Relation.UNSUPPORTED_ON:
        found |= _out_of_reach(catalog, target)
    backends = () if relation else vendor_backends(taxonomy, target)
    return found.union(*(_aimed_at(catalog, backend, None) for backend in backends))


def _out_of_reach(catalog: Catalog, card: str) -> set[str]:
    """The changes that need other hardware of this card's own vendor."""
    taxonomy = catalog.taxonomy
    needs = catalog.edges([Relation.REQUIRES_HARDWARE])[1] if taxonomy.is_placed(card) else []
    own = taxonomy.ancestors(card)
    kindred = {edge.subject for edge in needs if own & taxonomy.ancestors(edge.object)}
    return kindred - {edge.subject for edge in needs if taxonomy.bears_on(card, edge)}
