"""Write a resolved graph into a new catalog."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from operator import itemgetter
from pathlib import Path

from changegraph.graph.catalog import rows
from changegraph.graph.resolution import ResolvedGraph
from changegraph.ontology.records import Edge, Excerpt, Node
from changegraph.ontology.sources import Source


def write_catalog(
    folder: Path, graph: ResolvedGraph, taxonomies: Sequence[Source] = ()
) -> list[tuple[int, Excerpt]]:
    """Returns the excerpts with their ids, for the search indexes."""
    (folder / rows.FILE_NAME).unlink(missing_ok=True)
    with closing(open_draft(folder)) as database:
        database.executescript(rows.TABLES)
        insert_nodes(database, graph.nodes)
        insert_edges(database, graph.edges)
        excerpts = insert_excerpts(database, graph.excerpts)
        insert = database.executemany
        insert("INSERT INTO coverage VALUES (?,?)", map(rows.coverage_row, graph.coverage))
        insert("INSERT INTO taxonomies VALUES (?,?)", ((source.name, source.text) for source in taxonomies))
        database.executescript(rows.INDEXES)
        database.commit()
    return excerpts


def open_draft(folder: Path) -> sqlite3.Connection:
    """An unfinished generation is never published, so the file needs no journal."""
    database = sqlite3.connect(folder / rows.FILE_NAME)
    database.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-65536;")
    return database


def insert_nodes(database: sqlite3.Connection, nodes: Sequence[Node]) -> None:
    database.executemany("INSERT INTO nodes VALUES (?,?,?,?,?,?)", map(rows.node_row, nodes))
    # A B-tree fills several times quicker in its own order.
    facets = sorted((row for node in nodes for row in rows.facet_rows(node)), key=itemgetter(1))
    database.executemany("INSERT OR IGNORE INTO facets VALUES (?,?,?)", facets)


def insert_edges(database: sqlite3.Connection, edges: Iterable[Edge]) -> None:
    database.executemany("INSERT INTO edges VALUES (?,?,?,?)", map(rows.edge_row, edges))


def insert_excerpts(database: sqlite3.Connection, excerpts: Iterable[Excerpt]) -> list[tuple[int, Excerpt]]:
    numbered = {(row := rows.excerpt_row(excerpt))[0]: (row, excerpt) for excerpt in excerpts}
    ordered = (numbered[number][0] for number in sorted(numbered))
    database.executemany("INSERT INTO excerpts VALUES (?,?,?,?,?)", ordered)
    remarks = (rows.remarks_row(number, numbered[number][1]) for number in sorted(numbered))
    database.executemany("INSERT INTO remarks VALUES (?,?)", remarks)
    described = ((key, number) for number, (_, excerpt) in numbered.items() for key in excerpt.keys)
    database.executemany("INSERT INTO descriptions VALUES (?,?)", described)
    return [(number, excerpt) for number, (_, excerpt) in numbered.items()]
