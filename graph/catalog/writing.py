"""Write a resolved graph into a draft's catalog. Its records hold addresses in place of their texts."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from changegraph.graph.catalog import rows
from changegraph.ontology.records import Coverage, Edge, Excerpt, Node
from changegraph.ontology.sources import Source

_NODES_AT_ONCE = 5_000


def open_draft(folder: Path) -> sqlite3.Connection:
    """An unfinished generation is never published, so the file needs no journal."""
    database = sqlite3.connect(folder / rows.FILE_NAME)
    try:
        database.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA temp.journal_mode=OFF; PRAGMA synchronous=OFF;"
            f"PRAGMA cache_size=-65536; PRAGMA secure_delete=OFF; {rows.TEXTS}"
        )
    except sqlite3.Error:
        database.close()
        raise
    return database


def write_catalog(
    database: sqlite3.Connection,
    nodes: Iterable[Node],
    edges: Sequence[Edge],
    excerpts: Mapping[int, Excerpt],
    coverage: Iterable[Coverage],
    taxonomies: Sequence[Source] = (),
) -> None:
    """In place of any earlier graph. The texts stay."""
    for name, columns in rows.TABLES.items():
        database.executescript(f"DROP TABLE IF EXISTS {name}; CREATE TABLE {name} {columns}")
    insert_nodes(database, nodes)
    insert_edges(database, edges)
    insert_excerpts(database, excerpts)
    insert_coverage(database, coverage)
    database.executemany(
        "INSERT INTO taxonomies VALUES (?,?)", ((each.name, each.text) for each in taxonomies)
    )
    database.executescript(rows.INDEXES)


def numbered(excerpts: Iterable[Excerpt]) -> dict[int, Excerpt]:
    return {rows.excerpt_id(excerpt): excerpt for excerpt in excerpts}


def insert_nodes(database: sqlite3.Connection, nodes: Iterable[Node]) -> None:
    database.execute("CREATE TEMP TABLE IF NOT EXISTS new_facets (facet, value, key)")
    waiting = iter(nodes)
    while some := list(islice(waiting, _NODES_AT_ONCE)):
        database.executemany("INSERT INTO nodes VALUES (?,?,?,?,?,?,?,?,?)", map(rows.node_row, some))
        facets = (row for node in some for row in rows.facet_rows(node))
        database.executemany("INSERT INTO new_facets VALUES (?,?,?)", facets)
    # A B-tree fills several times quicker in its own order.
    database.execute("INSERT OR IGNORE INTO facets SELECT * FROM new_facets ORDER BY 1, 2, 3")
    database.execute("DELETE FROM new_facets")


def insert_edges(database: sqlite3.Connection, edges: Sequence[Edge]) -> None:
    (first,) = database.execute("SELECT coalesce(max(id), 0) + 1 FROM edges").fetchone()
    database.executemany(
        "INSERT INTO edges VALUES (?,?,?,?,?,?,?,?,?)",
        (rows.edge_row(*each) for each in enumerate(edges, first)),
    )
    quotes = (
        (number, position, *rows.quote_row(evidence))
        for number, edge in enumerate(edges, first)
        for position, evidence in enumerate(edge.evidence)
    )
    database.executemany("INSERT INTO evidence VALUES (?,?,?,?,?,?,?,?,?)", quotes)


def insert_excerpts(database: sqlite3.Connection, excerpts: Mapping[int, Excerpt]) -> None:
    ordered = (rows.excerpt_row(number, excerpts[number]) for number in sorted(excerpts))
    database.executemany(f"INSERT INTO excerpts VALUES ({','.join('?' * 16)})", ordered)
    described = sorted((key, number) for number, excerpt in excerpts.items() for key in excerpt.keys)
    database.executemany("INSERT INTO descriptions VALUES (?,?)", described)


def insert_coverage(database: sqlite3.Connection, coverage: Iterable[Coverage]) -> None:
    database.executemany("INSERT INTO coverage VALUES (?,?)", map(rows.coverage_row, coverage))
