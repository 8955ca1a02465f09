"""`backport` and `audit`."""

from typing import Annotated

import typer

from changegraph.cli import options
from changegraph.cli.options import CHECK_FAILED, opened
from changegraph.cli.terminal import print_json

Project = Annotated[str | None, typer.Option(help="The project, where the workspace holds several.")]


def backport(
    context: typer.Context,
    keys: Annotated[
        list[str], typer.Argument(metavar="KEY...", help="PRs, hashes, URLs, or the issues that they close.")
    ],
    onto: Annotated[
        str | None,
        typer.Option(metavar="REV", help="Leave out what this branch or tag has, and try the picks on it."),
    ] = None,
    project: Project = None,
    limit: Annotated[
        int, typer.Option(min=0, help="Show at most this many prerequisites; 0 shows all.")
    ] = 10,
    as_of: options.AsOf = None,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """List what must travel with a change to another branch, and the cherry-pick that takes it.

    changegraph backport 450 --onto release-3.1
    """
    with opened(context) as knowledge:
        plan = knowledge.backport(*keys, onto=onto, project=project, limit=limit, as_of=as_of)
    if as_json:
        print_json(plan)
    else:
        from changegraph.cli.rendering.backports import print_backport

        print_backport(plan)


def audit(
    context: typer.Context,
    rev: Annotated[str, typer.Argument(metavar="REV", help="A branch, tag or hash of an ingested clone.")],
    project: Project = None,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """List a branch's commits that have a known fix which it lacks. Exits 1 if there are any.

    changegraph audit release-3.1
    """
    with opened(context) as knowledge:
        findings = knowledge.audit(rev, project=project)
    if as_json:
        print_json(findings)
    else:
        from changegraph.cli.rendering.backports import print_audit

        print_audit(findings)
    raise typer.Exit(CHECK_FAILED if findings.required else 0)
