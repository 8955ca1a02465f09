"""`export` and `publish`."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from changegraph.cli import options
from changegraph.cli.options import opened
from changegraph.cli.terminal import harmless, print_json
from changegraph.knowledge_base import PUBLISHED_GRAPH


def export(
    context: typer.Context,
    keys: Annotated[
        list[str] | None, typer.Argument(metavar="[KEY]...", help="Export only what lies around these.")
    ] = None,
    form: Annotated[
        str | None,
        typer.Option("--format", help="turtle, ntriples, jsonld, rdfxml, graphml, csv or nodes-csv."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file, whose ending may tell the format.")
    ] = None,
    depth: Annotated[int, typer.Option(min=0, help="How many edges to follow from the keys.")] = 2,
    workspace: options.Workspace = None,
) -> None:
    """Write the graph, or a neighbourhood, for another program.

    changegraph export --output graph.ttl
    """
    for_terminal = io.BytesIO() if not output and sys.stdout.isatty() else None
    with opened(context) as knowledge:
        knowledge.export(output or for_terminal or sys.stdout.buffer, *keys or (), format=form, depth=depth)
    if for_terminal:
        print(harmless(for_terminal.getvalue().decode().replace("\r\n", "\n")).rstrip("\n"))


def publish(
    context: typer.Context,
    url: Annotated[str, typer.Argument(help="The store's Graph Store Protocol address.")],
    graph: Annotated[
        str, typer.Option(help="The IRI of the graph to replace, or 'default'.")
    ] = PUBLISHED_GRAPH,
    timeout: Annotated[
        float, typer.Option(min=0.001, help="Seconds to wait for each answer of the store.")
    ] = 600,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """Load the graph into a triple store. A failure leaves the earlier graph whole.

    changegraph publish http://localhost:7878/store
    """
    with opened(context) as knowledge:
        done = knowledge.publish(url, graph=graph, timeout=timeout)
    if as_json:
        print_json(done)
    else:
        print(harmless(f"Published {done.triples:,} triples to {done.url} as the graph {done.graph}."))
