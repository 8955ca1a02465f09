"""The requests of the SPARQL Graph Store Protocol, and the one update that swaps two graphs."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

import httpx2
from pyoxigraph import RdfFormat, parse

from changegraph.errors import RemoteStoreError
from changegraph.graph.remote.connection import DEFAULT_GRAPH, require_success, shown

Progress = Callable[[str, int, int], None]

_NTRIPLES = RdfFormat.N_TRIPLES.media_type
_CHUNK = 1 << 20
# Where each store keeps its update service, by the end of its graph store's path.
_UPDATE_PATHS = {
    "/store": "/update",  # Oxigraph
    "/data": "/update",  # Fuseki
    "/rdf-graphs/service": "/statements",  # GraphDB and RDF4J
    "/sparql/gsp": "/sparql",  # Neptune
    "/sparql-graph-crud-auth": "/sparql-auth",  # Virtuoso
    "/sparql-graph-crud": "/sparql",
}


@dataclass(frozen=True)
class _Upload:
    """Unlike a generator, it can be sent again when the store asks for a login."""

    data: IO[bytes]
    size: int
    progress: Progress

    def __iter__(self) -> Iterator[bytes]:
        self.data.seek(0)
        while chunk := self.data.read(_CHUNK):
            yield chunk
            self.progress("Uploading (MB)", self.data.tell() // _CHUNK, self.size // _CHUNK or 1)


class GraphStore:
    def __init__(self, client: httpx2.Client, url: httpx2.URL, progress: Progress) -> None:
        self._client = client
        self._url = url
        self._progress = progress

    def put(self, graph: str, data: IO[bytes]) -> None:
        self._upload("PUT", graph, data)

    def add(self, graph: str, data: IO[bytes]) -> None:
        self._upload("POST", graph, data)

    def save(self, graph: str, copy: IO[bytes]) -> int:
        """Returns how many triples arrived."""
        with self._client.stream("GET", self._of(graph), headers={"Accept": _NTRIPLES}) as response:
            if response.status_code != httpx2.codes.NOT_FOUND:
                require_success(response)
                copy.writelines(response.iter_bytes())
        copy.seek(0)
        try:
            return sum(1 for _ in parse(copy, RdfFormat.N_TRIPLES, lenient=True))
        except SyntaxError:
            raise RemoteStoreError(
                f"Nothing was replaced: {shown(self._url)} sent no N-Triples of the earlier graph. "
                "Check the URL's path, or publish to a new --graph."
            ) from None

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

    def _upload(self, method: str, graph: str, data: IO[bytes]) -> None:
        content = _Upload(data, data.seek(0, 2), self._progress)
        headers = {"Content-Type": _NTRIPLES, "Content-Length": str(content.size)}
        require_success(self._client.request(method, self._of(graph), content=content, headers=headers))

    def _of(self, graph: str) -> httpx2.URL:
        return self._url.copy_merge_params(
            {DEFAULT_GRAPH: ""} if graph == DEFAULT_GRAPH else {"graph": graph}
        )
