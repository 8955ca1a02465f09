"""`sparql`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from changegraph.cli import options
from changegraph.cli.batch import STANDARD_INPUT, read_text
from changegraph.cli.options import opened
from changegraph.cli.terminal import harmless, print_json, tell
from changegraph.errors import InputError
from changegraph.knowledge_base import PUBLISHED_GRAPH, KnowledgeBase

TABLE = "table"
_QUERY_SUFFIXES = (".rq", ".sparql")
_LONGEST_PATH = 255


def sparql(
    context: typer.Context,
    query: Annotated[
        str | None, typer.Argument(help="A query, a file that holds one, or - for stdin.")
    ] = None,
    form: Annotated[
        str | None,
        typer.Option(
            "--format",
            help="table, json, csv, tsv, xml, turtle or ntriples. Default: a table, or Turtle for a graph.",
        ),
    ] = None,
    example: Annotated[str | None, typer.Option(metavar="NAME", help="Run a named example.")] = None,
    examples: Annotated[bool, typer.Option("--examples", help="Print the named examples.")] = False,
    timeout: Annotated[float, typer.Option(min=0.001, help="Stop the query after this many seconds.")] = 30,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="Ask this SPARQL endpoint instead.")
    ] = None,
    graph: Annotated[
        str, typer.Option(help="With --endpoint: the graph's IRI, or 'default'.")
    ] = PUBLISHED_GRAPH,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """Run a SPARQL query. The usual prefixes and cg: are predeclared.

    changegraph sparql 'SELECT ?k WHERE { ?c cg:requiresHardware ?h ; cg:key ?k }'
    """
    if examples:
        _print_examples(as_json=as_json)
        return
    text, form = _query_text(query, example), "json" if as_json else form
    with opened(context, reading=not endpoint) as knowledge:
        result = knowledge.sparql(
            text, format="json" if form == TABLE else form, timeout=timeout, endpoint=endpoint, graph=graph
        )
    if form == TABLE or (form is None and result.format == "json"):
        from changegraph.cli.rendering.listings import print_bindings

        print_bindings(json.loads(result.text))
    elif sys.stdout.isatty():
        print(harmless(result.text.replace("\r\n", "\n")).rstrip("\n"))
    else:
        sys.stdout.buffer.write(result.text.encode())
    sys.stdout.flush()
    for warning in result.warnings:
        tell(warning, "warning", "yellow")


def _print_examples(*, as_json: bool) -> None:
    known = KnowledgeBase.sparql_examples()
    if as_json:
        print_json({"examples": list(known.values())})
    else:
        print("\n".join(f"# --example {item.name}\n{item.query.strip()}\n" for item in known.values()))


def _query_text(query: str | None, example: str | None) -> str:
    if example and query:
        raise InputError("Give a query or --example, not both.")
    if example:
        known = KnowledgeBase.sparql_examples()
        if example not in known:
            raise InputError(f"There is no example '{example}'. Choose from: {', '.join(known)}.")
        return known[example].query
    if query is None and sys.stdin.isatty():
        raise InputError("Give a query, a file or - for stdin. `changegraph sparql --examples` shows some.")
    if query is None or query == STANDARD_INPUT:
        return read_text(STANDARD_INPUT)
    if " " not in query and query in KnowledgeBase.sparql_examples():
        raise InputError(f"'{query}' is the name of an example. Run it with --example {query}.")
    is_file = len(query.encode(errors="replace")) <= _LONGEST_PATH and Path(query).is_file()
    return read_text(query) if is_file or query.endswith(_QUERY_SUFFIXES) else query
