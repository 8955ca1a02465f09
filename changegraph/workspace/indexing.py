"""The search indexes of a draft, made from its catalog: whole, as a patch of the last ones, or embedded."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from changegraph.embeddings.backlog import waiting_excerpts
from changegraph.embeddings.keywords import KEYWORDS_FILE, patch_keywords, writing_keywords
from changegraph.embeddings.vectors import VECTOR_FILES, Embedding, patch_vectors, write_vectors
from changegraph.errors import MissingExtraError, ModelError
from changegraph.graph.catalog import Catalog
from changegraph.graph.catalog.patching import Patched
from changegraph.graph.rdf_size import count_triples
from changegraph.ingest.gathered import Progress
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.workspace.executors import Executor
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout
from changegraph.workspace.publishing import Draft


class Counts(NamedTuple):
    passages: int
    triples: int
    vectors: int
    pending: int


def write_indexes(draft: Draft, model: str, taxonomy: Taxonomy, cache: Path) -> Counts:
    """Only vectors that the cache has are indexed."""
    with closing(Catalog(draft.folder)) as catalog:
        with writing_keywords(draft.folder) as indexed:
            embedded = write_vectors(draft.folder, indexed(catalog.each_excerpt()), model, cache)
        return _counts(catalog, taxonomy, embedded.vectors, embedded.pending)


def patch_indexes(
    draft: Draft, last: Generation, patched: Patched, taxonomy: Taxonomy, cache: Path
) -> Counts:
    built = last.manifest
    indexes = built.files.keys() & {KEYWORDS_FILE, *VECTOR_FILES}
    with closing(Catalog(draft.folder)) as catalog:
        if not (patched.gone or patched.new):
            draft.inherit(last, indexes)
            return _counts(catalog, taxonomy, built.vectors, built.pending)
        draft.copy(last, indexes)
        new = catalog.excerpts(patched.new).items()
        patch_keywords(draft.folder, patched.gone, new)
        embedded = patch_vectors(draft.folder, patched.gone, new, built.model, cache)
        return _counts(catalog, taxonomy, embedded.vectors, embedded.pending)


def fill_vectors(
    layout: Layout, generation: Generation, progress: Progress, executor: Executor
) -> tuple[Generation, list[str]]:
    """Embed what is pending, and publish the same graph with its vectors. With no model, warn instead."""
    from changegraph.embeddings.neighbours import can_grow

    draft, built, catalog = Draft(layout), generation.manifest, generation.catalog
    embedding = Embedding(lambda done, total: progress("Embedding", done, total), executor)
    try:
        if can_grow(built.vectors, built.pending) and not generation.damage(*VECTOR_FILES, thorough=True):
            draft.copy(generation, built.files.keys() & VECTOR_FILES)
            waiting = catalog.excerpts(waiting_excerpts(draft.folder))
            counts = patch_vectors(
                draft.folder, waiting, waiting.items(), built.model, layout.vector_cache, embedding
            )
        else:
            counts = write_vectors(
                draft.folder, catalog.each_excerpt(), built.model, layout.vector_cache, embedding
            )
    except (ModelError, MissingExtraError) as error:
        return generation, [f"The graph is built, but `ask` will search by keywords alone. {error}"]
    draft.inherit(generation, built.files.keys() - VECTOR_FILES)
    manifest = replace(built, vectors=counts.vectors, pending=counts.pending, files=draft.seal())
    return draft.publish(manifest), []


def _counts(catalog: Catalog, taxonomy: Taxonomy, vectors: int, pending: int) -> Counts:
    ((passages,),) = catalog.query("SELECT count(*) FROM excerpts")
    return Counts(passages, count_triples(catalog, taxonomy), vectors, pending)
