"""What must travel with a change, and what may: a walk over the graph alone."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from changegraph.graph.catalog import Catalog
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.vocabulary import LINEAGE, Basis, Relation, Status

OTHER_BRANCH = "its cause is a backport to another branch"

_BINDING = (Relation.FIXES_REGRESSION_OF, Relation.REVERTS, Relation.RELANDS)


@dataclass(frozen=True, slots=True)
class Member:
    node: Node
    via: tuple[Edge, ...] = ()
    after: str | None = None  # the member that drew it in
    why: tuple[str, ...] = ()


@dataclass(slots=True)
class Closure:
    """Both are keyed by node. `bound` starts with the members that the walk began from."""

    bound: dict[str, Member]
    optional: dict[str, Member] = field(default_factory=dict)


def closure_of(catalog: Catalog, start: Collection[Member]) -> Closure:
    """Breadth first, each change once, so a cycle ends by itself. No depth and no hub cuts it short."""
    closure = Closure({member.node.key: member for member in start})
    pending = list(start)
    for member in pending:
        for found, binds in drawn_by(catalog, member):
            key = found.node.key
            if key in closure.bound:
                continue
            if binds:
                closure.bound[key] = found
                closure.optional.pop(key, None)
                pending.append(found)
            else:
                closure.optional.setdefault(key, found)
    return closure


def stated(edges: list[Edge]) -> list[Edge]:
    return [edge for edge in edges if edge.basis is not Basis.INFERRED]


def copies_of(catalog: Catalog, key: str) -> list[str]:
    """Its backports, its original, and the other backports of that. A batch of several is no copy of one."""
    originals = [edge.object for edge in stated(catalog.edges_from([key], [Relation.BACKPORTS]))]
    originals = originals if len(originals) == 1 else []
    copies = [edge.subject for edge in stated(catalog.edges_to([key, *originals], [Relation.BACKPORTS]))]
    return [other for other in dict.fromkeys(originals + copies) if other != key]


def is_merged(node: Node) -> bool:
    """A change that is only cited has no status, and is taken to be merged."""
    return node.status in (None, Status.MERGED)


def drawn_by(catalog: Catalog, member: Member) -> Iterator[tuple[Member, bool]]:
    """Each later change that bears on the member, and whether it is bound to it."""
    for link, edge, doubt in _later_edges(catalog, member.node):
        if edge.relation is Relation.BACKPORTS:
            continue
        node, via = catalog.node(edge.subject), (*member.via, *link, edge)
        if node.project != member.node.project:
            doubt = "in another repository"
        binds = edge.relation in _BINDING and not doubt and edge.basis is not Basis.INFERRED
        heirs = list(_heirs(catalog, node)) if binds else []
        for heir, path in heirs:
            yield Member(heir, (*via, *path), member.node.key), True
        abandoned = bool(heirs) or node.status is Status.CLOSED
        yield Member(node, via, member.node.key, (doubt,) if doubt else ()), binds and not abandoned


def _later_edges(catalog: Catalog, node: Node) -> Iterator[tuple[tuple[Edge, ...], Edge, str | None]]:
    """Edges to the change under any of its names: the link to that name, the edge, and any doubt."""
    for edge in catalog.edges_to([node.key], LINEAGE):
        yield (), edge, None
    for link in stated(
        catalog.edges_at([node.key], [Relation.BACKPORTS, Relation.PART_OF, Relation.RELANDS])
    ):
        outward = link.subject == node.key
        for edge in catalog.edges_to([link.object if outward else link.subject], LINEAGE):
            is_fix = edge.relation is Relation.FIXES_REGRESSION_OF
            if link.relation is Relation.BACKPORTS:
                if outward or is_fix:
                    yield (link,), edge, None if outward else OTHER_BRANCH
            elif link.relation is Relation.PART_OF:
                if is_fix or not outward:
                    yield (link,), edge, None
            elif outward and is_fix and (catalog.node(edge.subject).date or "9999") >= (node.date or ""):
                yield (link,), edge, None  # a fix after a reland often blames the first landing


def _heirs(catalog: Catalog, fix: Node) -> Iterator[tuple[Node, tuple[Edge, ...]]]:
    """What took the place of a fix that was not merged."""
    seen = {fix.key}
    pending: list[tuple[Node, tuple[Edge, ...]]] = [] if is_merged(fix) else [(fix, ())]
    for node, path in pending:
        for edge in stated(catalog.edges_to([node.key], [Relation.SUPERSEDES])):
            heir = catalog.node(edge.subject)
            if heir.key not in seen and heir.project == fix.project:
                seen.add(heir.key)
                if heir.status is Status.CLOSED:
                    pending.append((heir, (*path, edge)))
                else:
                    yield heir, (*path, edge)
