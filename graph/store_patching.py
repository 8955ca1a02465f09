"""Apply a difference to a copy of the last triple store."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pyoxigraph import NamedNode, Quad, RdfFormat, Store, parse

from changegraph.graph import rdf
from changegraph.graph.store import tidy
from changegraph.ontology import keys, terms
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import Relation

Records = tuple[Sequence[Node], Sequence[Edge]]

_TOUCHES = NamedNode(terms.Property.TOUCHES)
_QUOTED_FROM = NamedNode(terms.expand("prov:wasQuotedFrom"))
_FIXES = NamedNode(terms.relation_iri(Relation.FIXES_REGRESSION_OF))


def is_immutable(name: str) -> bool:
    """RocksDB never writes to a finished table, so two stores can share it by a hard link."""
    return name.endswith(".sst")


def patch_store(folder: Path, gone: Records, new: Records, taxonomy: Taxonomy) -> int:
    """Returns by how many triples the store grew."""
    growth = _patch(folder, gone, new, taxonomy)
    tidy(folder)
    return growth


def _patch(folder: Path, gone: Records, new: Records, taxonomy: Taxonomy) -> int:
    """The store has no `close`: it closes when this returns."""
    before, after = (set(rdf.record_triples(*records, taxonomy)) for records in (gone, new))
    whole_taxonomy = set(rdf.triples((), (), taxonomy)) if before else set()
    store = Store(folder)
    removed = [quad for quad in _quads(before - after - whole_taxonomy) if quad in store]
    for quad in removed:
        store.remove(quad)
    added = _add(store, after - before)
    added += _add(store, set(_still_needed(store, *gone)))
    store.flush()
    return added - len(removed)


def _still_needed(store: Store, nodes: Sequence[Node], edges: Sequence[Edge]) -> Iterator[str]:
    """The triples that these gave to the graph, and that others give too."""

    def holds(subject: str | None, predicate: NamedNode, target: str | None) -> bool:
        first, last = (NamedNode(terms.node_iri(key)) if key else None for key in (subject, target))
        return next(store.quads_for_pattern(first, predicate, last), None) is not None

    for project, path in {file for node in nodes for file in rdf.files_of(node)}:
        if holds(None, _TOUCHES, keys.file(project, path)):
            yield from rdf.file_triples(project, path)
    for commit in {commit for edge in edges for commit in rdf.messages_of(edge)}:
        if holds(None, _QUOTED_FROM, keys.source(commit)):
            yield from rdf.message_triples(commit)
    for fix in {edge.subject for edge in edges if edge.relation is Relation.FIXES_REGRESSION_OF}:
        if holds(fix, _FIXES, None):
            yield rdf.follow_up_fix_triple(fix)


def _add(store: Store, lines: Iterable[str]) -> int:
    absent = [quad for quad in _quads(lines) if quad not in store]
    store.extend(absent)
    return len(absent)


def _quads(lines: Iterable[str]) -> set[Quad]:
    return set(parse("".join(lines).encode(errors="replace"), RdfFormat.N_TRIPLES, lenient=True))
