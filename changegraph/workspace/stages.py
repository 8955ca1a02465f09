"""The version of each stage of the pipeline. A workspace redoes a stage when its version has changed.

Raise a number with any change to the code that changes what the stage makes of the same input. Weights, rule
tables and taxonomies need none: their checksum is part of the version.
"""

import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

EXTRACTION = 3  # ingest/ and language/, and how graph/archive files the result
GRAPH = 3  # graph/resolution and graph/catalog, and the keywords and windows of embeddings/
RDF = 3  # graph/rdf.py and ontology/vocabulary.ttl

_NOT_READ_BY_EXTRACTION = ("vocabulary.ttl", "shapes.ttl")


class Stages(NamedTuple):
    extraction: str = ""
    graph: str = ""


@cache
def current() -> Stages:
    from changegraph import data, ingest, language, ontology

    checksum = 0
    for package in (ontology, language, ingest, data):
        for path in sorted(Path(package.__path__[0]).rglob("*")):
            if path.suffix in (".toml", ".ttl", ".npz") and path.name not in _NOT_READ_BY_EXTRACTION:
                checksum = zlib.crc32(path.read_bytes(), checksum)
    return Stages(f"{EXTRACTION}-{checksum:08x}", str(GRAPH))
