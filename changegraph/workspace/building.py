"""The pipeline from stored sources to a published generation.

An edit is applied as a patch where that provably gives the graph of a fresh build. Otherwise all is
resolved and written again, from the archived extractions if they still hold.
"""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

from changegraph.graph.archive import Archive, Filed, in_order
from changegraph.graph.archive.difference import Difference, find_difference
from changegraph.graph.catalog.patching import Patched, disputed_in, patch_catalog
from changegraph.graph.catalog.rows import FILE_NAME as CATALOG_FILE
from changegraph.graph.catalog.writing import numbered, open_draft, write_catalog
from changegraph.graph.resolution import Resolution
from changegraph.ingest.extraction import rulebook
from changegraph.ingest.gathered import Progress
from changegraph.ontology.claims import Correction, Extraction
from changegraph.ontology.sources import Source
from changegraph.workspace import indexing, stages
from changegraph.workspace.executors import Executor
from changegraph.workspace.extracting import Task, extract_all, taxonomy_with
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout
from changegraph.workspace.manifest import FORMAT, SPARE_FOLDER, Manifest
from changegraph.workspace.publishing import Draft
from changegraph.workspace.stored_sources import FILE_NAME as SOURCES_FILE
from changegraph.workspace.stored_sources import TAXONOMY, EditedSources, StoredSources, write_sources

# A patch costs several times more for each record than a whole build does.
ALWAYS_SMALL = 2_000  # pieces, or edges and passages
SMALL_SHARE = 4  # one in so many

_WRITING = "Writing the graph"


class Recipe(NamedTuple):
    """All that a generation is a function of."""

    sources: EditedSources
    corrections: Sequence[Correction]
    corrections_checksum: int
    model: str
    has_reader: bool


def build_graph(
    layout: Layout, recipe: Recipe, last: Generation | None, progress: Progress, executor: Executor
) -> tuple[Generation, dict[str, Sequence[str]]]:
    """Publish the graph, the keywords and the vectors known so far. Returns the warnings by source too.

    `last` is the generation whose sources were edited; None has everything extracted again.
    """
    build, patched = _Build(layout, recipe, progress, executor), None
    if last and _can_build_on(last, recipe) and build.copy_if_whole(last):
        patched = build.from_last(last)
        rules_only = last.manifest.rules_only or (
            any(recipe.sources.changes.values()) and not recipe.has_reader
        )
    else:
        build.afresh()
        rules_only = not recipe.has_reader
    taxonomy = taxonomy_with(build.extensions)
    if last and patched:
        counts = indexing.patch_indexes(build.draft, last, patched, taxonomy, layout.vector_cache)
    else:
        counts = indexing.write_indexes(build.draft, recipe.model, taxonomy, layout.vector_cache)
    manifest = Manifest(
        format=FORMAT,
        stages=stages.current(),
        model=recipe.model,
        corrections=recipe.corrections_checksum,
        files=build.draft.seal(),
        rules_only=rules_only,
        **counts._asdict(),
    )
    progress(_WRITING, 2, 2)
    return build.draft.publish(manifest), build.warnings


def _can_build_on(last: Generation, recipe: Recipe) -> bool:
    edited = (*recipe.sources.changes.values(), *recipe.sources.replaced.values())
    return (
        last.manifest.stages.extraction == stages.current().extraction
        and not (last.manifest.rules_only and recipe.has_reader)
        and not any(source and source.kind == TAXONOMY for source in edited)
        and len(recipe.sources.changes) <= max(ALWAYS_SMALL, last.sources.count() // 2)
        and not last.damage()
    )


class _Build:
    """Fills a draft's sources and catalog."""

    def __init__(self, layout: Layout, recipe: Recipe, progress: Progress, executor: Executor) -> None:
        self._layout = layout
        self._recipe = recipe
        self._progress = progress
        self._executor = executor
        self.extensions: tuple[Source, ...] = ()
        self.draft = Draft(layout)
        self.warnings: dict[str, Sequence[str]] = {}

    def afresh(self) -> None:
        """The sources go to the disk first, and are streamed from there."""
        write_sources(self.draft.folder, self._recipe.sources.drained())
        stored = StoredSources(self.draft.folder)
        self.extensions = tuple(stored.of_kind(TAXONOMY))
        tasks = ((source, ()) for source in stored.each() if source.kind != TAXONOMY)
        with closing(open_draft(self.draft.folder)) as database, database:
            archive = Archive(database)
            self._extract(tasks, stored.count() - len(self.extensions), archive, archive.add)
            extractions = in_order(archive.added)
            archive.added.clear()
            self._write_whole(database, extractions, archive.swap_corrections(self._recipe.corrections)[1])

    def copy_if_whole(self, last: Generation) -> bool:
        """Every checksum is computed, since a copy of a rotten file would get a fresh seal."""
        changes = self._recipe.sources.changes
        names = [CATALOG_FILE, *([SOURCES_FILE] if changes else [])]
        with ThreadPoolExecutor(2) as beside:  # neither needs the interpreter's lock
            damage = beside.submit(last.damage, thorough=True)
            copying = beside.submit(self.draft.copy, last, names)
            if any(changes.values()):
                rulebook.bundled()
        if damage.result():
            self.draft = Draft(self._layout)
            return False
        copying.result()
        return True

    def from_last(self, last: Generation) -> Patched | None:
        """After `copy_if_whole`. None if the catalog had to be written whole."""
        changes = self._recipe.sources.changes
        edited = [source for _, source in sorted(changes.items()) if source]
        if changes:
            write_sources(self.draft.folder, edited, gone=changes)
        else:
            self.draft.inherit(last, [SOURCES_FILE, f"{SPARE_FOLDER}/{SOURCES_FILE}"])
        self.extensions = tuple(last.catalog.taxonomy_sources())
        with closing(open_draft(self.draft.folder)) as database, database:
            archive = Archive(database)
            for name in changes.keys() - {source.name for source in edited}:
                archive.replace(name, ())
            tasks = [(source, archive.earlier_pieces(source.name)) for source in edited]
            self._extract(tasks, len(tasks), archive, archive.replace)
            corrections = archive.swap_corrections(self._recipe.corrections)
            difference = None
            if (last.manifest.model, last.manifest.stages) == (self._recipe.model, stages.current()):
                most_pieces = max(ALWAYS_SMALL, last.sources.count() // SMALL_SHARE)
                outdated, taxonomy = disputed_in(database, changes), taxonomy_with(self.extensions)
                difference = find_difference(archive, corrections, outdated, taxonomy, most_pieces)
            archive.tidy()
            if not (difference and _is_small(difference, last)):
                self._write_whole(database, in_order(archive.extractions()), corrections[1])
                return None
            self.warnings[self._layout.corrections.name] = difference.after.warnings
            self._progress(_WRITING, 1, 2)
            return patch_catalog(database, difference, archive.shifts)

    def _extract(
        self, tasks: Iterable[Task], total: int, archive: Archive, file: Callable[[str, list[Filed]], None]
    ) -> None:
        if total:  # a total of 0 announces a wait of unknown length
            self._progress("Reading", 0, total)
        with closing(
            extract_all(tasks, self.extensions, self._recipe.has_reader, self._executor)
        ) as extracted:
            for done, (name, pieces) in enumerate(extracted, 1):
                file(name, pieces)
                self._progress("Reading", done, total)
        archive.settle()
        self.warnings |= {name: each.warnings for (name, *_), each in archive.added.items() if each.warnings}
        self._progress(_WRITING, 0, 2)

    def _write_whole(
        self, database: sqlite3.Connection, extractions: list[Extraction], corrections: Sequence[Correction]
    ) -> None:
        graph = Resolution(extractions, taxonomy_with(self.extensions), corrections)
        extractions.clear()
        self.warnings[self._layout.corrections.name] = graph.warnings
        self._progress(_WRITING, 1, 2)
        nodes, excerpts = graph.assembly.each_node(graph.edges), numbered(graph.excerpts)
        write_catalog(database, nodes, graph.edges, excerpts, graph.coverage, self.extensions)


def _is_small(difference: Difference, last: Generation) -> bool:
    parts = (difference.gone_edges, difference.new_edges, difference.gone_excerpts, difference.new_excerpts)
    return sum(map(len, parts)) <= max(ALWAYS_SMALL, last.manifest.passages // 2)
