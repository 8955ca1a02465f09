"""Write a resolved graph into a new catalog."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from changegraph.graph.catalog import rows
from changegraph.graph.resolution import ResolvedGraph
from changegraph.ontology.records import Excerpt
from changegraph.ontology.sources import Source


def write_catalog(
    folder: Path, graph: ResolvedGraph, taxonomies: Sequence[Source] = ()
) -> list[tuple[int, Excerpt]]:
    """Returns the excerpts with their ids, for the search indexes."""
    numbered = {(row := rows.excerpt_row(excerpt))[0]: (row, excerpt) for excerpt in graph.excerpts}
    with closing(sqlite3.connect(folder / rows.FILE_NAME)) as database:
        # An unfinished generation is never published, so the file needs no journal.
        database.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-65536;")
        database.executescript(rows.TABLES)
        insert = database.executemany
        insert("INSERT INTO nodes VALUES (?,?,?,?,?,?)", map(rows.node_row, graph.nodes))
        facets = (row for node in graph.nodes for row in rows.facet_rows(node))
        insert("INSERT OR IGNORE INTO facets VALUES (?,?,?)", facets)
        insert("INSERT INTO edges VALUES (?,?,?,?)", map(rows.edge_row, graph.edges))
        insert(
            "INSERT INTO excerpts VALUES (?,?,?,?,?)", (numbered[number][0] for number in sorted(numbered))
        )
        described = ((key, number) for number, (_, excerpt) in numbered.items() for key in excerpt.keys)
        insert("INSERT INTO descriptions VALUES (?,?)", described)
        insert("INSERT INTO coverage VALUES (?,?)", map(rows.coverage_row, graph.coverage))
        insert("INSERT INTO taxonomies VALUES (?,?)", ((source.name, source.text) for source in taxonomies))
        database.executescript(rows.INDEXES)
        database.commit()
    return [(number, excerpt) for number, (_, excerpt) in numbered.items()]
