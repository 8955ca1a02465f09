"""The graph, or a piece of it, in other programs' formats. Everything is written as a stream."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from changegraph.errors import FormatError, InputError
from changegraph.graph.catalog import Catalog
from changegraph.graph.export import tables, triples
from changegraph.graph.records import Neighbourhood
from changegraph.ontology.records import Edge, Node

__all__ = ["export", "format_for"]

FORMATS = (*triples.MEDIA_TYPES, "graphml", "csv", "nodes-csv")
_BY_SUFFIX = {
    ".ttl": "turtle",
    ".nt": "ntriples",
    ".jsonld": "jsonld",
    ".rdf": "rdfxml",
    ".graphml": "graphml",
    ".csv": "csv",
}


def format_for(named: str | None, output: BinaryIO | str | os.PathLike[str]) -> str:
    """The named format, else the one that the file's ending tells, else Turtle."""
    suffix = Path(output).suffix.lower() if isinstance(output, str | os.PathLike) else ""
    chosen = named.lower() if named else _BY_SUFFIX.get(suffix, suffix or "turtle")
    if chosen not in FORMATS:
        raise FormatError(f"'{chosen}' tells no format. Give --format with one of: {', '.join(FORMATS)}.")
    return chosen


def export(
    catalog: Catalog,
    store: Callable[[], Path],
    piece: Neighbourhood | None,
    form: str,
    output: BinaryIO | str | os.PathLike[str],
) -> None:
    nodes: Iterable[Node] = piece.nodes if piece else catalog.each_node()
    edges: Iterable[Edge] = piece.edges if piece else catalog.each_edge()
    with _opened(output) as stream:
        if form == "graphml":
            tables.write_graphml(nodes, edges, stream)
        elif form == "csv":
            tables.write_edges(edges, stream)
        elif form == "nodes-csv":
            tables.write_nodes(nodes, stream)
        elif piece:
            triples.write(triples.of_piece(piece, catalog.taxonomy), form, stream)
        else:
            triples.write(triples.of_store(store()), form, stream)


@contextmanager
def _opened(output: BinaryIO | str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file appears whole or not at all, so a failed export leaves an earlier one alone."""
    if not isinstance(output, str | os.PathLike):
        yield output
        return
    path = Path(output).resolve()
    is_device = path.exists() and not path.is_file()
    draft = path if is_device else path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as stream:
            yield stream
        if not is_device:
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {output} ({error.strerror or error}). Name another file.") from error
    finally:
        if not is_device and draft.exists():
            draft.unlink()
