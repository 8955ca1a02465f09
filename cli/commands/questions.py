"""`ask` and `trace`."""

from enum import StrEnum
from typing import Annotated

import typer

from changegraph.cli import options
from changegraph.cli.batch import run_batch
from changegraph.cli.options import NOTHING_FOUND, filters_of, opened
from changegraph.cli.terminal import print_json
from changegraph.errors import InputError, UnknownKeyError
from changegraph.records import Answer, Trace


class TraceFormat(StrEnum):
    TREE = "tree"
    JSON = "json"
    MERMAID = "mermaid"
    DOT = "dot"
    HTML = "html"


def ask(
    context: typer.Context,
    question: Annotated[
        list[str] | None, typer.Argument(help="A question, a name or a pasted error.")
    ] = None,
    batch: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="One question a line (- for stdin); prints one JSON object a line."
        ),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=0, help="Show at most this many; 0 shows all. Default: ten, or a whole set."),
    ] = None,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Show how the question was read, and why each result ranks there."),
    ] = False,
    rerank: Annotated[
        bool, typer.Option("--rerank", help="Rerank with a cross-encoder (extra: sentence-transformers).")
    ] = False,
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
    """Answer a question in words, with quotes.

    changegraph ask "what replaced torch.cholesky?"
    """
    words = " ".join(question or ()).strip()
    if bool(words) == bool(batch):
        raise InputError('Give one question, as in `changegraph ask "what replaced X?"`, or --batch FILE.')
    with opened(context) as knowledge:

        def answer_to(text: str) -> Answer:
            return knowledge.ask(text, filters=filters_of(context), limit=limit, rerank=rerank, as_of=as_of)

        if batch:
            run_batch(batch, answer_to, lambda text, error: Answer(text, notes=(error,)))
            return
        answer = answer_to(words)
    if as_json:
        print_json(answer)
    else:
        from changegraph.cli.rendering.answers import print_answer

        print_answer(answer, explain=explain)
    raise typer.Exit(0 if answer.results else NOTHING_FOUND)


def trace(
    context: typer.Context,
    topic: Annotated[
        list[str], typer.Argument(metavar="TOPIC-OR-KEY", help="A few words, or a PR, commit or API.")
    ],
    depth: Annotated[
        int | None, typer.Option(min=0, help="Follow at most this many edges from the start.")
    ] = None,
    form: Annotated[
        TraceFormat, typer.Option("--format", help="How to print the thread.")
    ] = TraceFormat.TREE,
    html: Annotated[bool, typer.Option("--html", help="Print one self-contained page.")] = False,
    as_of: options.AsOf = None,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """Follow a fix chain or a thread of work, oldest first.

    changegraph trace "reader hardening"
    """
    form = TraceFormat.JSON if as_json else TraceFormat.HTML if html else form
    try:
        with opened(context) as knowledge:
            thread = knowledge.trace(" ".join(topic), depth=depth, as_of=as_of)
    except UnknownKeyError as error:
        if form is TraceFormat.JSON:
            print_json(Trace(notes=(str(error),)))
        raise
    if form is TraceFormat.JSON:
        print_json(thread)
    elif form is TraceFormat.TREE:
        from changegraph.cli.rendering.threads import print_thread

        print_thread(thread)
    elif form is TraceFormat.HTML:
        from changegraph.cli.rendering.pages import thread_page

        print(thread_page(" ".join(topic), thread), end="")
    else:
        from changegraph.cli.rendering import diagrams

        print(diagrams.mermaid(thread) if form is TraceFormat.MERMAID else diagrams.dot(thread))
    raise typer.Exit(0 if thread.steps else NOTHING_FOUND)
