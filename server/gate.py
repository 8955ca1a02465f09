"""What every request passes first: who may ask, and how much they may send."""

import base64
import binascii
import hmac
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from changegraph.server.problems import refusal
from changegraph.server.settings import Access, Limits

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",  # any reply may change with the next generation
}


class Gate:
    def __init__(self, app: ASGIApp, access: Access, limits: Limits) -> None:
        self._app, self._access, self._limits = app, access, limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check(scope)
        except HTTPException as error:
            await refusal(error)(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    def _check(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        if not self._access.answers_to(_host_name("//" + headers.get("host", ""))):
            message = "The server does not go by this Host. Start it with --allow-host NAME to add one."
            raise HTTPException(HTTPStatus.FORBIDDEN, message)
        if _is_from_another_site(headers, scope["method"]):
            raise HTTPException(HTTPStatus.FORBIDDEN, "Pages of other sites may not use this server.")
        token = None if _holds_no_data(scope["path"]) else self._access.token
        if token and not hmac.compare_digest(_secret(headers.get("authorization", "")), token.encode()):
            raise HTTPException(
                HTTPStatus.UNAUTHORIZED,
                "Send the token as `Authorization: Bearer TOKEN`, or as the password of any user name.",
                {"WWW-Authenticate": "Bearer"},
            )
        if len(scope["query_string"]) > (most := self._limits.request_bytes):
            message = f"The URL is longer than {most:,} bytes. Shorten it."
            raise HTTPException(HTTPStatus.REQUEST_URI_TOO_LONG, message)


def _holds_no_data(path: str) -> bool:
    """The explorer must load before it can ask for the token."""
    return path == "/" or path.startswith("/explorer/")


def _host_name(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return "" if "@" in parts.netloc or parts.path else parts.hostname or ""


def _is_from_another_site(headers: Headers, method: str) -> bool:
    """Such a page could not read the reply, but could start queries and time them. Links stay usable."""
    if site := headers.get("sec-fetch-site"):
        follows_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        return site not in ("same-origin", "none") and not follows_link
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def _secret(authorization: str) -> bytes:
    """Many SPARQL clients know only Basic."""
    scheme, _, value = authorization.partition(" ")
    given = value.strip().encode("latin-1")
    if scheme.lower() == "basic":
        try:
            return base64.b64decode(given).partition(b":")[2]
        except binascii.Error:
            return b""
    return given if scheme.lower() == "bearer" else b""
