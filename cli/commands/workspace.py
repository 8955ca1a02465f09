"""The commands that build a workspace and look after it."""

from typing import Annotated

import typer

from changegraph.cli import options
from changegraph.cli.options import CHECK_FAILED, opened
from changegraph.cli.terminal import harmless, print_json, tell
from changegraph.records import Update

NoEmbed = Annotated[
    bool,
    typer.Option(
        "--no-embed", help="Download nothing and make no vectors; `ask` uses keywords for what is new."
    ),
]
RulesOnly = Annotated[
    bool,
    typer.Option("--rules-only", help="Read without the fitted reader: faster, but it finds fewer edges."),
]
Model = Annotated[
    str | None,
    typer.Option(
        help="A hub model or local folder for the vectors, from now on (extra: sentence-transformers)."
    ),
]


def ingest(
    context: typer.Context,
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SOURCE...",
            help="Files, folders, git repositories, github:OWNER/REPO, pypi:NAME[==VERSION], "
            "npm:NAME[@VERSION], a package's archive, or -.",
        ),
    ] = None,
    project: Annotated[
        str | None, typer.Option(help="The project's name, where the content does not tell it.")
    ] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Ingest the bundled sample.")] = False,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="History and GitHub from this day on (YYYY-MM-DD).")
    ] = None,
    revs: Annotated[
        list[str] | None, typer.Option("--rev", help="A branch, tag or commit to read; may be repeated.")
    ] = None,
    no_docs: Annotated[
        bool, typer.Option("--no-docs", help="Read a repository's history without its changelogs.")
    ] = False,
    blame: Annotated[
        bool, typer.Option("--blame", help="Store each fix's confident suspect as an inferred edge.")
    ] = False,
    releases_only: Annotated[
        bool, typer.Option("--releases-only", help="From GitHub, read only the releases.")
    ] = False,
    github_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The API address of a GitHub Enterprise server.")
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Extract and embed on this Dask cluster (extra: cluster)."),
    ] = None,
    no_embed: NoEmbed = False,
    rules_only: RulesOnly = False,
    model: Model = None,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """Read sources into the workspace, or update those that are in it.

    changegraph ingest CHANGELOG.md docs/releases
    """
    with opened(context, reading=False) as knowledge:
        update = knowledge.ingest(
            *sources or (),
            project=project,
            embed=not no_embed,
            model=model,
            sample=sample,
            since=since,
            revs=revs or (),
            docs=not no_docs,
            blame=blame,
            releases_only=releases_only,
            github_url=github_url,
            scheduler=scheduler,
            rules_only=rules_only,
        )
    report(update, as_json=as_json)


def forget(
    context: typer.Context,
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="As `sources` lists them, or their folder.")
    ],
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """Remove sources, and all that only they stated.

    changegraph forget CHANGELOG.md
    """
    with opened(context, reading=False) as knowledge:
        update = knowledge.forget(*sources)
    report(update, as_json=as_json)


def rebuild(
    context: typer.Context,
    no_embed: NoEmbed = False,
    rules_only: RulesOnly = False,
    model: Model = None,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """Extract again from the stored text. Mends a damaged index, and adds missing edges and vectors.

    changegraph rebuild
    """
    with opened(context) as knowledge:
        update = knowledge.rebuild(embed=not no_embed, model=model, rules_only=rules_only)
    report(update, as_json=as_json)


def sources(
    context: typer.Context, as_json: options.Json = False, workspace: options.Workspace = None
) -> None:
    """List the sources, with what each covers.

    changegraph sources
    """
    with opened(context) as knowledge:
        found, rules_only = knowledge.sources(), knowledge.stats().rules_only
    if rules_only:
        tell(
            "The rules alone read some or all of these. `changegraph rebuild` finds more edges.",
            "warning",
            "yellow",
        )
    if as_json:
        print_json({"total": len(found), "sources": found, "rules_only": rules_only})
    else:
        from changegraph.cli.rendering.listings import print_sources

        print_sources(found)


def stats(context: typer.Context, as_json: options.Json = False, workspace: options.Workspace = None) -> None:
    """Count nodes and edges by type, and name the model.

    changegraph stats
    """
    with opened(context) as knowledge:
        counted = knowledge.stats()
    if as_json:
        print_json(counted)
    else:
        from changegraph.cli.rendering.listings import print_stats

        print_stats(counted)


def validate(
    context: typer.Context, as_json: options.Json = False, workspace: options.Workspace = None
) -> None:
    """Check the workspace's checksums, and its graph against the SHACL shapes.

    changegraph validate
    """
    with opened(context) as knowledge:
        verdict = knowledge.validate()
    if as_json:
        print_json(verdict)
    else:
        print(harmless("\n".join(verdict.problems)) or "Every checksum holds, and the graph fits its shapes.")
    raise typer.Exit(0 if verdict.valid else CHECK_FAILED)


def report(update: Update, *, as_json: bool) -> None:
    for warning in update.warnings:
        tell(warning, "warning", "yellow")
    if as_json:
        print_json(update)
    else:
        from changegraph.cli.rendering.listings import print_update

        print_update(update)
