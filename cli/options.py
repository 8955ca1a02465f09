"""The options that several commands share, and the knowledge base that they name."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from changegraph.cli.terminal import progress_bars, tell
from changegraph.errors import InputError, UnknownKeyError
from changegraph.knowledge_base import KnowledgeBase
from changegraph.ontology.vocabulary import Kind, Status
from changegraph.records import Filters

NOTHING_FOUND = CHECK_FAILED = 1
_SEARCHES = ("ask", "trace", "show", "suspects")  # for any other command, an unknown key is bad input

Workspace = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        "-w",
        help="The workspace. Default: $CHANGEGRAPH_WORKSPACE, else the nearest .changegraph/.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Limit = Annotated[int, typer.Option(min=0, help="Show at most this many; 0 shows all.")]


def _filter(name: str, text: str) -> object:
    return typer.Option(name, help=text, rich_help_panel="Filters", show_default=False)


Projects = Annotated[list[str] | None, _filter("--project", "Only this project.")]
Releases = Annotated[list[str] | None, _filter("--release", "2.14, a range 2.9..2.14, or 'unreleased'.")]
Kinds = Annotated[list[Kind] | None, _filter("--kind", "Only changes of this kind.")]
Backends = Annotated[list[str] | None, _filter("--backend", "Only changes to this backend, such as rocm.")]
Hardware = Annotated[
    list[str] | None, _filter("--hardware", "Only changes that bear on this card or architecture.")
]
Components = Annotated[list[str] | None, _filter("--component", "Only this component.")]
Statuses = Annotated[list[Status] | None, _filter("--status", "Only merged, open or closed ones.")]
Since = Annotated[str | None, _filter("--since", "Only from this day on (YYYY-MM-DD).")]
Until = Annotated[str | None, _filter("--until", "Only up to this day (YYYY-MM-DD).")]
AsOf = Annotated[
    str | None,
    typer.Option("--as-of", metavar="DATE", help="Answer from what was known on this day (YYYY-MM-DD)."),
]


@dataclass
class GlobalOptions:
    """What was given before the command's name."""

    workspace: Path | None = None
    traceback: bool = False


def filters_of(context: typer.Context) -> Filters:
    """A command's filter options, which are named as the fields of `Filters`."""
    given = context.params
    return Filters(
        projects=tuple(given["projects"] or ()),
        releases=tuple(given["releases"] or ()),
        kinds=tuple(map(Kind.named, given["kinds"] or ())),
        backends=tuple(given["backends"] or ()),
        hardware=tuple(given["hardware"] or ()),
        components=tuple(given["components"] or ()),
        statuses=tuple(map(Status.named, given["statuses"] or ())),
        since=given["since"],
        until=given["until"],
    )


@contextmanager
def opened(context: typer.Context, *, reading: bool = True) -> Iterator[KnowledgeBase]:
    """The command's knowledge base. Print after the block, when the progress bars are gone."""
    workspace = context.params["workspace"] or context.ensure_object(GlobalOptions).workspace
    with progress_bars() as progress:
        knowledge = KnowledgeBase(workspace, progress=progress)
        if reading and knowledge.uses_sample:
            tell("No workspace: using the bundled sample. `changegraph ingest SOURCE` makes your own.")
        try:
            yield knowledge
        except UnknownKeyError as error:
            if context.info_name in _SEARCHES:
                raise
            raise InputError(str(error)) from error
