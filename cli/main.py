"""The `changegraph` command: its list of commands, and how errors become exit codes."""

import io
import os
import sys
import traceback
from collections.abc import Callable
from typing import Annotated

import typer

from changegraph.cli.commands import (
    backport,
    browsing,
    corrections,
    questions,
    serving,
    sharing,
    sparql,
    suspects,
    upgrade,
    workspace,
)
from changegraph.cli.options import GlobalOptions, Workspace
from changegraph.cli.terminal import tell
from changegraph.errors import ChangegraphError

_UNEXPECTED = 3

app = typer.Typer(
    help="A knowledge graph of software change. Every claim shows its sentence.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_PANELS: dict[str, dict[str, Callable[..., None]]] = {
    "Ask": {
        "ask": questions.ask,
        "trace": questions.trace,
        "suspects": suspects.suspects,
        "upgrade": upgrade.upgrade,
        "show": browsing.show,
        "list": browsing.list_nodes,
        "edges": browsing.edges,
        "sparql": sparql.sparql,
    },
    "Backport": {"backport": backport.backport, "audit": backport.audit},
    "Build": {
        "ingest": workspace.ingest,
        "sources": workspace.sources,
        "forget": workspace.forget,
        "rebuild": workspace.rebuild,
        "stats": workspace.stats,
        "validate": workspace.validate,
    },
    "Correct": {"explain": corrections.explain, "link": corrections.link, "unlink": corrections.unlink},
    "Share": {
        "serve": serving.serve,
        "mcp": serving.mcp,
        "export": sharing.export,
        "publish": sharing.publish,
    },
}
for _panel, _commands in _PANELS.items():
    for _name, _command in _commands.items():
        app.command(_name, rich_help_panel=_panel)(_command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"changegraph {version('changegraph')}")
        raise typer.Exit


@app.callback()
def _global_options(
    context: typer.Context,
    workspace: Workspace = None,
    traceback: Annotated[bool, typer.Option("--traceback", help="Show the traceback of an error.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    options = context.ensure_object(GlobalOptions)
    options.workspace, options.traceback = workspace, traceback


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a terminal that lacks a character still gets the rest
    options = GlobalOptions()
    try:
        app(obj=options, prog_name="changegraph")
    except BrokenPipeError:  # the reader has seen enough; nothing more may be flushed to it
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:  # noqa: BLE001 - the contract allows no traceback unless it is asked for
        if options.traceback:
            traceback.print_exc()
        if isinstance(error, ChangegraphError):
            tell(str(error), "error", "red")
            sys.exit(error.exit_code)
        tell(f"{type(error).__name__}: {error}. `changegraph --traceback …` shows where.", "error", "red")
        sys.exit(_UNEXPECTED)
