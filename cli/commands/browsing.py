"""`show`, `list` and `edges`."""

from typing import Annotated

import typer

from changegraph.cli import options
from changegraph.cli.options import filters_of, opened
from changegraph.cli.terminal import print_json
from changegraph.errors import UnknownKeyError
from changegraph.ontology.vocabulary import NodeType, Relation


def show(
    context: typer.Context,
    key: Annotated[str, typer.Argument(help="A key, number, hash, URL, release, API or card.")],
    limit: Annotated[
        int, typer.Option(min=0, help="Print at most this many of each section; 0 prints all.")
    ] = 12,
    as_of: options.AsOf = None,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """Show a change, an API's timeline, what bears on a card, or a release.

    changegraph show torch.qr
    """
    try:
        with opened(context) as knowledge:
            overview = knowledge.show(key, as_of=as_of)
    except UnknownKeyError as error:
        if as_json:
            print_json({"node": None, "edges": [], "notes": [str(error)]})
        raise
    if as_json:
        print_json(overview)
    else:
        from changegraph.cli.rendering.overviews import print_overview

        print_overview(overview, limit)


def list_nodes(
    context: typer.Context,
    types: Annotated[list[NodeType] | None, typer.Option("--type", help="Only nodes of this type.")] = None,
    limit: options.Limit = 50,
    projects: options.Projects = None,
    releases: options.Releases = None,
    kinds: options.Kinds = None,
    backends: options.Backends = None,
    hardware: options.Hardware = None,
    components: options.Components = None,
    statuses: options.Statuses = None,
    since: options.Since = None,
    until: options.Until = None,
    as_of: options.AsOf = None,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """List nodes, of every type unless filtered.

    changegraph list --kind breaking --release 2.14
    """
    with opened(context) as knowledge:
        found = knowledge.list(types=types or (), filters=filters_of(context), limit=limit, as_of=as_of)
    if as_json:
        print_json(found)
    else:
        from changegraph.cli.rendering.listings import print_nodes

        print_nodes(found)


def edges(
    context: typer.Context,
    relations: Annotated[
        list[Relation] | None, typer.Option("--relation", help="Only this relation; may be repeated.")
    ] = None,
    limit: options.Limit = 50,
    as_of: options.AsOf = None,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """List edges, each with its sentence.

    changegraph edges --relation fixes-regression-of
    """
    with opened(context) as knowledge:
        found = knowledge.edges(relations=relations or (), limit=limit, as_of=as_of)
    if as_json:
        print_json(found)
    else:
        from changegraph.cli.rendering.listings import print_edges

        print_edges(found)
