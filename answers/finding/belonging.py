"""Which passages belong to a topic, be it a trace's or a set's.

Each is scored by its own words, and then again with its likeness to those that scored best.
"""

from collections.abc import Collection, Iterator, Sequence
from math import log
from typing import NamedTuple

from changegraph.answers.finding.company import Passage, company
from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.overlap import Overlap, title_terms
from changegraph.answers.questions.glossary import SPELLING_FIT
from changegraph.answers.questions.reading import Reading
from changegraph.answers.weights import MEMBER, MEMBER_ALONE, Features, Linear, chance_of, fitted
from changegraph.embeddings.scoring import Hit
from changegraph.embeddings.words import phrase
from changegraph.ontology.vocabulary import Kind

HITS = 80
FAINT = 0.1  # a cosine
MOST_PATHS = 12  # a change to more files is not about any one of them

_IN_THE_TITLE = "words in the title"
# These leave open whether a change is a fix, a feature or a speed-up.
_VAGUE_KINDS = frozenset({Kind.IMPROVEMENT})


class Proposal(NamedTuple):
    hit: Hit
    passage: Passage
    features: Features

    @property
    def is_titled(self) -> bool:
        """Its title has the whole topic."""
        return self.features[_IN_THE_TITLE] >= SPELLING_FIT


def proposed(finder: Finder, reading: Reading, of_kind: Collection[int] | None = None) -> list[Proposal]:
    """Best match first. With `of_kind`, only those passages and the ones of no known kind."""
    text, index = reading.subject or reading.question, finder.index
    hits = index.search(text, HITS, finder.allowed, keywords=reading.keywords)
    if of_kind is not None:
        hits += index.search(text, HITS // 2, of_kind, keywords=reading.keywords)
    excerpts = finder.catalog.excerpts(hit.id for hit in hits)
    nodes = finder.catalog.nodes(key for excerpt in excerpts.values() for key in excerpt.keys)
    passages = {}
    for hit in hits:
        own = [nodes[key] for key in excerpts[hit.id].keys]
        paths = {path for node in own if len(node.files) <= MOST_PATHS for path in node.files}
        if of_kind is None or hit.id in of_kind or all(_VAGUE_KINDS.issuperset(n.kinds) for n in own):
            passages[hit] = Passage(excerpts[hit.id], own, title_terms(excerpts[hit.id].text), paths)
    described = _described(finder, reading, passages, of_kind) if passages else ()
    return [Proposal(*each, features) for each, features in zip(passages.items(), described, strict=True)]


def chances(finder: Finder, proposals: Sequence[Proposal]) -> dict[int, float]:
    """The passages that belong, each with its probability.

    The likeliest always does. So does a title with the whole topic in it, however many others there are.
    """
    has_vectors = any(each.hit.dense is not None for each in proposals)
    model = fitted(MEMBER, has_vectors=has_vectors)
    features = in_company(finder, proposals, fitted(MEMBER_ALONE, has_vectors=has_vectors))
    odds = {each.hit.id: model.score(own) for each, own in zip(proposals, features, strict=True)}
    least = min(model.threshold, max(odds.values(), default=0.0))
    titled = {each.hit.id for each in proposals if each.is_titled}
    return {number: chance_of(own) for number, own in odds.items() if own >= least or number in titled}


def in_company(finder: Finder, proposals: Sequence[Proposal], alone: Linear) -> list[Features]:
    odds = [alone.score(each.features) for each in proposals]
    likeness = company(finder, [each.passage for each in proposals], odds)
    return [{**each.features, **more} for each, more in zip(proposals, likeness, strict=True)]


def _described(
    finder: Finder, reading: Reading, passages: dict[Hit, Passage], of_kind: Collection[int] | None
) -> Iterator[Features]:
    index, said = finder.index.keywords, " ".join(word.text for word in reading.keywords)
    overlap = Overlap(index, reading.keywords, said)
    telling = [at for at, word in enumerate(reading.keywords) if word.weight == 1]
    terms = index.terms_of(hit.id for hit in passages)
    held = {number: overlap.held(each.body + each.context) for number, each in terms.items()}
    by_meaning = sorted(passages, key=lambda hit: (-(hit.dense or 0.0), -hit.keyword))
    closest = max(by_meaning[0].dense or 0.0, FAINT)
    for hit, passage in passages.items():
        own = held[hit.id]
        yield {
            "any": 1.0,
            "in a set": reading.wanted is not None,
            "keywords": hit.keyword,
            "meaning against the best": (hit.dense or 0.0) / closest,
            "rank": log(by_meaning.index(hit) + 1),
            "words": log(len(telling) or 1),
            "every word": min((own[at] for at in telling), default=0.0),
            "share of the words": overlap.share(own),
            _IN_THE_TITLE: overlap.share(overlap.held(passage.title)),
            "words in file names": overlap.beyond(own, overlap.held(f" {phrase(' '.join(passage.paths))} ")),
            "the very words": f" {phrase(said)} " in terms[hit.id].body,
            "related words": overlap.by_roots(own, terms[hit.id].body),
            "is docs": any(Kind.DOCS in node.kinds for node in passage.nodes),
            "is of no known kind": of_kind is not None and hit.id not in of_kind,
        }
