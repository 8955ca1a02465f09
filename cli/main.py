"""The `changegraph` command: its list of commands, and how errors become exit codes."""

import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, cast

import typer

from changegraph.cli.options import GlobalOptions, Workspace
from changegraph.cli.terminal import tell
from changegraph.errors import ChangegraphError, InputError

_UNEXPECTED = 3
# Click's class, which typer does not export, and which its later versions carry a copy of.
_UsageError = cast("type[typer.BadParameter]", typer.BadParameter.__base__)
_SERVERS = ("serve", "mcp")
_OBJECTS_BETWEEN_COLLECTIONS = 500_000  # Python's 700 costs a short command a fifth of its time

# Each command's function, in its module under `commands`.
_PANELS: dict[str, dict[str, str]] = {
    "Ask": {
        "ask": "questions.ask",
        "trace": "questions.trace",
        "suspects": "suspects.suspects",
        "upgrade": "upgrade.upgrade",
        "check": "check.check",
        "show": "browsing.show",
        "list": "browsing.list_nodes",
        "edges": "browsing.edges",
        "sparql": "sparql.sparql",
    },
    "Backport": {"backport": "backport.backport", "audit": "backport.audit"},
    "Build": {
        "ingest": "workspace.ingest",
        "sources": "workspace.sources",
        "forget": "workspace.forget",
        "rebuild": "workspace.rebuild",
        "stats": "workspace.stats",
        "validate": "workspace.validate",
    },
    "Correct": {"explain": "corrections.explain", "link": "corrections.link", "unlink": "corrections.unlink"},
    "Share": {
        "serve": "serving.serve",
        "mcp": "serving.mcp",
        "export": "sharing.export",
        "publish": "sharing.publish",
    },
}


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"changegraph {version('changegraph')}")
        raise typer.Exit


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


def create_app(only: str | None = None) -> typer.Typer:
    """With every command, or with one: importing and preparing them all takes longer than a look-up."""
    app = typer.Typer(
        help="A knowledge graph of software change. Every claim shows its sentence.",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_global_options)
    for panel, commands in _PANELS.items():
        for name, home in commands.items():
            if only in (None, name):
                module, _, function = home.partition(".")
                command = getattr(import_module(f"changegraph.cli.commands.{module}"), function)
                app.command(name, rich_help_panel=panel)(command)
    return app


def _named_command(arguments: Sequence[str]) -> str | None:
    """None wherever all commands may be needed: for help, completion, or a misspelt name."""
    words = iter(arguments)
    for word in words:
        if word in ("-w", "--workspace"):
            next(words, None)
        elif word != "--traceback" and not word.startswith("--workspace="):
            return word if any(word in commands for commands in _PANELS.values()) else None
    return None


def _explain_usage(error: typer.BadParameter) -> None:
    if type(error).__name__ == "NoArgsIsHelpError":  # with rich, making it has printed the help
        print(error.format_message())
        return
    message = " ".join(error.format_message().split())
    stop = "" if message.rstrip(")").endswith((".", "?")) else "."
    command = error.ctx.command_path if error.ctx else "changegraph"
    tell(f"{message}{stop} See `{command} --help`.", "error", "red")


def run() -> None:
    command = _named_command(sys.argv[1:])
    if command not in _SERVERS:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a terminal that lacks a character still gets the rest
    options = GlobalOptions()
    try:
        sys.exit(create_app(command)(obj=options, prog_name="changegraph", standalone_mode=False) or 0)
    except _UsageError as error:
        _explain_usage(error)
        sys.exit(InputError.exit_code)
    except (BrokenPipeError, SystemExit) as end:  # typer and rich turn the first into exit code 1
        if not any(isinstance(cause, BrokenPipeError) for cause in (end, end.__context__)):
            raise
        # The reader has seen enough; nothing more may be flushed to it.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:  # noqa: BLE001 - the contract allows no traceback unless it is asked for
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt from None  # a compiled library that is loading turns it into ImportError
        if options.traceback:
            traceback.print_exc()
        if isinstance(error, ChangegraphError):
            tell(str(error), "error", "red")
            sys.exit(error.exit_code)
        tell(f"{type(error).__name__}: {error}. `changegraph --traceback …` shows where.", "error", "red")
        sys.exit(_UNEXPECTED)
    finally:
        gc.freeze()  # spares the interpreter its last collections
