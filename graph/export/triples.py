"""The RDF formats."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from pyoxigraph import Literal, Quad, RdfFormat, Triple, parse, serialize

from changegraph.graph.export.tables import fit_for_xml
from changegraph.graph.rdf import record_triples
from changegraph.graph.records import Neighbourhood
from changegraph.graph.store import open_store
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.terms import NODE, PREFIXES

MEDIA_TYPES = {
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
    "jsonld": "application/ld+json",
    "rdfxml": "application/rdf+xml",
}


def of_store(folder: Path) -> Iterator[Quad]:
    return open_store(folder).quads_for_pattern(None, None, None)


def of_piece(piece: Neighbourhood, taxonomy: Taxonomy) -> Iterator[Quad]:
    lines = set(record_triples(piece.nodes, piece.edges, taxonomy))
    return parse("".join(sorted(lines)), RdfFormat.N_TRIPLES)


def write(quads: Iterable[Quad], form: str, output: BinaryIO) -> None:
    statements = (quad.triple for quad in quads)
    prefixes = {prefix: iri for prefix, iri in PREFIXES.items() if not iri.startswith(NODE)}
    written = map(_for_xml, statements) if form == "rdfxml" else statements
    serialize(written, output, RdfFormat.from_media_type(MEDIA_TYPES[form]), prefixes=prefixes)


def _for_xml(triple: Triple) -> Triple:
    term = triple.object
    if isinstance(term, Literal) and (fitting := fit_for_xml(term.value)) != term.value:
        return Triple(triple.subject, triple.predicate, Literal(fitting))
    return triple
