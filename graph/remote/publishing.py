"""Replace a graph through the Graph Store Protocol, so that a failure leaves the earlier one whole.

A plain PUT cannot promise that: some stores clear the graph first, and then load as the data arrives.
"""

import io
import tempfile
import uuid
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import httpx2

from changegraph.errors import RemoteStoreError
from changegraph.graph.export import triples
from changegraph.graph.records import Publication
from changegraph.graph.remote.connection import (
    address,
    checked_graph,
    connected,
    shown,
)
from changegraph.graph.remote.graph_store import GraphStore, Progress


def publish(store: Path, count: int, url: str, graph: str, timeout: float, progress: Progress) -> Publication:
    """Load a staging graph first. Where the store takes updates, one MOVE then puts it in place."""
    target, graph = address(url), checked_graph(graph)
    staging = f"urn:changegraph:staging:{uuid.uuid4()}"
    with tempfile.TemporaryFile() as data, connected(target, timeout) as client:
        triples.write(triples.of_store(store), "ntriples", data)
        remote = GraphStore(client, target, progress)
        with ExitStack() as cleanup:
            cleanup.callback(remote.discard, staging)
            remote.put(staging, data)
            atomic = _move(remote, staging, graph, cleanup)
            if not atomic:
                _put_or_restore(remote, staging, graph, data)
    return Publication(shown(target), graph, count, atomic)


def _move(remote: GraphStore, staging: str, graph: str, cleanup: ExitStack) -> bool:
    """A store may still be moving when its answer fails, so the staging graph then stays."""
    try:
        return remote.move(staging, graph)
    except (RemoteStoreError, httpx2.HTTPError) as error:
        cleanup.pop_all()
        raise RemoteStoreError(
            f"The store failed while it moved the new graph into place ({str(error).rstrip('.')}). "
            f"What it has not moved is in <{staging}>. Publish again, then drop that graph."
        ) from None
    except KeyboardInterrupt:
        cleanup.pop_all()
        raise


def _put_or_restore(remote: GraphStore, staging: str, graph: str, data: IO[bytes]) -> None:
    with tempfile.NamedTemporaryFile(prefix="changegraph-earlier-", suffix=".nt", delete=False) as earlier:
        keep = False
        try:
            _require_whole(remote, staging, earlier, remote.save(graph, earlier))
            try:
                remote.put(graph, data)
            except (RemoteStoreError, httpx2.HTTPError, KeyboardInterrupt):
                keep = True
                _restore(remote, graph, earlier)
                keep = False
                raise
        finally:
            earlier.close()
            if not keep:
                Path(earlier.name).unlink()


def _require_whole(remote: GraphStore, staging: str, copy: IO[bytes], count: int) -> None:
    """A store may cut a download and report success. The copy is whole if it hands out a larger graph."""
    if not count:
        return
    with tempfile.TemporaryFile() as larger:
        remote.add(staging, copy)
        remote.add(staging, io.BytesIO(f"<{staging}> <{staging}> <{staging}> .\n".encode()))
        if remote.save(staging, larger) <= count:
            raise RemoteStoreError(
                f"Nothing was replaced: the store hands out no more than {count:,} triples, so the earlier "
                "graph cannot be saved first. Allow SPARQL updates, publish to a new --graph, or delete it."
            )


def _restore(remote: GraphStore, graph: str, earlier: IO[bytes]) -> None:
    try:
        remote.put(graph, earlier)
    except (RemoteStoreError, httpx2.HTTPError) as error:
        raise RemoteStoreError(
            f"The store failed while the graph was being replaced. "
            f"Its earlier triples are in {earlier.name}. "
            "Publish again once the store is back."
        ) from error
