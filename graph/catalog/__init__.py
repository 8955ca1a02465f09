"""The graph as indexed SQLite tables, for the look-ups behind `ask`, `show`, `trace` and `list`.

The RDF store and the search indexes are made from it.
"""

import json
import sqlite3
import threading
import weakref
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from changegraph.errors import UndecodableError, UnknownKeyError, WorkspaceError
from changegraph.graph.catalog import rows
from changegraph.graph.catalog.texts import Texts
from changegraph.ontology import keys, versions
from changegraph.ontology.records import Coverage, Edge, Excerpt, Node, Place
from changegraph.ontology.sources import Source
from changegraph.ontology.vocabulary import NodeType, Relation, Role

if TYPE_CHECKING:
    from changegraph.ontology.taxonomy import Taxonomy

AMONG = "IN (SELECT value FROM json_each(?))"

_PAGE = 2_000  # rows


def listed(values: Iterable[str | int]) -> str:
    """The parameter for `AMONG`."""
    return json.dumps(list(values))


class Catalog:
    """Read-only, and safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._lock = threading.Lock()
        uri = f"{(folder / rows.FILE_NAME).resolve().as_uri()}?immutable=1"
        try:
            self._database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise _damaged(error) from error
        weakref.finalize(self, self._database.close).atexit = False  # a thread may be reading then

    def close(self) -> None:
        self._database.close()

    def define(self, name: str, function: Callable[[str], bool]) -> None:
        """Let queries call a function."""
        self._database.create_function(name, 1, function, deterministic=True)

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
        return self.nodes([key]).get(key)

    def node(self, key: str) -> Node:
        if node := self.get(key):
            return node
        raise UnknownKeyError(key)

    def nodes(self, wanted: Iterable[str]) -> dict[str, Node]:
        return {node.key: node for node in self._nodes(f"WHERE key {AMONG}", listed(wanted))}

    def _nodes(self, selection: str, *values: object) -> list[Node]:
        if not (found := self.query(f"SELECT * FROM nodes {selection}", *values)):
            return []
        places: dict[str, list[Place]] = defaultdict(list)
        sql = "SELECT DISTINCT key, source, line, end_line FROM descriptions JOIN excerpts ON id = excerpt"
        for key, source, line, end_line in self.query(
            f"{sql} WHERE key {AMONG}", listed(r[0] for r in found)
        ):
            places[key].append(Place(source, line, end_line))
        return [rows.read_node(row, tuple(sorted(places.get(row[0], ())))) for row in found]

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
        return self.edges_where(f"{column} {AMONG} {condition}", listed(ends), *values)

    def edges_where(self, condition: str, *values: object, limit: int = 0) -> list[Edge]:
        sql = f"SELECT * FROM edges WHERE {condition} ORDER BY subject, relation, object LIMIT ?"
        if not (found := self.query(sql, *values, limit or -1)):
            return []
        sql = f"SELECT * FROM evidence WHERE edge {AMONG} ORDER BY edge, position"
        quotes = self.query(sql, listed(row[0] for row in found))
        texts, evidence = self._texts(quote[5] for quote in quotes), defaultdict(list)
        for quote in quotes:
            evidence[quote[0]].append(rows.read_quote(quote[2:], texts))
        return [rows.read_edge(row, tuple(evidence[row[0]])) for row in found]

    def edges(self, relations: Collection[Relation] = (), limit: int = 0) -> tuple[int, list[Edge]]:
        """How many edges have these relations, and the first of them; limit 0 gives all."""
        condition, names = f"relation {AMONG}", listed(relations or Relation)
        total = self.query(f"SELECT count(*) FROM edges WHERE {condition}", names)[0][0]
        return total, self.edges_where(condition, names, limit=limit)

    def each_node(self) -> Iterator[Node]:
        """In the order of their keys: that of the rows depends on the workspace's past."""
        last = ""
        while page := self._nodes("WHERE key > ? ORDER BY key LIMIT ?", last, _PAGE):
            yield from page
            last = page[-1].key

    def each_edge(self) -> Iterator[Edge]:
        last = "", "", ""
        while page := self.edges_where("(subject, relation, object) > (?,?,?)", *last, limit=_PAGE):
            yield from page
            last = page[-1].subject, page[-1].relation, page[-1].object

    def each_excerpt(self) -> Iterator[tuple[int, Excerpt]]:
        last = -1
        while page := self._excerpts("WHERE id > ? ORDER BY id LIMIT ?", last, _PAGE):
            yield from page.items()
            last = max(page)

    def excerpts(self, ids: Iterable[int] | None = None, *, with_remarks: bool = False) -> dict[int, Excerpt]:
        """The excerpts with these ids, or all."""
        selection, values = ("", []) if ids is None else (f"WHERE id {AMONG}", [listed(ids)])
        return self._excerpts(selection, *values, with_remarks=with_remarks)

    def excerpts_at(self, source: str, line: int) -> list[Excerpt]:
        return list(self._excerpts("WHERE source = ? AND line = ?", source, line).values())

    def excerpts_like(self, project: str, pattern: str) -> list[Excerpt]:
        """A scan of their texts with SQL's LIKE, for the rare search that no index serves."""
        text = "(SELECT text FROM texts WHERE texts.id = text_id)"
        return list(self._excerpts(f"WHERE project = ? AND {text} LIKE ?", project, pattern).values())

    def _excerpts(self, selection: str, *values: object, with_remarks: bool = False) -> dict[int, Excerpt]:
        found = [
            (row, json.loads(row[-1])) for row in self.query(f"SELECT * FROM excerpts {selection}", *values)
        ]
        texts = self._texts(number for each in found for number in rows.texts_of_excerpt(*each))
        return {
            row[0]: rows.read_excerpt(row, lists, texts, with_remarks=with_remarks) for row, lists in found
        }

    def _texts(self, ids: Iterable[int]) -> Texts:
        return Texts(dict(self.query(f"SELECT id, text FROM texts WHERE id {AMONG}", listed(set(ids)))))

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
        selection = "WHERE id IN (SELECT excerpt FROM descriptions WHERE key = ?)"
        found = self._excerpts(selection, key, with_remarks=with_remarks).values()
        return sorted(found, key=lambda excerpt: (excerpt.role is Role.PROSE, excerpt.evidence))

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
