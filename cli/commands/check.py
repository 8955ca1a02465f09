"""`check`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from changegraph.cli import options
from changegraph.cli.options import CHECK_FAILED, opened
from changegraph.cli.terminal import print_json
from changegraph.errors import InputError


def check(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="The project's folder, or one lock file.")] = Path(),
    base: Annotated[
        str | None,
        typer.Option(
            metavar="REV",
            help="The commit to compare with. Default: HEAD, or the merge base if nothing is uncommitted.",
        ),
    ] = None,
    to: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME==VERSION", help="Check this upgrade instead; may be repeated."),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on `review` and `unknown` too.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Shorten nothing.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown, for a pull request.")] = False,
    sarif: Annotated[bool, typer.Option("--sarif", help="Print SARIF 2.1.0, for code scanning.")] = False,
    html: Annotated[bool, typer.Option("--html", help="Print one HTML page, to keep or share.")] = False,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """Check your code against each package that moved in the lock file. Exits 1 if a line of it fails.

    changegraph check --base origin/main
    """
    if markdown + sarif + html + as_json > 1:
        raise InputError("Give only one of --markdown, --sarif, --html and --json.")
    with opened(context, reading=False) as knowledge:
        result = knowledge.check(path, base=base, to=to or ())
    if as_json:
        print_json(result)
    elif sarif:
        from changegraph.cli.rendering.sarif import as_sarif

        print_json(as_sarif(result))
    elif html:
        from changegraph.cli.rendering.check_page import check_page

        sys.stdout.write(check_page(result, whole=everything))
    else:
        from changegraph.cli.rendering import checks

        if markdown:
            sys.stdout.write(checks.as_markdown(result, whole=everything))
        else:
            checks.print_check(result, whole=everything)
    if result.breaks or (strict and any(package.is_doubtful for package in result.packages)):
        raise typer.Exit(CHECK_FAILED)
