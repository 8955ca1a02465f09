"""Apply a difference to a copy of the last catalog."""

import sqlite3
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from changegraph.graph.archive.difference import Difference
from changegraph.graph.catalog import AMONG, listed, rows
from changegraph.graph.catalog.writing import insert_edges, insert_excerpts, insert_nodes, open_draft
from changegraph.graph.resolution.nodes import ends_of, links_of
from changegraph.ontology import keys
from changegraph.ontology.records import Excerpt, Node
from changegraph.ontology.vocabulary import NodeType

_TAXONOMIC = (NodeType.HARDWARE, NodeType.BACKEND, NodeType.PLATFORM)


class Patched(NamedTuple):
    """A node that changed is both gone and new."""

    gone_nodes: list[Node]
    new_nodes: list[Node]
    gone_excerpts: list[int]
    new_excerpts: list[tuple[int, Excerpt]]


def patch_catalog(folder: Path, difference: Difference) -> Patched:
    with closing(open_draft(folder)) as database:
        delete = database.executemany
        delete(
            "DELETE FROM edges WHERE subject = ? AND relation = ? AND object = ?",
            ((edge.subject, edge.relation, edge.object) for edge in difference.gone_edges),
        )
        insert_edges(database, difference.new_edges)

        gone = {rows.excerpt_row(excerpt)[0]: excerpt for excerpt in difference.gone_excerpts}
        delete("DELETE FROM excerpts WHERE id = ?", ((number,) for number in gone))
        delete("DELETE FROM remarks WHERE excerpt = ?", ((number,) for number in gone))
        described = ((key, number) for number, excerpt in gone.items() for key in excerpt.keys)
        delete("DELETE FROM descriptions WHERE key = ? AND excerpt = ?", described)
        excerpts = insert_excerpts(database, difference.new_excerpts)

        database.execute("DELETE FROM coverage")
        database.executemany(
            "INSERT INTO coverage VALUES (?,?)", map(rows.coverage_row, difference.after.coverage)
        )

        nodes = _Nodes(database, difference)
        before = nodes.take_out(difference.touched)
        after = nodes.put_back(difference.touched | before.keys())
        database.commit()
    return Patched(
        [node for key, node in before.items() if after.get(key) != node],
        [node for key, node in after.items() if before.get(key) != node],
        list(gone),
        excerpts,
    )


class _Nodes:
    """Any edge or node of the graph may be what keeps a node there, so the catalog is asked."""

    def __init__(self, database: sqlite3.Connection, difference: Difference) -> None:
        self._database = database
        self._assembly = difference.after.assembly
        self._certain = self._assembly.described.union(*map(ends_of, difference.new_edges))

    def take_out(self, wanted: set[str]) -> dict[str, Node]:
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
        return taken

    def put_back(self, absent: set[str]) -> dict[str, Node]:
        """Insert those of these nodes that are needed, and those that they need."""
        inserted: dict[str, Node] = {}
        needed = set(filter(self._is_needed, absent))
        while needed:
            nodes = [self._assembly.node(key) for key in sorted(needed)]
            insert_nodes(self._database, nodes)
            inserted |= {node.key: node for node in nodes}
            linked = {key for node in nodes for key in links_of(node)}
            needed = {key for key in linked if not self._holds("nodes WHERE key = ?1", key)}
        return inserted

    def _is_needed(self, key: str) -> bool:
        if key in self._certain or self._holds("edges WHERE subject = ?1 OR object = ?1", key):
            return True
        parts = keys.parts_of(key)
        if parts.type in (NodeType.RELEASE, NodeType.COMPONENT):
            return self._holds("facets WHERE facet = ? AND value = ?", parts.type, key)
        if parts.type is NodeType.PROJECT:
            return self._holds(f"nodes WHERE type {AMONG} AND project = ?", listed(NodeType), parts.name)
        if parts.type is NodeType.SOURCE:
            return parts.name in self._quoted_sources
        return parts.type in _TAXONOMIC and key in self._broader_concepts

    @cached_property
    def _quoted_sources(self) -> set[str]:
        query = "SELECT DISTINCT json_extract(value, '$[0]') FROM edges, json_each(details, '$[3]')"
        return {name for (name,) in self._database.execute(query)}

    @cached_property
    def _broader_concepts(self) -> set[str]:
        found = self._database.execute(f"SELECT * FROM nodes WHERE type {AMONG}", (listed(_TAXONOMIC),))
        return {key for row in found for key in rows.read_node(row).broader}

    def _holds(self, selection: str, *values: str) -> bool:
        return bool(self._database.execute(f"SELECT 1 FROM {selection} LIMIT 1", values).fetchone())
