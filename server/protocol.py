"""The query operation of the SPARQL 1.1 Protocol."""

import asyncio
import json
from collections.abc import Awaitable
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qs

from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from changegraph.errors import FormatError, QueryError
from changegraph.records import QueryResult
from changegraph.server import negotiation
from changegraph.server.routes import Served
from changegraph.server.settings import Limits

router = APIRouter()

_FORM = "application/x-www-form-urlencoded"
_DIRECT = "application/sparql-query"
_UPDATE = "application/sparql-update"
_WARNINGS = "Changegraph-Warnings"
_DATASET = ("default-graph-uri", "named-graph-uri")

_TEXT = {"type": "string"}
_TIMEOUT = {"name": "timeout", "in": "query", "schema": {"type": "number"}, "description": "In seconds."}
_QUERY = {"name": "query", "in": "query", "required": True, "schema": _TEXT}
_BODY = {
    "required": True,
    "content": {
        _DIRECT: {"schema": _TEXT},
        _FORM: {"schema": {"type": "object", "properties": {"query": _TEXT}, "required": ["query"]}},
    },
}
_RESULT: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {media_type: {} for media_type in negotiation.MEDIA_TYPES}}},
}


@router.get("/sparql", openapi_extra={"parameters": [_QUERY, _TIMEOUT]}, **_RESULT)
async def sparql(request: Request, service: Served) -> Response:
    """Run a SPARQL query. The Accept header chooses the format."""
    return await _answer(request, service, _fields(request.scope["query_string"]))


@router.post("/sparql", openapi_extra={"parameters": [_TIMEOUT], "requestBody": _BODY}, **_RESULT)
async def sparql_posted(request: Request, service: Served) -> Response:
    """Run a SPARQL query that is sent as a form, or as the whole body."""
    media_type, _, options = request.headers.get("content-type", "").lower().partition(";")
    media_type, charset = media_type.strip(), options.partition("charset=")[2].partition(";")[0].strip('" ')
    if media_type not in (_FORM, _DIRECT, _UPDATE) or charset not in ("", "utf-8"):
        message = f"Send the query in UTF-8, as {_DIRECT} or {_FORM}."
        raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, message)
    body = await _body(request, service.limits)
    if media_type == _FORM:
        return await _answer(request, service, _fields(request.scope["query_string"] + b"&" + body))
    fields = _fields(request.scope["query_string"])
    fields.setdefault("query" if media_type == _DIRECT else "update", []).append(_decoded(body))
    return await _answer(request, service, fields)


async def _answer(request: Request, service: Served, fields: dict[str, list[str]]) -> Response:
    query, choice = _query(fields), negotiation.choose(",".join(request.headers.getlist("accept")))
    try:
        result = await _while_connected(request, service.query(query, choice, _seconds(fields)))
    except FormatError as error:
        raise HTTPException(
            HTTPStatus.NOT_ACCEPTABLE,
            "No accepted type fits this query. Accept application/sparql-results+json for SELECT and ASK, "
            "and text/turtle for CONSTRUCT and DESCRIBE.",
        ) from error
    # The W3C formats have no place for a warning.
    warned = {_WARNINGS: json.dumps(result.warnings)} if result.warnings else {}
    return Response(result.text, media_type=result.media_type, headers={"Vary": "Accept", **warned})


async def _while_connected(request: Request, query: Awaitable[QueryResult]) -> QueryResult:
    """A client that gives up on a runaway query frees its place at once."""

    async def hang_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        running.cancel()

    running = asyncio.ensure_future(query)
    watching = asyncio.create_task(hang_up())
    try:
        await asyncio.wait([running])
    finally:
        watching.cancel()
        running.cancel()
    if running.cancelled():
        raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, "The client left before the reply.")
    return running.result()


def _query(fields: dict[str, list[str]]) -> str:
    if "update" in fields:
        raise QueryError("Updates are not allowed. Use `changegraph link` or `changegraph unlink`.")
    if named := [name for name in _DATASET if name in fields]:
        raise QueryError(f"{named[0]} is not allowed: everything is in the default graph. Remove it.")
    if len(fields.get("query", ())) != 1:
        raise QueryError("Give exactly one query, as the parameter `query` or as the body of a POST.")
    return fields["query"][0]


def _seconds(fields: dict[str, list[str]]) -> float | None:
    try:
        return float(fields["timeout"][0]) if "timeout" in fields else None
    except ValueError:
        raise QueryError("The timeout is no number. Give it in seconds.") from None


def _fields(encoded: bytes) -> dict[str, list[str]]:
    """Blank fields are dropped: forms send an empty default-graph-uri. Unknown ones are never read."""
    fields = parse_qs(encoded.decode("latin-1"), encoding="latin-1")
    return {name: [_decoded(v.encode("latin-1")) for v in values] for name, values in fields.items()}


def _decoded(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise QueryError("The request is not in UTF-8. Encode it so.") from None


async def _body(request: Request, limits: Limits) -> bytes:
    """It is counted as it comes, since a chunked one declares no length."""
    body = bytearray()
    try:
        async with asyncio.timeout(limits.seconds):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.request_bytes:
                    message = f"The request is larger than {limits.request_bytes:,} bytes. Shorten the query."
                    raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, "The request did not arrive whole. Retry.") from None
    return bytes(body)
