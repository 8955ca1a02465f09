"""From a stored source of any kind to its passages and its claims."""

from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from changegraph.ingest.extraction import extract, impacts
from changegraph.ingest.readers import read_document
from changegraph.ontology.claims import Extraction
from changegraph.ontology.sources import Document, Source
from changegraph.ontology.taxonomy import Taxonomy

# Kinds of source that are records and no documents, with the module that reads each.
_RECORD_READERS = {
    "commit": "changegraph.ingest.git.reading",
    "repository": "changegraph.ingest.git.reading",
    "github": "changegraph.ingest.github.reading",
}


class _RecordReader(Protocol):
    def read(self, source: Source) -> Document: ...

    def extract(self, source: Source, taxonomy: Taxonomy) -> Extraction: ...


def read_source(source: Source) -> Document:
    return _reader(source.kind).read(source) if source.kind in _RECORD_READERS else read_document(source)


def extract_source(source: Source, taxonomy: Taxonomy) -> Extraction:
    """The result depends on this source alone."""
    if source.kind in _RECORD_READERS:
        found = _reader(source.kind).extract(source, taxonomy)
    else:
        document = read_document(source)
        found = extract(document, taxonomy)
        found = replace(found, warnings=tuple(dict.fromkeys((*document.warnings, *found.warnings))))
    return replace(found, excerpts=tuple(map(impacts.annotated, found.excerpts)))


@cache
def _reader(kind: str) -> _RecordReader:
    return cast(_RecordReader, import_module(_RECORD_READERS[kind]))
