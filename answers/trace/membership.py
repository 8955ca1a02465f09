"""How likely each passage that a search found is to tell of work on the topic."""

from collections.abc import Mapping, Sequence
from math import exp, log

from changegraph.answers.finding.overlap import Overlap, title_terms
from changegraph.answers.weights import THREAD, Features, fitted
from changegraph.embeddings.keywords import KeywordIndex
from changegraph.embeddings.scoring import Hit, Keyword
from changegraph.embeddings.words import phrase, terms
from changegraph.ontology.records import Excerpt


def members(
    index: KeywordIndex, topic: str, hits: Sequence[Hit], excerpts: Mapping[int, Excerpt]
) -> dict[int, float]:
    """The passages that belong, each with its probability."""
    model = fitted(THREAD, has_vectors=any(hit.dense is not None for hit in hits))
    odds = {
        hit.id: model.score(each)
        for hit, each in zip(hits, features(index, topic, hits, excerpts), strict=True)
    }
    return {number: 1 / (1 + exp(-own)) for number, own in odds.items() if own >= model.threshold}


def features(
    index: KeywordIndex, topic: str, hits: Sequence[Hit], excerpts: Mapping[int, Excerpt]
) -> list[Features]:
    """Of each hit, which stand best first."""
    words = list(dict.fromkeys(terms(topic)))
    overlap = Overlap(index, [Keyword(word, {word: 1.0}) for word in words], topic)
    stored = index.terms_of(hit.id for hit in hits)
    held = {number: overlap.held(each.body + each.context) for number, each in stored.items()}
    fullest = max(map(overlap.share, held.values())) or 1.0
    most_words = max(hit.keyword for hit in hits) or 1.0
    closest = max(hit.dense or 0.0 for hit in hits) or 1.0
    rarest = min(filter(index.frequency, words), key=index.frequency, default="")
    said = f" {phrase(topic)} "

    def of(hit: Hit) -> Features:
        own, title = stored[hit.id], title_terms(excerpts[hit.id].text)
        return {
            "any": 1.0,
            "keywords against the best": hit.keyword / most_words,
            "meaning": hit.dense or 0.0,
            "meaning against the best": (hit.dense or 0.0) / closest,
            "share of the words": overlap.share(held[hit.id]),
            "share against the best": overlap.share(held[hit.id]) / fullest,
            "words in the title": overlap.share(overlap.held(title)),
            "the rarest word": f" {rarest} " in own.body + own.context,
            "the very words": said in own.body,
            "related words": overlap.by_roots(held[hit.id], own.body),
            "length": log((own.length + 1) / (index.mean_length + 1)),
        }

    return [of(hit) for hit in hits]
