"""The changes that a few words are about."""

from changegraph.answers.trace.kin import Kin
from changegraph.embeddings.search import SearchIndex
from changegraph.graph.catalog import Catalog


def changes_on(catalog: Catalog, index: SearchIndex, topic: str) -> dict[str, Kin]:
    hits = index.search(topic, 60)
    excerpts = catalog.excerpts(hit.id for hit in hits)
    found: dict[str, Kin] = {}
    for hit in hits:
        if hit.score >= 0.8 * hits[0].score:
            for key in excerpts[hit.id].keys:
                found.setdefault(key, Kin(hit.score, "on the topic"))
    return found
