"""The two ways to fill a draft with the graph and its indexes: whole, or as a patch of the last one."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from changegraph.embeddings.keywords import KEYWORDS_FILE, patch_keywords, write_keywords
from changegraph.embeddings.vectors import VECTOR_FILES, patch_vectors, write_vectors
from changegraph.graph import store_patching
from changegraph.graph.archive.difference import Difference
from changegraph.graph.catalog.patching import patch_catalog
from changegraph.graph.catalog.writing import write_catalog
from changegraph.graph.resolution import ResolvedGraph
from changegraph.graph.store import writing_store
from changegraph.ontology.sources import Source
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.workspace.generation import STORE_FOLDER, Generation
from changegraph.workspace.publishing import Draft


class Counts(NamedTuple):
    passages: int
    triples: int
    vectors: int
    pending: int


def write_whole(
    draft: Draft,
    graph: ResolvedGraph,
    extensions: Sequence[Source],
    taxonomy: Taxonomy,
    model: str,
    cache: Path,
) -> Counts:
    with writing_store(draft.folder / STORE_FOLDER, graph.nodes, graph.edges, taxonomy) as triples:
        excerpts = write_catalog(draft.folder, graph, extensions)
        write_keywords(draft.folder, excerpts)
        embedded = write_vectors(draft.folder, excerpts, model, cache, most=0)
    return Counts(len(excerpts), triples.result(), embedded.vectors, embedded.pending)


def write_patch(
    draft: Draft, last: Generation, difference: Difference, taxonomy: Taxonomy, cache: Path
) -> Counts:
    """The draft holds a copy of the last catalog."""
    built = last.manifest
    patched = patch_catalog(draft.folder, difference)

    in_store = {name for name in built.files if name.startswith(f"{STORE_FOLDER}/")}
    tables = set(filter(store_patching.is_immutable, in_store))
    draft.inherit(last, tables)
    copy_files(last, draft, in_store - tables)
    gone, new = (patched.gone_nodes, difference.gone_edges), (patched.new_nodes, difference.new_edges)
    triples = built.triples + store_patching.patch_store(draft.folder / STORE_FOLDER, gone, new, taxonomy)

    indexes = built.files.keys() & {KEYWORDS_FILE, *VECTOR_FILES}
    if not (patched.gone_excerpts or patched.new_excerpts):
        draft.inherit(last, indexes)
        return Counts(built.passages, triples, built.vectors, built.pending)
    copy_files(last, draft, indexes)
    patch_keywords(draft.folder, patched.gone_excerpts, patched.new_excerpts)
    embedded = patch_vectors(
        draft.folder, patched.gone_excerpts, patched.new_excerpts, built.model, cache, most=0
    )
    passages = built.passages + len(patched.new_excerpts) - len(patched.gone_excerpts)
    return Counts(passages, triples, embedded.vectors, embedded.pending)


def copy_files(last: Generation, draft: Draft, names: Iterable[str]) -> None:
    """A file that is about to change must be no link."""
    for name in names:
        (draft.folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(last.folder / name, draft.folder / name)
