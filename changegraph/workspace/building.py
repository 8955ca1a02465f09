"""The pipeline from stored sources to a published generation."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from changegraph.embeddings.keywords import write_keywords
from changegraph.embeddings.vectors import VECTORS_FILE, write_vectors
from changegraph.errors import MissingExtraError, ModelError
from changegraph.graph.archive import Archive
from changegraph.graph.catalog.writing import write_catalog
from changegraph.graph.resolution import resolve
from changegraph.graph.store import load_store, write_triples
from changegraph.ingest.gathered import Progress
from changegraph.ontology.claims import Correction, Extraction
from changegraph.ontology.sources import Source
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.workspace.extracting import extract_all
from changegraph.workspace.generation import STORE_FOLDER, Generation
from changegraph.workspace.location import Layout
from changegraph.workspace.manifest import FORMAT, Manifest, pipeline_fingerprint
from changegraph.workspace.publishing import Draft
from changegraph.workspace.stored_sources import TAXONOMY, EditedSources, write_sources

_STEPS = 4


class Recipe(NamedTuple):
    """All that a generation is a function of."""

    sources: EditedSources
    corrections: Sequence[Correction]
    corrections_checksum: int
    model: str


def build_graph(
    layout: Layout, recipe: Recipe, progress: Progress
) -> tuple[Generation, dict[str, Sequence[str]]]:
    """Publish the graph, the keywords and the vectors known so far. Returns the warnings by source too."""
    ordered = [source for _, source in sorted(recipe.sources.items())]
    extensions = [source for source in ordered if source.kind == TAXONOMY]
    texts = [source for source in ordered if source.kind != TAXONOMY]
    taxonomy = Taxonomy.load(extensions)
    draft = Draft(layout)
    with closing(Archive(draft.folder)) as archive:
        extractions = dict(_archived(texts, extensions, taxonomy, archive, progress))
    warnings: dict[str, Sequence[str]] = {name: e.warnings for name, e in extractions.items() if e.warnings}
    progress("Writing the graph", 0, _STEPS)
    write_sources(draft.folder, ordered)
    graph = resolve(list(extractions.values()), taxonomy, recipe.corrections)
    extractions.clear()
    progress("Writing the graph", 1, _STEPS)
    write_triples(draft.folder / STORE_FOLDER, graph.nodes, graph.edges, taxonomy)
    progress("Writing the graph", 2, _STEPS)
    with ThreadPoolExecutor(1) as beside:  # Oxigraph loads without the interpreter's lock
        triples = beside.submit(load_store, draft.folder / STORE_FOLDER)
        excerpts = write_catalog(draft.folder, graph, extensions)
        write_keywords(draft.folder, excerpts)
        counts = write_vectors(draft.folder, excerpts, recipe.model, layout.vector_cache, most=0)
        progress("Writing the graph", 3, _STEPS)
    progress("Writing the graph", _STEPS, _STEPS)
    manifest = Manifest(
        format=FORMAT,
        pipeline=pipeline_fingerprint(),
        model=recipe.model,
        corrections=recipe.corrections_checksum,
        passages=len(excerpts),
        triples=triples.result(),
        vectors=counts.vectors,
        pending=counts.pending,
        files=draft.seal(),
    )
    return draft.publish(manifest), warnings | {layout.corrections.name: graph.warnings}


def fill_vectors(layout: Layout, generation: Generation, progress: Progress) -> tuple[Generation, list[str]]:
    """Embed what is pending, and publish the same graph with its vectors. With no model, warn instead."""
    draft = Draft(layout)
    excerpts = list(generation.catalog.excerpts().items())
    try:
        counts = write_vectors(
            draft.folder,
            excerpts,
            generation.manifest.model,
            layout.vector_cache,
            lambda done, total: progress("Embedding", done, total),
        )
    except (ModelError, MissingExtraError) as error:
        return generation, [f"The graph is built, but `ask` will search by keywords alone. {error}"]
    draft.inherit(generation, generation.manifest.files.keys() - {VECTORS_FILE})
    manifest = replace(
        generation.manifest, vectors=counts.vectors, pending=counts.pending, files=draft.seal()
    )
    return draft.publish(manifest), []


def _archived(
    texts: Sequence[Source],
    extensions: Sequence[Source],
    taxonomy: Taxonomy,
    archive: Archive,
    progress: Progress,
) -> Iterator[tuple[str, Extraction]]:
    progress("Reading", 0, len(texts))
    with closing(extract_all(texts, extensions, taxonomy)) as extracted:
        for done, (source, filed) in enumerate(zip(texts, extracted, strict=True), 1):
            archive.add(source.name, filed)
            yield source.name, filed.extraction()
            progress("Reading", done, len(texts))
