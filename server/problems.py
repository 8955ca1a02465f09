"""The one shape of an error, and which HTTP status each gets."""

from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from changegraph import errors
from changegraph.records import as_json
from changegraph.server.lanes import BusyError, OverdueError
from changegraph.server.privacy import Privacy


@dataclass(frozen=True, slots=True)
class Problem:
    code: str
    message: str  # it names the remedy
    candidates: tuple[str, ...] = ()  # the keys that may have been meant


@dataclass(frozen=True, slots=True)
class Failure:
    error: Problem


# The first that fits decides.
_KINDS: tuple[tuple[type[errors.ChangegraphError], HTTPStatus, str], ...] = (
    (errors.AmbiguousKeyError, HTTPStatus.BAD_REQUEST, "ambiguous-key"),
    (errors.UnknownKeyError, HTTPStatus.NOT_FOUND, "unknown-key"),
    (errors.QueryError, HTTPStatus.BAD_REQUEST, "bad-query"),
    (errors.InputError, HTTPStatus.BAD_REQUEST, "bad-request"),
    (errors.QueryTimeoutError, HTTPStatus.GATEWAY_TIMEOUT, "timeout"),
    (errors.GitTimeoutError, HTTPStatus.GATEWAY_TIMEOUT, "timeout"),
    (OverdueError, HTTPStatus.GATEWAY_TIMEOUT, "timeout"),
    (BusyError, HTTPStatus.SERVICE_UNAVAILABLE, "busy"),
    (errors.WorkspaceError, HTTPStatus.INTERNAL_SERVER_ERROR, "workspace"),
    (errors.ChangegraphError, HTTPStatus.INTERNAL_SERVER_ERROR, "failure"),
)
_REFUSALS = {
    HTTPStatus.BAD_REQUEST: "bad-request",
    HTTPStatus.UNAUTHORIZED: "unauthorized",
    HTTPStatus.FORBIDDEN: "forbidden",
    HTTPStatus.NOT_FOUND: "not-found",
    HTTPStatus.METHOD_NOT_ALLOWED: "method-not-allowed",
    HTTPStatus.NOT_ACCEPTABLE: "not-acceptable",
    HTTPStatus.REQUEST_TIMEOUT: "timeout",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "too-large",
    HTTPStatus.REQUEST_URI_TOO_LONG: "too-large",
    HTTPStatus.UNSUPPORTED_MEDIA_TYPE: "unsupported-media-type",
}
_REMEDIES = {
    HTTPStatus.NOT_FOUND: "There is no such page. /openapi.json lists the routes.",
    HTTPStatus.METHOD_NOT_ALLOWED: "This server only reads. Use GET, or POST to /sparql.",
}


def failure(status: int, problem: Problem, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse(as_json(Failure(problem)), status, headers)


def refusal(error: HTTPException) -> JSONResponse:
    status = HTTPStatus(error.status_code)
    problem = Problem(_REFUSALS.get(status, "failure"), _REMEDIES.get(status, error.detail))
    return failure(status, problem, error.headers)


def report_problems(app: FastAPI, privacy: Privacy) -> None:
    @app.exception_handler(errors.ChangegraphError)
    async def named(request: Request, error: errors.ChangegraphError) -> JSONResponse:
        status, code = next((status, code) for kind, status, code in _KINDS if isinstance(error, kind))
        candidates = getattr(error, "candidates", None) or getattr(error, "suggestions", ())
        headers = {"Retry-After": "1"} if isinstance(error, BusyError) else None
        return failure(status, Problem(code, privacy.text(str(error)), candidates), headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        faults = (f"Parameter '{fault['loc'][1]}': {fault['msg']}." for fault in error.errors()[:3])
        return failure(HTTPStatus.BAD_REQUEST, Problem("bad-request", " ".join(faults)))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        return refusal(error)

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> JSONResponse:
        message = f"The server failed ({type(error).__name__}). Its log shows where."
        return failure(HTTPStatus.INTERNAL_SERVER_ERROR, Problem("failure", message))
