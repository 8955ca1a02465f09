"""From a stored source of any kind to its passages and its claims."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from changegraph.ingest.extraction import extract, impacts
from changegraph.ingest.extraction.analysis import Analysis
from changegraph.ingest.extraction.readings import Read, Reader
from changegraph.ingest.extraction.sections import Track
from changegraph.ingest.readers import read_document
from changegraph.ontology.claims import Extraction
from changegraph.ontology.sources import Document, Source
from changegraph.ontology.taxonomy import Taxonomy

# Kinds of source that are records and no documents, with the module that reads each.
_RECORD_READERS = {
    "commit": "changegraph.ingest.git.reading",
    "repository": "changegraph.ingest.git.reading",
    "github": "changegraph.ingest.github.reading",
    **dict.fromkeys(
        ("package", "package-code", "package-difference", "package-notes"),
        "changegraph.ingest.packages.reading",
    ),
}


class _RecordReader(Protocol):
    def read(self, source: Source) -> Document: ...

    def extract(self, source: Source, taxonomy: Taxonomy, reader: Reader | None) -> Extraction: ...


def read_source(source: Source) -> Document:
    return _records(source.kind).read(source) if source.kind in _RECORD_READERS else read_document(source)


def extract_source(source: Source, taxonomy: Taxonomy, reader: Reader | None) -> Extraction:
    """The result depends on this source alone. Without a `reader`, the rules read alone."""
    if is_document(source):
        return extract_document(read_document(source), taxonomy, reader)
    return _with_remarks(_records(source.kind).extract(source, taxonomy, reader))


def is_document(source: Source) -> bool:
    return source.kind not in _RECORD_READERS


def extract_document(
    document: Document, taxonomy: Taxonomy, reader: Reader | None, track: Track | None = None
) -> Extraction:
    found = extract(document, taxonomy, reader, track=track)
    return _with_remarks(replace(found, warnings=tuple(dict.fromkeys((*document.warnings, *found.warnings)))))


def _with_remarks(found: Extraction) -> Extraction:
    return replace(
        found, excerpts=tuple(each if each.remarks else impacts.annotated(each) for each in found.excerpts)
    )


def fitted_reader(analyses: Sequence[Analysis]) -> list[Read]:
    """The reader with the shipped weights, which load when there first is something to read."""
    from changegraph.ingest.extraction import reader

    return reader.read(reader.shipped, analyses)


@cache
def _records(kind: str) -> _RecordReader:
    return cast(_RecordReader, import_module(_RECORD_READERS[kind]))
