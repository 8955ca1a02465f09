"""Send a query to a SPARQL endpoint, under the same guard and with the same output as a local one."""

import json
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
from changegraph.graph.sparql import formats
from changegraph.graph.sparql.guard import review_query
from changegraph.ontology.terms import PREFIXES

_PROLOGUE = "".join(f"PREFIX {prefix}: <{iri}> " for prefix, iri in PREFIXES.items())
# How Virtuoso tells that a result with status 200 is not whole, and how it answers an ASK.
_ROW_LIMIT, _STATE, _OUT_OF_TIME = "X-SPARQL-MaxRows", "X-SQL-State", "S1TAT"
_ASK_COLUMN = "__ASK_RETVAL"


def query_endpoint(
    url: str,
    graph: str,
    query: str,
    format: str | tuple[str | None, str | None] | None,
    timeout: float,
    most_bytes: int,
) -> QueryResult:
    endpoint, (form, warnings) = address(url), review_query(query)
    name, media_type = formats.choose(form, format)
    fields = {"query": _PROLOGUE + query}
    if checked_graph(graph) != DEFAULT_GRAPH:
        fields["default-graph-uri"] = graph
    accepted = RdfFormat.N_TRIPLES if form == "graph" else QueryResultsFormat.JSON
    body, server = _fetch(endpoint, fields, accepted.media_type, timeout, most_bytes)
    try:
        if form == "graph":
            received = Store()
            received.load(body, RdfFormat.N_TRIPLES)
            if server.startswith("Virtuoso"):
                _require_room_for(len(received), endpoint, timeout, most_bytes)
            text = formats.write(received.query("CONSTRUCT WHERE { ?s ?p ?o }"), media_type, most_bytes)
        else:
            body = _standard(body)
            text = formats.write(parse_query_results(body, QueryResultsFormat.JSON), media_type, most_bytes)
    except (SyntaxError, ValueError, KeyError):
        raise RemoteStoreError(f"{shown(endpoint)} sent no SPARQL results. Check the URL's path.") from None
    return QueryResult(form, name, media_type, text, warnings)


def _standard(results: bytes) -> bytes:
    """An ASK that was answered by a table of one row or none becomes yes or no."""
    if _ASK_COLUMN.encode() not in results[:200]:
        return results
    rows = json.loads(results)["results"]["bindings"]
    return json.dumps({"head": {}, "boolean": any(row[_ASK_COLUMN]["value"] != "0" for row in rows)}).encode()


def _require_room_for(triples: int, endpoint: httpx2.URL, timeout: float, most_bytes: int) -> None:
    """Virtuoso cuts a graph just past its limit and does not say so. It does for a table as long."""
    if triples > 1:
        probe = f"SELECT (1 AS ?row) {{ ?s ?p ?o . ?t ?q ?u }} LIMIT {triples - 1}"
        _fetch(endpoint, {"query": probe}, "text/csv", timeout, most_bytes)


def _require_whole(response: httpx2.Response) -> None:
    if limit := response.headers.get(_ROW_LIMIT):
        raise RemoteStoreError(
            f"{shown(response.url)} stops at {limit} rows, and the result reached that. "
            "Add a lower LIMIT and page with OFFSET, or raise the store's ResultSetMaxRows."
        )
    if response.headers.get(_STATE) == _OUT_OF_TIME:
        raise RemoteStoreError(
            f"{shown(response.url)} ran out of time and sent a part of the result. Narrow the query."
        )


def _fetch(
    endpoint: httpx2.URL, fields: dict[str, str], accept: str, timeout: float, most_bytes: int
) -> tuple[bytes, str]:
    """The body, and the name of the server."""
    late = QueryTimeoutError(
        f"The query was stopped after {timeout:g} seconds. Narrow it, or raise --timeout."
    )
    deadline, body = time.monotonic() + timeout, bytearray()
    with connected(endpoint, timeout) as client:
        try:
            with client.stream("POST", endpoint, data=fields, headers={"Accept": accept}) as response:
                require_success(response)
                _require_whole(response)
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > most_bytes:
                        raise QueryError(f"The result is larger than {most_bytes:,} bytes. Add a LIMIT.")
                    if time.monotonic() > deadline:
                        raise late
        except httpx2.ReadTimeout:
            raise late from None
    return bytes(body), response.headers.get("Server", "")
