"""Runs the web application under uvicorn."""

import socket
from collections.abc import Callable

import uvicorn

from changegraph.errors import InputError
from changegraph.knowledge_base import KnowledgeBase
from changegraph.server.app import create_app
from changegraph.server.settings import Access, Limits

_HEADER_BYTES = 16 * 1024
_SHUTDOWN_SECONDS = 2


def serve(
    knowledge: KnowledgeBase, access: Access, port: int, limits: Limits, announce: Callable[[str], None]
) -> None:
    """Serve until interrupted. `announce` is given the URL once it can be called; port 0 takes a free one."""
    config = uvicorn.Config(
        create_app(knowledge, access, limits),
        http="h11",  # the parser that bounds a request's head
        h11_max_incomplete_event_size=limits.request_bytes + _HEADER_BYTES,
        ws="none",
        log_level="warning",
        access_log=False,  # URLs hold what people ask
        server_header=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    with _listener(access.host, port) as listener:
        host = f"[{access.host}]" if ":" in access.host else access.host
        announce(f"http://{host}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise InputError(f"Cannot listen on {host}:{port} ({reason}). Change --host or --port.") from error
    # asyncio sets this only on sockets of its own making. Without it, each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
