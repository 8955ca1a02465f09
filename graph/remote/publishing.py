"""Replace a graph through the Graph Store Protocol, so that a failure leaves the earlier one whole.

A plain PUT cannot promise that: some stores clear the graph first, and then load as the data arrives.
"""

import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

import httpx2

from changegraph.errors import RemoteStoreError
from changegraph.graph.export import triples
from changegraph.graph.records import Publication
from changegraph.graph.remote.connection import (
    DEFAULT_GRAPH,
    address,
    checked_graph,
    connected,
    require_success,
    shown,
)

Progress = Callable[[str, int, int], None]

_NTRIPLES = triples.MEDIA_TYPES["ntriples"]
_CHUNK = 1 << 20
# Where each store keeps its update service, by the end of its graph store's path.
_UPDATE_PATHS = {
    "/store": "/update",  # Oxigraph
    "/data": "/update",  # Fuseki
    "/rdf-graphs/service": "/statements",  # GraphDB and RDF4J
    "/sparql/gsp": "/sparql",  # Neptune
}


def publish(store: Path, count: int, url: str, graph: str, timeout: float, progress: Progress) -> Publication:
    """Load a staging graph first. Where the store takes updates, one MOVE then puts it in place."""
    target, graph = address(url), checked_graph(graph)
    staging = f"urn:changegraph:staging:{uuid.uuid4()}"
    with tempfile.TemporaryFile() as data, connected(target, timeout) as client:
        triples.write(triples.of_store(store), "ntriples", data)
        remote = _GraphStore(client, target, progress)
        try:
            remote.put(staging, data)
            atomic = remote.move(staging, graph)
        finally:
            remote.discard(staging)
        if not atomic:
            _put_or_restore(remote, graph, data)
    return Publication(shown(target), graph, count, atomic)


def _put_or_restore(remote: "_GraphStore", graph: str, data: IO[bytes]) -> None:
    with tempfile.NamedTemporaryFile(prefix="changegraph-earlier-", suffix=".nt", delete=False) as earlier:
        keep = False
        try:
            remote.save(graph, earlier)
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


def _restore(remote: "_GraphStore", graph: str, earlier: IO[bytes]) -> None:
    try:
        remote.put(graph, earlier)
    except (RemoteStoreError, httpx2.HTTPError) as error:
        raise RemoteStoreError(
            f"The store failed while the graph was being replaced. "
            f"Its earlier triples are in {earlier.name}. "
            "Publish again once the store is back."
        ) from error


class _GraphStore:
    def __init__(self, client: httpx2.Client, url: httpx2.URL, progress: Progress) -> None:
        self._client = client
        self._url = url
        self._progress = progress

    def put(self, graph: str, data: IO[bytes]) -> None:
        size = data.seek(0, 2)
        headers = {"Content-Type": _NTRIPLES, "Content-Length": str(size)}
        require_success(self._client.put(self._of(graph), content=self._chunks(data, size), headers=headers))

    def save(self, graph: str, copy: IO[bytes]) -> None:
        with self._client.stream("GET", self._of(graph), headers={"Accept": _NTRIPLES}) as response:
            if response.status_code != httpx2.codes.NOT_FOUND:
                require_success(response)
                copy.writelines(response.iter_bytes())

    def move(self, staging: str, graph: str) -> bool:
        """False, where no update service is found."""
        path = self._url.path.rstrip("/")
        known = (path.removesuffix(end) + other for end, other in _UPDATE_PATHS.items() if path.endswith(end))
        update = f"MOVE <{staging}> TO {'DEFAULT' if graph == DEFAULT_GRAPH else f'<{graph}>'}"
        if not (service := next(known, None)):
            return False
        response = self._client.post(self._url.copy_with(path=service), data={"update": update})
        if response.is_client_error:
            return False
        require_success(response)
        return True

    def discard(self, graph: str) -> None:
        with suppress(httpx2.HTTPError):  # the failure that matters is already on its way
            self._client.delete(self._of(graph))

    def _of(self, graph: str) -> httpx2.URL:
        return self._url.copy_merge_params(
            {DEFAULT_GRAPH: ""} if graph == DEFAULT_GRAPH else {"graph": graph}
        )

    def _chunks(self, data: IO[bytes], size: int) -> Iterator[bytes]:
        data.seek(0)
        while chunk := data.read(_CHUNK):
            yield chunk
            self._progress("Uploading (MB)", data.tell() // _CHUNK, size // _CHUNK or 1)
