"""`upgrade`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from changegraph.cli import options
from changegraph.cli.options import CHECK_FAILED, opened
from changegraph.cli.terminal import print_json, tell
from changegraph.errors import InputError


def upgrade(
    context: typer.Context,
    project: Annotated[str, typer.Argument(help="The project that you depend on.")],
    from_version: Annotated[str, typer.Argument(metavar="FROM", help="The version that you have.")],
    to_version: Annotated[
        str, typer.Argument(metavar="TO", help="The version to go to, 'latest' or 'unreleased'.")
    ],
    uses: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="Keep what touches this code, which is never run; may be repeated."
        ),
    ] = None,
    backends: Annotated[
        list[str] | None, typer.Option("--backend", help="Leave out what is only for other backends.")
    ] = None,
    hardware: Annotated[
        list[str] | None, typer.Option("--hardware", help="Leave out what is only for other hardware.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Shorten nothing, and keep what your code does not name.")
    ] = False,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if the upgrade breaks your code.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown, for a ticket.")] = False,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """List what breaks, changes or is deprecated between two versions, and where your code uses it.

    changegraph upgrade pytorch 2.9 2.14 --uses src
    """
    if check and not uses:
        raise InputError("--check needs your code. Add --uses PATH.")
    if markdown and as_json:
        raise InputError("Give --markdown or --json, not both.")
    with opened(context) as knowledge:
        report = knowledge.upgrade(
            project,
            from_version,
            to_version,
            backends=backends or (),
            hardware=hardware or (),
            uses=uses or (),
            everything=everything,
        )
    if as_json:
        print_json(report)
    elif markdown:
        from changegraph.cli.rendering.upgrade_markdown import as_markdown

        sys.stdout.write(as_markdown(report, whole=everything))
    else:
        from changegraph.cli.rendering.upgrade import print_upgrade

        print_upgrade(report, whole=everything)
    if check and report.breaks_code:
        tell("A breaking change certainly touches your code.", "check failed", "red")
        raise typer.Exit(CHECK_FAILED)
    if check and (report.missing or report.skipped or report.unchecked):
        tell("No certain break was found, but not all could be checked; see the report.", "warning", "yellow")
