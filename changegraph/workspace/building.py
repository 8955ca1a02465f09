"""The pipeline from stored sources to a published generation.

An edit is applied as a patch where that provably gives the graph of a fresh build. Otherwise all is
resolved and written again, from the archived extractions if they still hold.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from changegraph.embeddings.backlog import waiting_excerpts
from changegraph.embeddings.vectors import VECTOR_FILES, patch_vectors, write_vectors
from changegraph.errors import MissingExtraError, ModelError
from changegraph.graph.archive import FILE_NAME as ARCHIVE_FILE
from changegraph.graph.archive import Archive
from changegraph.graph.archive.difference import Difference, Side, find_difference
from changegraph.graph.catalog.rows import FILE_NAME as CATALOG_FILE
from changegraph.graph.resolution import resolve
from changegraph.ingest.extraction import rulebook
from changegraph.ingest.gathered import Progress
from changegraph.ontology.claims import Correction, Extraction
from changegraph.ontology.sources import Source
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.workspace.extracting import extract_all
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout
from changegraph.workspace.manifest import FORMAT, SPARE_FOLDER, Manifest, pipeline_fingerprint
from changegraph.workspace.publishing import Draft
from changegraph.workspace.stored_sources import FILE_NAME as SOURCES_FILE
from changegraph.workspace.stored_sources import TAXONOMY, EditedSources, write_sources
from changegraph.workspace.writers import Counts, copy_files, write_patch, write_whole

# A patch costs several times more for each record than a whole build does.
ALWAYS_SMALL = 2_000  # sources, or edges and passages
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
    layout: Layout, recipe: Recipe, last: Generation | None, progress: Progress
) -> tuple[Generation, dict[str, Sequence[str]]]:
    """Publish the graph, the keywords and the vectors known so far. Returns the warnings by source too.

    `last` is the generation whose sources were edited; None has everything extracted again.
    """
    build = _Build(layout, recipe, progress)
    if last and _can_build_on(last, recipe) and build.copy_if_whole(last):
        counts = build.from_last(last)
        rules_only = last.manifest.rules_only or (
            any(recipe.sources.changes.values()) and not recipe.has_reader
        )
    else:
        counts, rules_only = build.afresh(), not recipe.has_reader
    manifest = Manifest(
        format=FORMAT,
        pipeline=pipeline_fingerprint(),
        model=recipe.model,
        corrections=recipe.corrections_checksum,
        files=build.draft.seal(),
        rules_only=rules_only,
        **counts._asdict(),
    )
    progress(_WRITING, 2, 2)
    return build.draft.publish(manifest), build.warnings


def fill_vectors(layout: Layout, generation: Generation, progress: Progress) -> tuple[Generation, list[str]]:
    """Embed what is pending, and publish the same graph with its vectors. With no model, warn instead."""
    from changegraph.embeddings.neighbours import can_grow

    draft, built = Draft(layout), generation.manifest

    def told(done: int, total: int) -> None:
        progress("Embedding", done, total)

    try:
        if can_grow(built.vectors, built.pending) and not generation.damage(*VECTOR_FILES, thorough=True):
            copy_files(generation, draft, built.files.keys() & VECTOR_FILES)
            waiting = list(generation.catalog.excerpts(waiting_excerpts(draft.folder)).items())
            counts = patch_vectors(draft.folder, (), waiting, built.model, layout.vector_cache, told)
        else:
            excerpts = list(generation.catalog.excerpts().items())
            counts = write_vectors(draft.folder, excerpts, built.model, layout.vector_cache, told)
    except (ModelError, MissingExtraError) as error:
        return generation, [f"The graph is built, but `ask` will search by keywords alone. {error}"]
    draft.inherit(generation, built.files.keys() - VECTOR_FILES)
    manifest = replace(built, vectors=counts.vectors, pending=counts.pending, files=draft.seal())
    return draft.publish(manifest), []


def _can_build_on(last: Generation, recipe: Recipe) -> bool:
    edited = (*recipe.sources.changes.values(), *recipe.sources.replaced.values())
    return (
        last.manifest.pipeline == pipeline_fingerprint()
        and not (last.manifest.rules_only and recipe.has_reader)
        and not any(source and source.kind == TAXONOMY for source in edited)
        and len(recipe.sources.changes) <= max(ALWAYS_SMALL, last.sources.count() // 2)
        and not last.damage()
    )


class _Build:
    def __init__(self, layout: Layout, recipe: Recipe, progress: Progress) -> None:
        self._layout = layout
        self._recipe = recipe
        self._progress = progress
        self._extensions: Sequence[Source] = ()
        self.draft = Draft(layout)
        self.warnings: dict[str, Sequence[str]] = {}

    def afresh(self) -> Counts:
        ordered = [source for _, source in sorted(self._recipe.sources.items())]
        self._extensions = [source for source in ordered if source.kind == TAXONOMY]
        taxonomy = Taxonomy.load(self._extensions)
        with closing(Archive(self.draft.folder)) as archive:
            archive.swap_corrections(self._recipe.corrections)
            extractions = self._extract((s for s in ordered if s.kind != TAXONOMY), taxonomy, archive)
        write_sources(self.draft.folder, ordered)
        return self._write_whole(extractions, taxonomy)

    def copy_if_whole(self, last: Generation) -> bool:
        """Every checksum is computed, since a copy of a rotten file would get a fresh seal."""
        changes = self._recipe.sources.changes
        names = [ARCHIVE_FILE, CATALOG_FILE, *([SOURCES_FILE] if changes else [])]
        with ThreadPoolExecutor(2) as beside:  # neither needs the interpreter's lock
            damage = beside.submit(last.damage, thorough=True)
            copying = beside.submit(copy_files, last, self.draft, names)
            if any(changes.values()):
                rulebook.bundled()
        if damage.result():
            self.draft = Draft(self._layout)
            return False
        copying.result()
        return True

    def from_last(self, last: Generation) -> Counts:
        """After `copy_if_whole`."""
        changes = self._recipe.sources.changes
        edited = [source for _, source in sorted(changes.items()) if source]
        self._extensions = last.catalog.taxonomy_sources()
        taxonomy = Taxonomy.load(self._extensions)
        with closing(Archive(self.draft.folder)) as archive:
            corrections = self._recipe.corrections
            before = Side(
                archive.extractions(changes), archive.summaries(), archive.swap_corrections(corrections)
            )
            for name, extraction in before.edited.items():
                archive.remove(name, extraction)
            after = Side(self._extract(edited, taxonomy, archive), archive.summaries(), corrections)
            most_sources = max(ALWAYS_SMALL, last.sources.count() // SMALL_SHARE)
            difference = find_difference(archive, before, after, taxonomy, most_sources)
            if changes:
                write_sources(self.draft.folder, edited, gone=changes)
            else:
                self.draft.inherit(last, [SOURCES_FILE, f"{SPARE_FOLDER}/{SOURCES_FILE}"])
            if not (difference and self._recipe.model == last.manifest.model and _is_small(difference, last)):
                return self._write_whole(archive.all_extractions(), taxonomy)
        self.warnings[self._layout.corrections.name] = difference.after.warnings
        self._progress(_WRITING, 1, 2)
        return write_patch(self.draft, last, difference, taxonomy, self._layout.vector_cache)

    def _extract(
        self, sources: Iterable[Source], taxonomy: Taxonomy, archive: Archive
    ) -> dict[str, Extraction]:
        texts, extractions = list(sources), {}
        if texts:  # a total of 0 announces a wait of unknown length
            self._progress("Reading", 0, len(texts))
        with closing(extract_all(texts, self._extensions, taxonomy, self._recipe.has_reader)) as extracted:
            for done, (source, filed) in enumerate(zip(texts, extracted, strict=True), 1):
                archive.add(source.name, filed)
                extractions[source.name] = filed.extraction()
                self._progress("Reading", done, len(texts))
        self.warnings |= {name: each.warnings for name, each in extractions.items() if each.warnings}
        self._progress(_WRITING, 0, 2)
        return extractions

    def _write_whole(self, extractions: dict[str, Extraction], taxonomy: Taxonomy) -> Counts:
        graph = resolve(
            [extractions[name] for name in sorted(extractions)], taxonomy, self._recipe.corrections
        )
        extractions.clear()  # the store needs the memory
        self.warnings[self._layout.corrections.name] = graph.warnings
        self._progress(_WRITING, 1, 2)
        model, cache = self._recipe.model, self._layout.vector_cache
        return write_whole(self.draft, graph, self._extensions, taxonomy, model, cache)


def _is_small(difference: Difference, last: Generation) -> bool:
    parts = (difference.gone_edges, difference.new_edges, difference.gone_excerpts, difference.new_excerpts)
    return sum(map(len, parts)) <= max(ALWAYS_SMALL, last.manifest.passages // SMALL_SHARE)
