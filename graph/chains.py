"""Chains of changes: walking the lineage edges or a neighbourhood, and putting what is found in order."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from changegraph.errors import InputError
from changegraph.graph.catalog import AMONG, Catalog, listed, release_order, rows
from changegraph.graph.lookup import api_spellings, find_one, node_or_stand_in
from changegraph.graph.selection import hardware_edges
from changegraph.ontology import keys
from changegraph.ontology.neighbourhoods import Neighbourhood
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.vocabulary import LINEAGE, NodeType, Relation, Status

if TYPE_CHECKING:
    import networkx

__all__ = ["Chain", "as_networkx", "chronology", "neighbourhood", "oldest_first", "walk"]

THREAD = LINEAGE | {Relation.CLOSES}
HUB = 12  # a node with more lineage edges than this joins unrelated work

_PASSING = {Relation.REFERENCES, Relation.MENTIONS, Relation.TARGETS_BACKEND, Relation.PART_OF}
_UNBOUNDED = 2**62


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


def neighbourhood(
    catalog: Catalog, typed: Collection[str], depth: int, limit: int, fan: int
) -> Neighbourhood:
    """Breadth first. A node with more than `fan` neighbours ends a path, unless it starts there."""
    if not typed:
        raise InputError("Give at least one key. `changegraph ask` finds them.")
    start = tuple(dict.fromkeys(find_one(catalog, name) for name in typed))
    limit, fan = limit or _UNBOUNDED, fan or _UNBOUNDED
    reached, left_out = dict.fromkeys(start), set()
    for key in (other for named in start for other in _standing_for(catalog, named)):
        if len(reached) < limit:
            reached[key] = None
    frontier = list(reached)
    for distance in range(depth):
        offers = []
        for key in frontier:
            around = _neighbours(catalog, key)
            taken = 0 if distance and len(around) > fan else fan
            new = [other for other in around if other not in reached]
            offers += list(enumerate(new[:taken]))
            left_out.update(new)
        # Each node's first neighbour comes before any node's second, so that the limit starves none.
        in_turn = dict.fromkeys(key for _, key in sorted(offers, key=lambda offer: offer[0]))
        if not (frontier := list(in_turn)[: max(limit - len(reached), 0)]):
            break
        reached |= dict.fromkeys(frontier)
    return _described(catalog, start, list(reached), len(left_out - reached.keys()))


def _standing_for(catalog: Catalog, key: str) -> list[str]:
    """Edges point at the spelling, or the level of hardware, that their text names."""
    node_type = keys.parts_of(key).type
    if node_type is NodeType.HARDWARE:
        return sorted({edge.object for edge in hardware_edges(catalog, key)})
    return api_spellings(catalog, key) if node_type is NodeType.API else []


def _neighbours(catalog: Catalog, key: str) -> list[str]:
    """Lineage first and passing mentions last; within each, the newest first."""
    found = catalog.query(
        "SELECT other, relation FROM (SELECT object AS other, relation FROM edges WHERE subject = ?1"
        " UNION ALL SELECT subject, relation FROM edges WHERE object = ?1)"
        " JOIN nodes ON key = other ORDER BY date DESC, other",
        key,
    )
    found.sort(key=lambda row: (row[1] not in LINEAGE, row[1] in _PASSING))
    return list(dict.fromkeys(other for other, _ in found))


def _described(catalog: Catalog, start: tuple[str, ...], reached: list[str], missing: int) -> Neighbourhood:
    known, among = catalog.nodes(reached), listed(reached)
    sql = f"SELECT * FROM edges WHERE subject {AMONG} AND +object {AMONG} ORDER BY subject, relation, object"
    edges = tuple(rows.read_edge(row) for row in catalog.query(sql, among, among))
    hidden = _degrees(catalog, reached) - Counter(end for e in edges for end in (e.subject, e.object))
    note = f"Left out {missing} neighbouring nodes, at hubs or past the limit."
    return Neighbourhood(
        start,
        tuple(known.get(key) or node_or_stand_in(catalog, key) for key in reached),
        edges,
        dict(hidden),
        (note,) if missing else (),
    )


def _degrees(catalog: Catalog, ends: Iterable[str]) -> Counter[str]:
    degrees, among = Counter[str](), listed(ends)
    for end in ("subject", "object"):
        degrees.update(
            dict(catalog.query(f"SELECT {end}, count(*) FROM edges WHERE {end} {AMONG} GROUP BY 1", among))
        )
    return degrees
