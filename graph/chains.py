"""Chains of changes: walking the lineage edges, and putting what is found in order."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from changegraph.graph.catalog import Catalog
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.vocabulary import LINEAGE, NodeType, Relation

if TYPE_CHECKING:
    import networkx

__all__ = ["Chain", "as_networkx", "oldest_first", "walk"]

THREAD = LINEAGE | {Relation.CLOSES}
HUB = 12  # a node with more lineage edges than this joins unrelated work


class Chain:
    """What a walk reached."""

    def __init__(self, start: Iterable[str]) -> None:
        self.paths: dict[str, tuple[Edge, ...]] = dict.fromkeys(start, ())
        self.edges: dict[Edge, None] = {}
        self.hubs: list[str] = []  # reached, but not walked through
        self.cut_short = False


def walk(catalog: Catalog, start: Collection[str], depth: int | None = None, most: int = 200) -> Chain:
    """Follow the lineage both ways, breadth first. Releases and hubs end a path unless it starts there."""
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
            if other in chain.paths or keys.parts_of(other).type is NodeType.RELEASE:
                chain.edges[edge] = None
            elif (depth is not None and len(path) >= depth) or len(chain.paths) >= most:
                chain.cut_short = True
            else:
                chain.edges[edge] = None
                chain.paths[other] = (*path, edge)
                frontier.append(other)
    return chain


def oldest_first(nodes: Sequence[Node], edges: Iterable[Edge], age: Callable[[Node], Any]) -> list[Node]:
    """An edge's object comes before its subject; `age` decides the rest, and the order within a cycle."""
    import networkx

    by_age = sorted(nodes, key=age)
    rank = {node.key: position for position, node in enumerate(by_age)}
    graph: networkx.DiGraph[int] = networkx.DiGraph()
    graph.add_nodes_from(rank.values())
    graph.add_edges_from(
        (rank[e.object], rank[e.subject]) for e in edges if {e.subject, e.object} <= rank.keys()
    )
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
