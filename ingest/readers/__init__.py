"""Readers know formats: they turn a source into passages, and never pick a relation."""

from changegraph.ingest.readers.documents import read_document

__all__ = ["read_document"]
