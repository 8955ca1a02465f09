"""Send a query to a SPARQL endpoint, under the same guard and with the same output as a local one."""

import time

import httpx2
from pyoxigraph import QueryResultsFormat, RdfFormat, Store, parse_query_results

from changegraph.errors import QueryError, QueryTimeoutError, RemoteStoreError
from changegraph.graph.records import QueryResult
from changegraph.graph.remote.connection import (
    DEFAULT_GRAPH,
    address,
    checked_graph,
    connected,
    require_success,
    shown,
)
from changegraph.graph.sparql import check_query, formats
from changegraph.ontology.terms import PREFIXES

_PROLOGUE = "".join(f"PREFIX {prefix}: <{iri}> " for prefix, iri in PREFIXES.items())


def query_endpoint(
    url: str,
    graph: str,
    query: str,
    format: str | tuple[str | None, str | None] | None,
    timeout: float,
    most_bytes: int,
) -> QueryResult:
    endpoint, form = address(url), check_query(query)
    name, media_type = formats.choose(form, format)
    fields = {"query": _PROLOGUE + query}
    if checked_graph(graph) != DEFAULT_GRAPH:
        fields["default-graph-uri"] = graph
    accepted = RdfFormat.N_TRIPLES if form == "graph" else QueryResultsFormat.JSON
    body = _fetch(endpoint, fields, accepted.media_type, timeout, most_bytes)
    try:
        if form == "graph":
            received = Store()
            received.load(body, RdfFormat.N_TRIPLES)
            text = formats.write(received.query("CONSTRUCT WHERE { ?s ?p ?o }"), media_type, most_bytes)
        else:
            text = formats.write(parse_query_results(body, QueryResultsFormat.JSON), media_type, most_bytes)
    except SyntaxError:
        raise RemoteStoreError(f"{shown(endpoint)} sent no SPARQL results. Check the URL's path.") from None
    return QueryResult(form, name, media_type, text)


def _fetch(
    endpoint: httpx2.URL, fields: dict[str, str], accept: str, timeout: float, most_bytes: int
) -> bytes:
    late = QueryTimeoutError(
        f"The query was stopped after {timeout:g} seconds. Narrow it, or raise --timeout."
    )
    deadline, body = time.monotonic() + timeout, bytearray()
    with connected(endpoint, timeout) as client:
        try:
            with client.stream("POST", endpoint, data=fields, headers={"Accept": accept}) as response:
                require_success(response)
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > most_bytes:
                        raise QueryError(f"The result is larger than {most_bytes:,} bytes. Add a LIMIT.")
                    if time.monotonic() > deadline:
                        raise late
        except httpx2.ReadTimeout:
            raise late from None
    return bytes(body)
