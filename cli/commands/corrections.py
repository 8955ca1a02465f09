"""`explain`, `link` and `unlink`: find out why an edge is there, and put it right."""

from typing import Annotated

import typer

from changegraph.cli import options
from changegraph.cli.commands.workspace import report
from changegraph.cli.options import opened
from changegraph.cli.terminal import print_json
from changegraph.errors import InputError
from changegraph.ontology.vocabulary import Relation

Subject = Annotated[str, typer.Argument(help="The newer or acting change.")]
RelationName = Annotated[Relation, typer.Argument(metavar="RELATION", help="Such as fixes-regression-of.")]
Target = Annotated[str, typer.Argument(metavar="OBJECT")]
Reason = Annotated[str, typer.Option(help="Why; it is shown as the edge's evidence.")]


def explain(
    context: typer.Context,
    place: Annotated[str, typer.Argument(metavar="SOURCE:LINE")],
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """Show how a passage was read: its mentions, rules and edges.

    changegraph explain CHANGELOG.md:12
    """
    source, _, line = place.rpartition(":")
    if not source or not line.isdecimal():
        raise InputError(f"'{place}' is no place. Write it as SOURCE:LINE, such as CHANGELOG.md:12.")
    with opened(context) as knowledge:
        explained = knowledge.explain(source, int(line))
    if as_json:
        print_json({"passages": explained})
    else:
        from changegraph.cli.rendering.overviews import print_explanations

        print_explanations(explained)


def link(
    context: typer.Context,
    subject: Subject,
    relation: RelationName,
    target: Target,
    reason: Reason,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """Add an edge that no source states.

    changegraph link mill#415 fixes-regression-of mill#398 --reason "found by bisecting"
    """
    with opened(context, reading=False) as knowledge:
        update = knowledge.link(subject, relation, target, reason=reason)
    report(update, as_json=as_json)


def unlink(
    context: typer.Context,
    subject: Subject,
    relation: RelationName,
    target: Target,
    reason: Reason,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """Deny an edge, whatever the sources say.

    changegraph unlink mill#415 supersedes mill#400 --reason "they only share a file"
    """
    with opened(context, reading=False) as knowledge:
        update = knowledge.unlink(subject, relation, target, reason=reason)
    report(update, as_json=as_json)
