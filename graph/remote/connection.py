"""HTTP to a triple store, with its credentials kept out of every message."""

import os
from collections.abc import Iterator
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


@contextmanager
def connected(url: httpx2.URL, timeout: float) -> Iterator[httpx2.Client]:
    """It follows no redirect, so that credentials stay with the host that they were given for."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (token.isascii() and token.isprintable()):
        raise InputError(f"{TOKEN_VARIABLE} holds characters that no token has. Set it again.")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        with httpx2.Client(headers=headers, timeout=timeout) as client:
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
