"""The triple store of one generation: written once, then only read."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from changegraph.errors import WorkspaceError
from changegraph.graph.rdf import triples
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.terms import PREFIXES, VOCABULARY_FILE

if TYPE_CHECKING:
    import rdflib
    from pyoxigraph import Store

_TEXT_FILE = "triples.nt"


def write_store(folder: Path, nodes: Iterable[Node], edges: Iterable[Edge], taxonomy: Taxonomy) -> int:
    """Both steps at once."""
    write_triples(folder, nodes, edges, taxonomy)
    return load_store(folder)


def write_triples(folder: Path, nodes: Iterable[Node], edges: Iterable[Edge], taxonomy: Taxonomy) -> None:
    """Leave the graph as text in a new folder, for `load_store`."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / _TEXT_FILE).open("w", encoding="utf-8", errors="replace", newline="") as text:
        lines = triples(nodes, edges, taxonomy)
        while chunk := "".join(islice(lines, 4096)):
            text.write(chunk)


def load_store(folder: Path) -> int:
    """Turn that text and the OWL vocabulary into a store, and return the number of triples.

    No reader changes the files afterwards. A disk that is full or unwritable raises `OSError`.
    """
    try:
        count = _load(folder)
    finally:
        (folder / _TEXT_FILE).unlink(missing_ok=True)
    tidy(folder)
    return count


def tidy(folder: Path) -> None:
    """RocksDB's diary holds the folder's absolute path, and only a writer needs the lock."""
    for leftover in [*folder.glob("LOG*"), folder / "LOCK"]:
        leftover.unlink(missing_ok=True)


def _load(folder: Path) -> int:
    """The store has no `close`: it closes when this returns."""
    from pyoxigraph import RdfFormat, Store

    store = Store(folder)
    store.bulk_load(path=folder / _TEXT_FILE, format=RdfFormat.N_TRIPLES, lenient=True)
    store.load(path=VOCABULARY_FILE, format=RdfFormat.TURTLE)
    store.flush()
    return len(store)


def open_store(folder: Path) -> "Store":
    """Open for reading. It takes no lock and writes nothing, so any number of readers can share it."""
    from pyoxigraph import Store

    try:
        return Store.read_only(str(folder))
    except (OSError, RuntimeError) as error:
        raise damaged(error) from error


def damaged(error: Exception) -> WorkspaceError:
    reason = " ".join(str(error).split())
    return WorkspaceError(f"The triple store cannot be read ({reason}). Run `changegraph rebuild`.")


def to_rdflib(folder: Path) -> "rdflib.Graph":
    """A copy in memory, with the usual prefixes bound."""
    import rdflib
    from pyoxigraph import DefaultGraph, RdfFormat

    try:
        text = open_store(folder).dump(format=RdfFormat.N_TRIPLES, from_graph=DefaultGraph())
    except (OSError, RuntimeError) as error:
        raise damaged(error) from error
    graph = rdflib.Graph(bind_namespaces="none")
    for prefix, iri in PREFIXES.items():
        graph.bind(prefix, iri)
    return graph.parse(data=text, format="nt")
