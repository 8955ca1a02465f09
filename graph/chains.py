"""Chains of changes: walking the lineage edges, and putting what is found in order."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from changegraph.graph.catalog import Catalog, release_order
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.vocabulary import LINEAGE, NodeType, Relation, Status

if TYPE_CHECKING:
    import networkx

__all__ = ["Chain", "as_networkx", "chronology", "later_repairs", "oldest_first", "walk"]

THREAD = LINEAGE | {Relation.CLOSES}
_ENDS = (NodeType.RELEASE, NodeType.ADVISORY)
HUB = 12  # a node with more lineage edges than this joins unrelated work


class Chain:
    """What a walk reached."""

    def __init__(self, start: Iterable[str]) -> None:
        self.paths: dict[str, tuple[Edge, ...]] = dict.fromkeys(start, ())
        self.edges: dict[Edge, None] = {}
        self.hubs: list[str] = []  # reached, but not walked through
        self.cut_short = False


def walk(catalog: Catalog, start: Collection[str], depth: int | None = None, most: int = 200) -> Chain:
    """Follow the lineage both ways, breadth first. Releases, advisories and hubs end a path."""
    chain = Chain(start)
    frontier = list(chain.paths)
    for key in frontier:
        path = chain.paths[key]
        edges = catalog.edges_at([key], THREAD)
        if path and len(edges) > HUB:
            chain.hubs.append(key)
            continue
        for edge in edges:
            other = edge.object if edge.subject == key else edge.subject
            if other in chain.paths or keys.parts_of(other).type in _ENDS:
                chain.edges[edge] = None
            elif (depth is not None and len(path) >= depth) or len(chain.paths) >= most:
                chain.cut_short = True
            else:
                chain.edges[edge] = None
                chain.paths[other] = (*path, edge)
                frontier.append(other)
    return chain


def later_repairs(catalog: Catalog, release: str) -> list[Edge]:
    """The fixes and reverts of a release or of its changes, less those that it holds itself."""
    members = set(catalog.having("release", release))
    edges = catalog.edges_to([release, *members], [Relation.FIXES_REGRESSION_OF, Relation.REVERTS])
    return [edge for edge in edges if edge.subject not in members]


def chronology(node: Node) -> tuple[object, ...]:
    """A sort key for changes: by first release, then date, then number."""
    release = (0, release_order(node.releases[0])) if node.releases else (1,)
    return node.project or "", release, node.date or "", _number(node), node.key


def _number(node: Node) -> int:
    digits = node.key.rpartition("#")[2]
    return int(digits) if digits.isdecimal() else 0


def _by_age(nodes: Collection[Node]) -> list[Node]:
    """Numbers rise with time, so a change with no date or release follows the nearest lower number."""
    placed = sorted((node for node in nodes if node.date or node.releases), key=chronology)
    if all(node.date for node in placed):  # stable branches make releases a poorer clock
        placed.sort(key=lambda node: node.date or "")
    position = {node.key: index for index, node in enumerate(placed)}

    def age(node: Node) -> tuple[int, int, str]:
        if node.key in position:
            return position[node.key], 0, node.key
        if node.status is Status.OPEN and node.type is not NodeType.ISSUE:
            return len(placed), _number(node), node.key
        lower = [other for other in placed if 0 < _number(other) < _number(node)]
        return position[max(lower, key=_number).key] if lower else -1, _number(node), node.key

    return sorted(nodes, key=age)


def oldest_first(nodes: Collection[Node], edges: Iterable[Edge]) -> list[Node]:
    """An edge's object comes before its subject; age decides the rest, and the order within a cycle."""
    by_age = _by_age(nodes)
    rank = {node.key: position for position, node in enumerate(by_age)}
    steps = [(rank[e.object], rank[e.subject]) for e in edges if {e.subject, e.object} <= rank.keys()]
    if all(earlier <= later for earlier, later in steps):
        return by_age  # the usual case; importing NetworkX would take a third of the command's time

    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph()
    graph.add_nodes_from(rank.values())
    graph.add_edges_from(steps)
    groups = networkx.condensation(graph)
    members = {group: sorted(groups.nodes[group]["members"]) for group in groups}
    ordered = networkx.lexicographical_topological_sort(groups, key=lambda group: members[group][0])
    return [by_age[position] for group in ordered for position in members[group]]


def as_networkx(nodes: Iterable[Node], edges: Iterable[Edge]) -> "networkx.MultiDiGraph[str]":
    import networkx

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for node in nodes:
        graph.add_node(node.key, type=node.type.value, title=node.title, record=node)
    for edge in edges:
        graph.add_edge(edge.subject, edge.object, edge.relation.value, basis=edge.basis.value, record=edge)
    return graph
