import pytest

from changegraph.embeddings.keywords import writing_keywords
from changegraph.ontology.records import Evidence, Excerpt
from changegraph.ontology.vocabulary import Role

ENTRIES = [
    "Fix a deadlock when two grinders share one hopper (#12)",
    "Add GridFiller.soak_all for wet grain (#13)",
    "Sieves use half as much memory (#14)",
    "Document the colour options of the flour sack (#15)",
]


@pytest.fixture
def excerpt():
    def make(text, **fields):
        return Excerpt(Evidence("CHANGELOG.md", 1, 1, text, "entry"), text, Role.ENTRY, "mill", **fields)

    return make


@pytest.fixture
def excerpts(excerpt):
    return [(2**62 + number, excerpt(text)) for number, text in enumerate(ENTRIES)]


@pytest.fixture
def write_keywords():
    def write(folder, excerpts):
        with writing_keywords(folder) as indexed:
            list(indexed(excerpts))

    return write


@pytest.fixture
def no_model(monkeypatch, tmp_path):
    """An empty model cache, and a hub that may not be asked."""
    from huggingface_hub import constants

    from changegraph.embeddings import search

    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    search._shared_encoder.cache_clear()
