"""The triple store of one generation: written once from its catalog, then only read."""

from collections.abc import Iterable, Iterator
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

BATCH_CHARACTERS = 40_000_000  # of N-Triples; loading takes about eight times that in memory


def write_store(folder: Path, nodes: Iterable[Node], edges: Iterable[Edge], taxonomy: Taxonomy) -> None:
    """Write the graph and the OWL vocabulary into a new folder. No reader changes the files afterwards.

    A disk that is full or unwritable raises `OSError`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    _load(folder, _batches(triples(nodes, edges, taxonomy)))
    # RocksDB's diary holds the folder's absolute path, and only a writer needs the lock.
    for leftover in [*folder.glob("LOG*"), folder / "LOCK"]:
        leftover.unlink(missing_ok=True)


def _load(folder: Path, batches: Iterable[bytes]) -> None:
    """The store has no `close`: it closes when this returns."""
    from concurrent.futures import Future, ThreadPoolExecutor

    from pyoxigraph import RdfFormat, Store

    store = Store(folder)
    loads: list[Future[None]] = []
    with ThreadPoolExecutor(1) as beside:  # Oxigraph loads one batch while the next is made
        for batch in batches:
            if loads:
                loads[-1].result()
            loads.append(beside.submit(store.bulk_load, batch, RdfFormat.N_TRIPLES, lenient=True))
    loads[-1].result()
    store.load(path=VOCABULARY_FILE, format=RdfFormat.TURTLE)
    store.flush()
    if len(loads) > 1:  # or every query would have to look into each batch
        store.optimize()


def _batches(lines: Iterable[str]) -> Iterator[bytes]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        if (size := size + len(line)) > BATCH_CHARACTERS:
            yield "".join(batch).encode(errors="replace")
            batch, size = [], 0
    yield "".join(batch).encode(errors="replace")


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
