import textwrap

import pytest

from changegraph.ingest.readers import read_document
from changegraph.ontology.sources import Source


@pytest.fixture
def read():
    def read_text(text, name="notes", **fields):
        return read_document(Source(name, textwrap.dedent(text).lstrip("\n"), **({"home": "mill"} | fields)))

    return read_text


@pytest.fixture
def entries(read):
    def read_entries(text, name="notes", **fields):
        return [passage for passage in read(text, name, **fields).passages if passage.role == "entry"]

    return read_entries


@pytest.fixture
def marked():
    return lambda passage: [
        (passage.text[mark.start : mark.end], mark.code, mark.target) for mark in passage.marks
    ]
