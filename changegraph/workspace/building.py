"""The pipeline from stored sources to a published generation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from changegraph.embeddings.keywords import write_keywords
from changegraph.embeddings.vectors import VECTORS_FILE, write_vectors
from changegraph.errors import MissingExtraError, ModelError
from changegraph.graph.catalog.writing import write_catalog
from changegraph.graph.resolution import resolve
from changegraph.graph.store import write_store
from changegraph.ingest.gathered import Progress
from changegraph.ingest.pipeline import extract_source
from changegraph.ontology.claims import Correction, Extraction
from changegraph.ontology.sources import Source
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.workspace.generation import STORE_FOLDER, Generation
from changegraph.workspace.location import Layout
from changegraph.workspace.manifest import FORMAT, Manifest, pipeline_fingerprint
from changegraph.workspace.publishing import Draft
from changegraph.workspace.stored_sources import write_sources

TAXONOMY = "taxonomy"


def build_graph(
    layout: Layout,
    sources: Mapping[str, Source],
    corrections: Sequence[Correction],
    corrections_checksum: int,
    model: str,
    progress: Progress,
) -> tuple[Generation, dict[str, Sequence[str]]]:
    """Publish the graph, the keywords and the vectors known so far. Returns the warnings by source too."""
    ordered = [sources[name] for name in sorted(sources)]
    extensions = [source for source in ordered if source.kind == TAXONOMY]
    taxonomy = Taxonomy.load(extensions)
    texts = [source for source in ordered if source.kind != TAXONOMY]
    extractions = _extract_all(texts, taxonomy, progress)

    progress("Writing the graph", 0, 4)
    graph = resolve(extractions, taxonomy, corrections)
    draft = Draft(layout)
    write_sources(draft.folder, ordered)
    progress("Writing the graph", 1, 4)
    excerpts = write_catalog(draft.folder, graph, extensions)
    progress("Writing the graph", 2, 4)
    triples = write_store(draft.folder / STORE_FOLDER, graph.nodes, graph.edges, taxonomy)
    progress("Writing the graph", 3, 4)
    write_keywords(draft.folder, excerpts)
    counts = write_vectors(draft.folder, excerpts, model, layout.vector_cache, most=0)
    progress("Writing the graph", 4, 4)

    manifest = Manifest(
        format=FORMAT,
        pipeline=pipeline_fingerprint(),
        model=model,
        corrections=corrections_checksum,
        passages=len(excerpts),
        triples=triples,
        vectors=counts.vectors,
        pending=counts.pending,
        files=draft.seal(),
    )
    warnings: dict[str, Sequence[str]] = {s.name: e.warnings for s, e in zip(texts, extractions, strict=True)}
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


def _extract_all(sources: Sequence[Source], taxonomy: Taxonomy, progress: Progress) -> list[Extraction]:
    extractions = []
    for done, source in enumerate(sources):
        progress("Reading", done, len(sources))
        extractions.append(extract_source(source, taxonomy))
    progress("Reading", len(sources), len(sources))
    return extractions
