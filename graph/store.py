"""The triple store of one generation: written once or patched from the last, then only read."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from changegraph.errors import WorkspaceError
from changegraph.graph.rdf import triples
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.terms import PREFIXES, VOCABULARY_FILE

if TYPE_CHECKING:
    from concurrent.futures import Future

    import rdflib
    from pyoxigraph import Store

TRIPLES_A_BATCH = 300_000  # loading takes about a kilobyte of memory for each


@contextmanager
def writing_store(
    folder: Path, nodes: Iterable[Node], edges: Iterable[Edge], taxonomy: Taxonomy
) -> Iterator["Future[int]"]:
    """Write the graph and the OWL vocabulary into a new folder, and give the number of triples.

    Oxigraph loads beside the work of the block, without the interpreter's lock. No reader changes the files
    afterwards. A disk that is full or unwritable raises `OSError`.
    """
    from concurrent.futures import ThreadPoolExecutor

    folder.mkdir(parents=True, exist_ok=True)
    loader, thread = _Loader(folder), ThreadPoolExecutor(1)
    try:
        lines = triples(nodes, edges, taxonomy)
        loads: list[Future[None]] = []
        while text := "".join(islice(lines, TRIPLES_A_BATCH)):
            batch = folder / f"{len(loads)}.nt"  # batches wait on the disk, not in memory
            batch.write_bytes(text.encode(errors="replace"))
            loads.append(thread.submit(loader.load, batch))
        count = thread.submit(loader.finish, loads)
        yield count
        count.result()
    finally:
        thread.shutdown(cancel_futures=True)
        loader.close()
    tidy(folder)


class _Loader:
    def __init__(self, folder: Path) -> None:
        from pyoxigraph import Store

        self._store = Store(folder)

    def load(self, batch: Path) -> None:
        from pyoxigraph import RdfFormat

        self._store.bulk_load(batch.read_bytes(), RdfFormat.N_TRIPLES, lenient=True)
        batch.unlink()

    def finish(self, loads: list["Future[None]"]) -> int:
        from pyoxigraph import RdfFormat

        for load in loads:
            load.result()
        self._store.load(path=VOCABULARY_FILE, format=RdfFormat.TURTLE)
        self._store.flush()
        if len(loads) > 1:  # or every query would have to look into each batch
            self._store.optimize()
        return len(self._store)

    def close(self) -> None:
        """The store has no `close`: it closes when it is dropped."""
        del self._store


def tidy(folder: Path) -> None:
    """RocksDB's diary holds the folder's absolute path, and only a writer needs the lock."""
    for leftover in [*folder.glob("LOG*"), folder / "LOCK"]:
        leftover.unlink(missing_ok=True)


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
