"""`suspects`."""

from typing import Annotated

import typer

from changegraph.cli import options
from changegraph.cli.batch import run_batch
from changegraph.cli.options import NOTHING_FOUND, opened
from changegraph.cli.terminal import print_json
from changegraph.errors import InputError, UnknownKeyError
from changegraph.records import Suspects


def suspects(
    context: typer.Context,
    key: Annotated[
        str | None, typer.Argument(help="A fix: its PR, hash or URL, a branch, or the issue that it closes.")
    ] = None,
    batch: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="One key a line (- for stdin); prints one JSON object a line."),
    ] = None,
    limit: options.Limit = 5,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """Rank the changes that probably introduced what a fix repairs, from its diff and blame.

    changegraph suspects 415
    """
    typed = (key or "").strip()
    if bool(typed) == bool(batch):
        raise InputError("Give one fix, as in `changegraph suspects 415`, or --batch FILE.")
    try:
        with opened(context) as knowledge:
            if batch:
                run_batch(batch, lambda line: knowledge.suspects(line, limit=limit), _failed)
                return
            found = knowledge.suspects(typed, limit=limit)
    except UnknownKeyError as error:
        if as_json:
            print_json(_failed(typed, str(error)))
        raise
    if as_json:
        print_json(found)
    else:
        from changegraph.cli.rendering.suspects import print_suspects

        print_suspects(found)
    raise typer.Exit(0 if found.suspects else NOTHING_FOUND)


def _failed(query: str, reason: str) -> Suspects:
    return Suspects(query, notes=(reason,))
