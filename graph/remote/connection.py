"""HTTP to a triple store, with its credentials kept out of every message."""

import os
from collections.abc import Generator, Iterator
from contextlib import contextmanager

import httpx2

from changegraph.errors import InputError, RemoteStoreError

DEFAULT_GRAPH = "default"
TOKEN_VARIABLE = "CHANGEGRAPH_STORE_TOKEN"

_LONGEST_COMPLAINT = 200
_REMEDIES = {
    401: f"Give USER:PASSWORD@ in the URL, or a token in {TOKEN_VARIABLE}.",
    403: "Check that the store is writable, and that these credentials may use it.",
    404: "Check the URL's path.",
    405: "Check the URL's path.",
}


def address(url: str) -> httpx2.URL:
    try:
        parsed = httpx2.URL(url)
    except httpx2.InvalidURL:
        parsed = httpx2.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise InputError("That is no web address. Give one such as http://localhost:7878/store.")
    return parsed


def checked_graph(graph: str) -> str:
    from pyoxigraph import NamedNode

    try:
        return graph if graph == DEFAULT_GRAPH else NamedNode(graph).value
    except ValueError:
        raise InputError(f"'{graph}' is no graph name. Give an IRI, or '{DEFAULT_GRAPH}'.") from None


def shown(url: httpx2.URL) -> str:
    return str(url.copy_with(userinfo=b"", query=None))


class _Login(httpx2.Auth):
    """Basic, then Digest if that is refused. Virtuoso wants Digest, so it never sees the bare password."""

    def __init__(self, url: httpx2.URL) -> None:
        self._basic = httpx2.BasicAuth(url.username, url.password)
        self._digest = httpx2.DigestAuth(url.username, url.password)
        self._is_basic = not url.path.rstrip("/").endswith("-auth")

    def auth_flow(self, request: httpx2.Request) -> Generator[httpx2.Request, httpx2.Response, None]:
        if self._is_basic:
            response = yield next(self._basic.auth_flow(request))
            if response.status_code != httpx2.codes.UNAUTHORIZED:
                return
            self._is_basic = False
            del request.headers["Authorization"]
        yield from self._digest.auth_flow(request)


@contextmanager
def connected(url: httpx2.URL, timeout: float) -> Iterator[httpx2.Client]:
    """It follows no redirect, so that credentials stay with the host that they were given for."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (token.isascii() and token.isprintable()):
        raise InputError(f"{TOKEN_VARIABLE} holds characters that no token has. Set it again.")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    login = _Login(url) if url.userinfo else None
    try:
        with httpx2.Client(headers=headers, timeout=timeout, auth=login) as client:
            yield client
    except httpx2.HTTPError as error:
        reason = str(error) or type(error).__name__
        raise RemoteStoreError(
            f"No answer from {shown(url)} ({reason}). Check that the store is running."
        ) from None


def require_success(response: httpx2.Response) -> None:
    if not response.is_success:
        said = " ".join(response.read().decode(errors="replace").split())[:_LONGEST_COMPLAINT]
        remedy = _REMEDIES.get(response.status_code, "See the store's log.")
        answer = f"{response.status_code} {said or response.reason_phrase}".rstrip(".")
        raise RemoteStoreError(f"{shown(response.url)} answered {answer}. {remedy}")
