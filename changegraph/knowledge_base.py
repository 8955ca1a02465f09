"""The library's face: one method for each command. Each imports what it needs when it is called."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from changegraph.answers.records.results import EdgeList, NodeList
from changegraph.errors import InputError
from changegraph.graph.records import Filters
from changegraph.ontology.vocabulary import NodeType, Relation
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import FOLDER_NAME, Layout, find_workspace, sample_workspace

if TYPE_CHECKING:
    import networkx
    import rdflib

    from changegraph.answers.clones import Clones
    from changegraph.answers.records.backports import Backport
    from changegraph.answers.records.checks import Check
    from changegraph.answers.records.releases import ReleaseHistory
    from changegraph.answers.records.results import Answer, Overview, Trace
    from changegraph.answers.records.suspicions import Suspects
    from changegraph.answers.records.upgrades import Upgrade
    from changegraph.answers.undated import Reply
    from changegraph.embeddings.search import SearchIndex
    from changegraph.graph.records import Example, Neighbourhood, Publication, QueryResult
    from changegraph.ontology.claims import Explanation
    from changegraph.workspace.reports import SourceSummary, Stats, Update, Validation

PathLike = str | os.PathLike[str]

PUBLISHED_GRAPH = "urn:changegraph:graph"
_HUB = 25  # neighbours; an exported neighbourhood does not pass through a node with more


class KnowledgeBase:
    """A workspace, found as the command line finds it. With none, it reads the bundled sample.

    Every call sees the newest generation, and threads may share one instance. `progress` is told the name of
    each long stage, how much of it is done, and of how much. All errors derive from `ChangegraphError`.
    `as_of` (YYYY-MM-DD) answers from what was known on that day.
    """

    def __init__(
        self, workspace: PathLike | None = None, *, progress: Callable[[str, int, int], None] | None = None
    ) -> None:
        self._root = find_workspace(workspace)
        self._progress = progress or (lambda stage, done, total: None)
        self._opened: Generation | None = None
        self._opening = threading.Lock()

    @property
    def uses_sample(self) -> bool:
        """Whether no workspace was found, so that answers come from the bundled sample."""
        return self._root is None

    @property
    def location(self) -> Path:
        """The workspace's folder, or the sample's."""
        return self._layout().root

    def ingest(
        self,
        *sources: PathLike,
        project: str | None = None,
        embed: bool = True,
        model: str | None = None,
        sample: bool = False,
        since: str | None = None,
        revs: Iterable[str] = (),
        docs: bool = True,
        blame: bool = False,
        releases_only: bool = False,
        github_url: str | None = None,
        rules_only: bool = False,
        scheduler: str | None = None,
    ) -> Update:
        """Read or update files, folders, clones, `github:OWNER/REPO`, `pypi:NAME`, `npm:NAME` or `-`."""
        from changegraph.ingest.gathered import Options
        from changegraph.workspace import commands

        layout = Layout(self._root or Path.cwd() / FOLDER_NAME)
        named = [os.fspath(source) for source in sources]
        options = Options(project, since, tuple(revs), docs, blame, releases_only, github_url)
        update = commands.ingest(
            layout,
            named,
            options,
            self._progress,
            embed=embed,
            model=model,
            sample=sample,
            rules_only=rules_only,
            scheduler=scheduler,
        )
        self._root = layout.root
        return update

    def forget(self, *sources: PathLike) -> Update:
        """Remove sources, and all that only they stated."""
        from changegraph.workspace import commands

        return commands.forget(self._own_layout(), [os.fspath(source) for source in sources], self._progress)

    def rebuild(self, *, embed: bool = True, model: str | None = None, rules_only: bool = False) -> Update:
        """Extract again from the stored text. This also mends a damaged index, or changes the model."""
        from changegraph.workspace import commands

        return commands.rebuild(
            self._layout(), self._progress, embed=embed, model=model, rules_only=rules_only
        )

    def link(self, subject: str, relation: str, target: str, *, reason: str) -> Update:
        """Add an edge that no source states. It survives every ingest and rebuild."""
        from changegraph.workspace import commands

        edge = (subject, relation, target)
        return commands.correct(self._own_layout(), edge, reason, self._progress, denies=False)

    def unlink(self, subject: str, relation: str, target: str, *, reason: str) -> Update:
        """Deny an edge, whatever the sources say."""
        from changegraph.workspace import commands

        edge = (subject, relation, target)
        return commands.correct(self._own_layout(), edge, reason, self._progress, denies=True)

    def ask(
        self,
        question: str,
        *,
        filters: Filters | None = None,
        limit: int | None = None,
        rerank: bool = False,
        as_of: str | None = None,
    ) -> Answer:
        """Answer a question in words. `results` is empty when the sources hold no answer."""
        from changegraph.answers.ask import ask

        generation = self._generation(vectors=True).as_of(as_of)
        chosen = filters or Filters()
        answer = ask(
            generation.catalog,
            generation.index,
            question,
            filters=chosen,
            limit=limit,
            rerank=rerank,
            stored=lambda name: generation.sources.get(name),
        )
        return _dated(generation, answer)

    def trace(self, topic: str, *, depth: int | None = None, as_of: str | None = None) -> Trace:
        """The thread of work around a key or a topic, oldest first. `depth` bounds the edges followed."""
        from changegraph.answers.trace import trace

        generation = self._generation().as_of(as_of)

        def index() -> SearchIndex:  # only the sample may move on, to the same graph with vectors
            return (self._generation(vectors=True).as_of(as_of) if self.uses_sample else generation).index

        return _dated(generation, trace(generation.catalog, index, topic, depth=depth))

    def upgrade(
        self,
        project: str,
        from_version: str,
        to_version: str,
        *,
        backends: Iterable[str] = (),
        hardware: Iterable[str] = (),
        uses: Iterable[PathLike] = (),
        everything: bool = False,
    ) -> Upgrade:
        """What changes between two versions. `uses` keeps what touches that code, unless `everything`."""
        from changegraph.answers.upgrade import narrowed_to_code, survey
        from changegraph.answers.upgrade.uses.files import Codebase

        paths = [Path(path) for path in ([uses] if isinstance(uses, str | os.PathLike) else uses)]
        generation = self._generation()
        report = survey(
            generation.catalog,
            lambda name: generation.sources.get(name),
            project,
            from_version,
            to_version,
            backends=tuple(backends),
            hardware=tuple(hardware),
            code=Codebase(paths) if paths else None,
        )
        return narrowed_to_code(report, everything=everything)

    def check(self, path: PathLike = ".", *, base: str | None = None, to: Iterable[str] = ()) -> Check:
        """Check a project's code against each package that moved in its lock file. It needs no workspace.

        The lock file is compared with its state at `base`; or `to` gives the moves, as `NAME==VERSION`.
        """
        from changegraph.checking import check

        return check(Path(path), base, [to] if isinstance(to, str) else tuple(to), self._progress)

    def show(self, key: str, *, as_of: str | None = None) -> Overview:
        """One node with its edges. `key` may also be a number, hash, URL, version, API or card."""
        from changegraph.answers.show import show

        generation = self._generation().as_of(as_of)
        return _dated(generation, show(generation.catalog, key))

    def releases(self, project: str, *, as_of: str | None = None) -> ReleaseHistory:
        """A project's releases, with their breaking changes, their regressions and what fixed those."""
        from changegraph.answers.releases import release_history

        generation = self._generation().as_of(as_of)
        return _dated(generation, release_history(generation.catalog, project))

    def suspects(self, key: str, *, limit: int = 5, timeout: float | None = None) -> Suspects:
        """The changes that probably introduced what a fix repairs. It needs the clone; limit 0 gives all."""
        from changegraph.answers.suspects.requests import suspects
        from changegraph.repository.deadline import time_limit

        with time_limit(timeout):
            return suspects(self._clones(), key, _checked_limit(limit))

    def backport(
        self,
        *keys: str,
        onto: str | None = None,
        project: str | None = None,
        limit: int = 10,
        timeout: float | None = None,
        as_of: str | None = None,
    ) -> Backport:
        """What must travel with these changes, less what `onto` has. `limit` bounds the prerequisites."""
        from changegraph.answers.backport.requests import backport
        from changegraph.repository.deadline import time_limit

        generation = self._generation().as_of(as_of)
        with time_limit(timeout):
            plan = backport(self._clones(generation), keys, onto, project, _checked_limit(limit))
        return _dated(generation, plan)

    def audit(self, rev: str, *, project: str | None = None, timeout: float | None = None) -> Backport:
        """The known fixes that a branch of an ingested clone lacks, under `required`."""
        from changegraph.answers.backport.requests import audit
        from changegraph.repository.deadline import time_limit

        with time_limit(timeout):
            return audit(self._clones(), rev, project)

    def list(
        self,
        *,
        types: Iterable[str] = (),
        filters: Filters | None = None,
        limit: int = 0,
        as_of: str | None = None,
    ) -> NodeList:
        """The nodes that pass the filters; limit 0 gives all."""
        from changegraph.answers.listing import list_nodes

        wanted = [NodeType.named(name) for name in types]
        generation = self._generation().as_of(as_of)
        return _dated(
            generation, list_nodes(generation.catalog, filters or Filters(), wanted, _checked_limit(limit))
        )

    def edges(self, *, relations: Iterable[str] = (), limit: int = 0, as_of: str | None = None) -> EdgeList:
        """The edges with these relations, or with any; limit 0 gives all."""
        wanted = [Relation.named(name) for name in relations]
        generation = self._generation().as_of(as_of)
        total, edges = generation.catalog.edges(wanted, _checked_limit(limit))
        return _dated(generation, EdgeList(total, tuple(edges)))

    def neighbourhood(
        self, *keys: str, depth: int = 1, limit: int = 100, fan: int = 25, as_of: str | None = None
    ) -> Neighbourhood:
        """What lies within `depth` edges: at most `limit` nodes, and `fan` around each. 0 lifts a bound."""
        from changegraph.graph.neighbourhoods import neighbourhood

        catalog = self._generation().as_of(as_of).catalog
        return neighbourhood(catalog, keys, *map(_checked_limit, (depth, limit, fan)))

    def sparql(
        self,
        query: str,
        *,
        format: str | tuple[str | None, str | None] | None = None,
        timeout: float = 30.0,
        most_bytes: int = 256 * 1024 * 1024,
        most_memory: int | None = None,
        stop: threading.Event | None = None,
        endpoint: str | None = None,
        graph: str = PUBLISHED_GRAPH,
    ) -> QueryResult:
        """Run a SELECT, ASK, CONSTRUCT or DESCRIBE query. Updates, SERVICE and FROM are refused.

        `format` may be a pair: one for SELECT and ASK, and one for graphs. Setting `stop` ends the query.
        """
        if endpoint:
            from changegraph.graph.remote.querying import query_endpoint

            return query_endpoint(endpoint, graph, query, format, timeout, most_bytes)
        from changegraph.graph.sparql import run_query

        generation = self._generation()
        return run_query(
            generation.built_store(self._progress),
            query,
            format=format,
            timeout=timeout,
            most_bytes=most_bytes,
            most_memory=most_memory,
            stop=stop,
        )

    @staticmethod
    def sparql_examples() -> dict[str, Example]:
        from changegraph.graph.sparql import examples

        return examples()

    def explain(self, source: PathLike, line: int) -> tuple[Explanation, ...]:
        """How the passage at a line was read: its mentions, the rules that fired, and their edges."""
        from changegraph.workspace.inspection import explanations

        return explanations(self._layout(), self._generation(), os.fspath(source), line)

    def sources(self) -> tuple[SourceSummary, ...]:
        from changegraph.workspace.inspection import source_summaries

        return source_summaries(self._generation())

    def stats(self) -> Stats:
        from changegraph.workspace.inspection import stats

        return stats(self._layout(), self._generation())

    def validate(self) -> Validation:
        """Check every file against its checksum, and the graph against the SHACL shapes."""
        from changegraph.workspace.inspection import validation

        return validation(self._generation())

    def export(
        self, output: BinaryIO | PathLike, *keys: str, format: str | None = None, depth: int = 2
    ) -> None:
        """Write the graph, or what lies within `depth` edges of `keys`, to a file or a binary stream."""
        from changegraph.graph.export import export, format_for

        form, generation = format_for(format, output), self._generation()
        piece = self.neighbourhood(*keys, depth=depth, limit=0, fan=_HUB) if keys else None
        export(generation.catalog, lambda: generation.built_store(self._progress), piece, form, output)

    def publish(self, url: str, *, graph: str = PUBLISHED_GRAPH, timeout: float = 600.0) -> Publication:
        """Replace a graph in a store that speaks the Graph Store Protocol."""
        from changegraph.graph.remote.publishing import publish

        generation = self._generation()
        return publish(
            generation.built_store(self._progress),
            generation.manifest.triples,
            url,
            graph,
            timeout,
            self._progress,
        )

    def to_rdflib(self) -> rdflib.Graph:
        """A copy of the whole graph."""
        from changegraph.graph.store import to_rdflib

        generation = self._generation()
        return to_rdflib(generation.built_store(self._progress))

    def to_networkx(self) -> networkx.MultiDiGraph[str]:
        """A copy of the whole graph: nodes by key and edges by relation, with their records as `record`."""
        from changegraph.graph.chains import as_networkx

        return as_networkx(self.list().nodes, self.edges().edges)

    def _layout(self) -> Layout:
        return Layout(self._root or sample_workspace())

    def _own_layout(self) -> Layout:
        if self._root is None:
            raise InputError(
                "There is no workspace to change. Make one with `changegraph ingest SOURCE` or `--sample`."
            )
        return Layout(self._root)

    def _clones(self, generation: Generation | None = None) -> Clones:
        from changegraph.answers.clones import Clones

        generation = generation or self._generation()
        return Clones(generation.catalog, generation.sources.get, self._layout().base)

    def _generation(self, *, vectors: bool = False) -> Generation:
        layout = self._layout()
        with self._opening:
            if self.uses_sample and (not self._opened or (vectors and not self._opened.manifest.vectors)):
                from changegraph.workspace.sample import prepare_sample

                prepare_sample(layout, self._progress, vectors=vectors)
            if not self._opened or [self._opened.folder] != layout.published()[:1]:
                self._opened = Generation.newest(layout)
            return self._opened


def _dated(generation: Generation, reply: Reply) -> Reply:
    if not generation.day:
        return reply
    from changegraph.answers.undated import as_of_noted

    return as_of_noted(generation.catalog, reply, generation.day)


def _checked_limit(limit: int) -> int:
    if limit < 0:
        raise InputError("The limit is negative. Give a count, or 0 for all.")
    return limit
