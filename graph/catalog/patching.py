"""Apply a difference to a copy of the last catalog."""

import sqlite3
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from changegraph.graph.archive import Shift
from changegraph.graph.archive.difference import Difference
from changegraph.graph.catalog import AMONG, listed, rows, writing
from changegraph.graph.resolution.nodes import ends_of, links_of
from changegraph.ontology import keys
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import NodeType

_TAXONOMIC = (NodeType.HARDWARE, NodeType.BACKEND, NodeType.PLATFORM)


class Patched(NamedTuple):
    """The ids of the excerpts that went and came. One that only moved, or was filed again, is in neither."""

    gone: set[int]
    new: set[int]


def disputed_in(database: sqlite3.Connection, sources: Iterable[str]) -> list[str]:
    """The nodes that report a line and a date of one of these sources, which an edit of it may outdate."""
    query = f"SELECT key FROM facets WHERE facet = ? AND value {AMONG}"
    return [key for (key,) in database.execute(query, (rows.DISPUTE, listed(sources)))]


def patch_catalog(
    database: sqlite3.Connection, difference: Difference, shifts: Sequence[Shift] = ()
) -> Patched:
    delete = database.executemany
    triples = [(edge.subject, edge.relation, edge.object) for edge in difference.gone_edges]
    chosen = "FROM edges WHERE subject = ? AND relation = ? AND object = ?"
    delete(f"DELETE FROM evidence WHERE edge = (SELECT id {chosen})", triples)
    delete(f"DELETE {chosen}", triples)
    gone, new = writing.numbered(difference.gone_excerpts), writing.numbered(difference.new_excerpts)
    delete("DELETE FROM excerpts WHERE id = ?", ((number,) for number in gone))
    described = ((key, number) for number, excerpt in gone.items() for key in excerpt.keys)
    delete("DELETE FROM descriptions WHERE key = ? AND excerpt = ?", described)
    delete("DELETE FROM coverage WHERE source = ?", ((each.source,) for each in difference.gone_coverage))

    _move_lines(database, [shift for shift in shifts if shift.distance])
    writing.insert_edges(database, difference.new_edges)
    writing.insert_excerpts(database, new)
    writing.insert_coverage(database, difference.new_coverage)
    nodes = _Nodes(database, difference)
    nodes.put_back(difference.touched | nodes.take_out(difference.touched))
    return Patched(gone.keys() - new.keys(), new.keys() - gone.keys())


def _move_lines(database: sqlite3.Connection, shifts: Sequence[Shift]) -> None:
    """One statement moves all, so that no line is moved twice."""
    if shifts:
        database.execute("CREATE TEMP TABLE shifts (name, first, last, distance, PRIMARY KEY (name, first))")
        database.executemany("INSERT INTO shifts VALUES (?,?,?,?)", shifts)
        for table in ("evidence", "excerpts"):
            database.execute(
                f"UPDATE {table} SET line = line + distance, end_line = end_line + distance"
                " FROM shifts WHERE source = name AND line BETWEEN first AND last"
            )
        database.execute("DROP TABLE shifts")


class _Nodes:
    """Any edge or node of the graph may be what keeps a node there, so the catalog is asked."""

    def __init__(self, database: sqlite3.Connection, difference: Difference) -> None:
        self._database = database
        self._assembly = difference.after.assembly
        self._certain = self._assembly.described.union(*map(ends_of, difference.new_edges))

    def take_out(self, wanted: set[str]) -> set[str]:
        """Remove these nodes, and those that they need."""
        taken: dict[str, Node] = {}
        while wanted:
            query = f"SELECT * FROM nodes WHERE key {AMONG}"
            found = [rows.read_node(row) for row in self._database.execute(query, (listed(wanted),))]
            taken |= {node.key: node for node in found}
            wanted = {key for node in found for key in links_of(node)} - taken.keys()
        facets = (row for node in taken.values() for row in rows.facet_rows(node))
        self._database.executemany("DELETE FROM facets WHERE facet = ? AND value = ? AND key = ?", facets)
        self._database.execute(f"DELETE FROM nodes WHERE key {AMONG}", (listed(taken),))
        return set(taken)

    def put_back(self, absent: set[str]) -> None:
        """Insert those of these nodes that are needed, and those that they need."""
        needed = set(filter(self._is_needed, absent))
        while needed:
            nodes = [self._assembly.node(key) for key in sorted(needed)]
            writing.insert_nodes(self._database, nodes)
            linked = {key for node in nodes for key in links_of(node)}
            needed = {key for key in linked if not self._holds("nodes WHERE key = ?1", key)}

    def _is_needed(self, key: str) -> bool:
        if key in self._certain or self._holds("edges WHERE subject = ?1 OR object = ?1", key):
            return True
        parts = keys.parts_of(key)
        if parts.type in (NodeType.RELEASE, NodeType.COMPONENT):
            return self._holds("facets WHERE facet = ? AND value = ?", parts.type, key)
        if parts.type is NodeType.PROJECT:
            return self._holds(f"nodes WHERE type {AMONG} AND project = ?", listed(NodeType), parts.name)
        if parts.type is NodeType.SOURCE:
            return parts.name in self._named_sources
        return parts.type in _TAXONOMIC and key in self._broader_concepts

    @cached_property
    def _named_sources(self) -> set[str]:
        query = "SELECT source FROM evidence UNION SELECT source FROM coverage"
        return {name for (name,) in self._database.execute(query)}

    @cached_property
    def _broader_concepts(self) -> set[str]:
        found = self._database.execute(f"SELECT * FROM nodes WHERE type {AMONG}", (listed(_TAXONOMIC),))
        return {key for row in found for key in rows.read_node(row).broader}

    def _holds(self, selection: str, *values: str) -> bool:
        return bool(self._database.execute(f"SELECT 1 FROM {selection} LIMIT 1", values).fetchone())
