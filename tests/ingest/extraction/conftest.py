import pytest

from changegraph.ingest import files
from changegraph.ingest.extraction import extract
from changegraph.ingest.pipeline import fitted_reader
from changegraph.ingest.readers import read_document
from changegraph.ontology.taxonomy import Taxonomy


@pytest.fixture(scope="session")
def taxonomy():
    return Taxonomy.load()


@pytest.fixture(scope="session")
def read():
    return lambda text, name="notes.md": read_document(files.from_bytes(name, text.encode(), "mill"))


@pytest.fixture(scope="session")
def extracted(read, taxonomy):
    return lambda text: extract(read(text), taxonomy, fitted_reader)


@pytest.fixture(scope="session")
def by_rules(read, taxonomy):
    return lambda text: extract(read(text), taxonomy, None)


@pytest.fixture(scope="session")
def spell():
    """Write a claim as the fixtures do: "#2 reverts #1", "entry requires-hardware sm80 >="."""

    def name(key, credits):
        if key.startswith("entry:"):
            return name(credits[key][0], credits) if credits.get(key) else "entry"
        return (
            key.removeprefix("mill").removeprefix("api:mill:").removeprefix("hw:").removeprefix("platform:")
        )

    def spelled(claim, extraction):
        credits = {facts.key: facts.credits for facts in extraction.facts if facts.credits}
        words = (name(claim.subject, credits), claim.relation, name(claim.object, credits), claim.bound)
        return " ".join(filter(None, words))

    return spelled
