"""The graph as indexed SQLite tables, for the look-ups behind `ask`, `show`, `trace` and `list`.

It holds the same nodes and edges as the RDF store, but one row gives a node or an edge with its evidence.
"""

import json
import sqlite3
import threading
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from changegraph.errors import UndecodableError, UnknownKeyError, WorkspaceError
from changegraph.graph.catalog import rows
from changegraph.ontology import keys, versions
from changegraph.ontology.records import Coverage, Edge, Excerpt, Node
from changegraph.ontology.sources import Source
from changegraph.ontology.vocabulary import NodeType, Relation, Role

if TYPE_CHECKING:
    from changegraph.ontology.taxonomy import Taxonomy

AMONG = "IN (SELECT value FROM json_each(?))"


def listed(values: Iterable[str | int]) -> str:
    """The parameter for `AMONG`."""
    return json.dumps(list(values))


class Catalog:
    """Read-only, and safe to share between threads.

    `annotate` gives an excerpt its remarks, for a catalog that was written before they were stored.
    """

    def __init__(self, folder: Path, annotate: Callable[[Excerpt], Excerpt] = lambda each: each) -> None:
        self._annotate = annotate
        self._lock = threading.Lock()
        uri = f"{(folder / rows.FILE_NAME).resolve().as_uri()}?immutable=1"
        try:
            self._database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise _damaged(error) from error
        weakref.finalize(self, self._database.close).atexit = False  # a thread may be reading then

    def query(self, sql: str, *parameters: object) -> list[rows.Row]:
        """For the modules of `graph`; the tables are in `rows`."""
        try:
            with self._lock:
                return self._database.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise _damaged(error) from error
        except UnicodeEncodeError as error:
            raise UndecodableError(error.object) from None

    def get(self, key: str) -> Node | None:
        found = self.query("SELECT * FROM nodes WHERE key = ?", key)
        return rows.read_node(found[0]) if found else None

    def node(self, key: str) -> Node:
        if node := self.get(key):
            return node
        raise UnknownKeyError(key)

    def nodes(self, wanted: Iterable[str]) -> dict[str, Node]:
        return {
            row[0]: rows.read_node(row)
            for row in self.query(f"SELECT * FROM nodes WHERE key {AMONG}", listed(wanted))
        }

    def keys_of_type(self, node_type: NodeType, project: str | None = None) -> list[str]:
        condition, values = ("AND project = ?", [project]) if project else ("", [])
        found = self.query(
            f"SELECT key FROM nodes WHERE type = ? {condition} ORDER BY key", node_type, *values
        )
        return [key for (key,) in found]

    def having(self, facet: str, *values: str) -> list[str]:
        """The keys of the nodes with a `kind`, `release`, `component`, `file` (a path) or `alias`."""
        sql = f"SELECT DISTINCT key FROM facets WHERE facet = ? AND value {AMONG} ORDER BY key"
        return [key for (key,) in self.query(sql, facet, listed(values))]

    def edges_from(self, subjects: Iterable[str], relations: Collection[Relation] = ()) -> list[Edge]:
        return self._edges("subject", subjects, relations)

    def edges_to(self, objects: Iterable[str], relations: Collection[Relation] = ()) -> list[Edge]:
        return self._edges("object", objects, relations)

    def edges_at(self, ends: Collection[str], relations: Collection[Relation] = ()) -> list[Edge]:
        """The edges in both directions, each once."""
        return list(dict.fromkeys([*self.edges_from(ends, relations), *self.edges_to(ends, relations)]))

    def _edges(self, column: str, ends: Iterable[str], relations: Collection[Relation]) -> list[Edge]:
        condition, values = (f"AND +relation {AMONG}", [listed(relations)]) if relations else ("", [])
        sql = f"SELECT * FROM edges WHERE {column} {AMONG} {condition} ORDER BY subject, relation, object"
        return [rows.read_edge(row) for row in self.query(sql, listed(ends), *values)]

    def edges(self, relations: Collection[Relation] = (), limit: int = 0) -> tuple[int, list[Edge]]:
        """How many edges have these relations, and the first of them; limit 0 gives all."""
        chosen = f"FROM edges WHERE relation {AMONG}"
        names = listed(relations or Relation)
        found = self.query(
            f"SELECT * {chosen} ORDER BY subject, relation, object LIMIT ?", names, limit or -1
        )
        return self.query(f"SELECT count(*) {chosen}", names)[0][0], [rows.read_edge(row) for row in found]

    def each_node(self) -> Iterator[Node]:
        return map(rows.read_node, self._each_row("nodes", "key"))

    def each_edge(self) -> Iterator[Edge]:
        return map(rows.read_edge, self._each_row("edges", "subject", "relation", "object"))

    def _each_row(self, table: str, *leading: str) -> Iterator[rows.Row]:
        """In the order of the leading columns: that of the rows depends on the workspace's past."""
        columns, marks = ",".join(leading), ",".join("?" * len(leading))
        sql = f"SELECT * FROM {table} WHERE ({columns}) > ({marks}) ORDER BY {columns} LIMIT 2000"
        last = ("",) * len(leading)
        while page := self.query(sql, *last):
            yield from page
            last = page[-1][: len(leading)]

    def excerpts(self, ids: Iterable[int] | None = None) -> dict[int, Excerpt]:
        """The excerpts with these ids, or all."""
        condition, values = ("", []) if ids is None else (f"WHERE id {AMONG}", [listed(ids)])
        return {
            row[0]: rows.read_excerpt(row)
            for row in self.query(f"SELECT * FROM excerpts {condition}", *values)
        }

    def excerpts_at(self, source: str, line: int) -> list[Excerpt]:
        place = "json_extract(details, '$[0][0]') = ? AND json_extract(details, '$[0][1]') = ?"
        return [
            rows.read_excerpt(row)
            for row in self.query(f"SELECT * FROM excerpts WHERE {place}", source, line)
        ]

    def excerpts_like(self, project: str, pattern: str) -> list[Excerpt]:
        """A scan with SQL's LIKE, for the rare search that no index serves."""
        sql = "SELECT * FROM excerpts WHERE project = ? AND details LIKE ?"
        return [rows.read_excerpt(row) for row in self.query(sql, project, pattern)]

    def keys_under(self, prefix: str) -> list[str]:
        sql = "SELECT key FROM nodes WHERE key > ? AND key < ? ORDER BY key"
        return [key for (key,) in self.query(sql, prefix, prefix + "\U0010ffff")]

    def excerpt_ids(self, described: Iterable[str]) -> set[int]:
        return {
            row[0]
            for row in self.query(f"SELECT excerpt FROM descriptions WHERE key {AMONG}", listed(described))
        }

    def describing(self, key: str, *, with_remarks: bool = False) -> list[Excerpt]:
        """A node's excerpts: entries before prose, then by place."""
        excerpts = self.excerpts(self.excerpt_ids([key]))
        found = self._with_remarks(excerpts) if with_remarks else excerpts.values()
        return sorted(found, key=lambda excerpt: (excerpt.role is Role.PROSE, excerpt.evidence))

    def _with_remarks(self, excerpts: dict[int, Excerpt]) -> Iterable[Excerpt]:
        if not self._stores_remarks:
            return map(self._annotate, excerpts.values())
        stored = self.query(f"SELECT * FROM remarks WHERE excerpt {AMONG}", listed(excerpts))
        return (replace(excerpts[number], remarks=rows.read_remarks(details)) for number, details in stored)

    @cached_property
    def _stores_remarks(self) -> bool:
        return bool(self.query("SELECT 1 FROM sqlite_master WHERE name = 'remarks'"))

    def counts(self, table: str, column: str) -> dict[str, int]:
        return dict(self.query(f"SELECT {column}, count(*) FROM {table} GROUP BY 1 ORDER BY 2 DESC, 1"))

    @cached_property
    def projects(self) -> list[str]:
        """The projects that some source is about."""
        return sorted({project for coverage in self.coverage for project in coverage.projects})

    @cached_property
    def coverage(self) -> list[Coverage]:
        return [rows.read_coverage(row) for row in self.query("SELECT * FROM coverage ORDER BY source")]

    def releases(self, project: str | None = None) -> list[Node]:
        """Oldest first; those that a text only cites are among them."""
        found = self.nodes(self.keys_of_type(NodeType.RELEASE, project)).values()
        return sorted(found, key=lambda node: (release_order(node.key), node.key))

    @cached_property
    def taxonomy(self) -> "Taxonomy":
        from changegraph.ontology.taxonomy import Taxonomy

        return Taxonomy.load(self.taxonomy_sources())

    def taxonomy_sources(self) -> list[Source]:
        stored = self.query("SELECT * FROM taxonomies ORDER BY source")
        return [Source(name, turtle, "taxonomy") for name, turtle in stored]


@lru_cache(maxsize=4096)  # every answer's notes sort the releases
def release_order(key: str) -> versions.VersionOrder:
    return versions.order(keys.parts_of(key).name)


def _damaged(error: sqlite3.Error) -> WorkspaceError:
    return WorkspaceError(
        f"The workspace's {rows.FILE_NAME} is damaged ({error}). Run `changegraph rebuild`."
    )
