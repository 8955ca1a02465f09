"""`serve` and `mcp`."""

import os
from importlib.util import find_spec
from typing import Annotated

import typer

from changegraph.cli import options
from changegraph.cli.options import opened
from changegraph.cli.terminal import tell
from changegraph.errors import MissingExtraError
from changegraph.server.settings import TOKEN_VARIABLE, Access, Limits

Timeout = Annotated[float, typer.Option(min=0.001, help="Give up on a request after this many seconds.")]


def serve(
    context: typer.Context,
    host: Annotated[
        str, typer.Option(help=f"The address to listen on. Any but loopback needs ${TOKEN_VARIABLE}.")
    ] = Access.host,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes a free one.")] = 8642,
    names: Annotated[
        list[str] | None,
        typer.Option("--allow-host", metavar="NAME", help="A further name that clients call the server by."),
    ] = None,
    timeout: Timeout = Limits.seconds,
    queries: Annotated[
        int, typer.Option(min=1, help="Run at most this many SPARQL queries at once.")
    ] = Limits.queries,
    workspace: options.Workspace = None,
) -> None:
    """Serve the explorer, a JSON API and a SPARQL endpoint, read-only.

    changegraph serve --port 8642
    """
    _require("`changegraph serve`", "server", "fastapi", "uvicorn")
    from changegraph.server import listening

    access = Access(host, os.environ.get(TOKEN_VARIABLE, "").strip() or None, tuple(names or ()))
    with opened(context) as knowledge:
        knowledge.stats()  # a missing or damaged workspace is reported now, not to each client
        if knowledge.uses_sample:
            knowledge.ask("what changed?")  # embeds the sample once, which would hold up the first clients

    def announce(url: str) -> None:
        print(url, flush=True)
        tell(f"The explorer is at {url}, SPARQL at /sparql, the API in /openapi.json. Ctrl-C stops.")

    listening.serve(knowledge, access, port, Limits(timeout, queries), announce)


def mcp(context: typer.Context, timeout: Timeout = 60, workspace: options.Workspace = None) -> None:
    """Answer a coding assistant over the Model Context Protocol, on standard input and output.

    changegraph mcp --workspace ~/project/.changegraph
    """
    _require("`changegraph mcp`", "mcp", "mcp")
    from changegraph.server.assistant.host import create_server

    with opened(context) as knowledge:
        if not knowledge.uses_sample:  # that is built on first use: hosts wait only briefly for a start
            knowledge.stats()
        create_server(knowledge, Limits(timeout)).run("stdio")


def _require(purpose: str, extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise MissingExtraError(purpose, extra)
