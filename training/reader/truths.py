"""Labels tied to the reader's candidates."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from changegraph.ingest.extraction import entries, rulebook
from changegraph.ingest.extraction.analysis import Analysis, analyse
from changegraph.ingest.extraction.reader.candidates import Candidate, Proposal, propose
from changegraph.ingest.git.message import body_parts
from changegraph.ingest.git.reading import divide
from changegraph.ingest.git.records import Commit
from changegraph.language import minilm
from changegraph.language.records import Sort
from changegraph.ontology.sources import Passage
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import Relation, Role
from training.corpus.labels import RELATIONS, Label, Span, saved_span
from training.corpus.loading import Written
from training.corpus.texts import Text
from training.reader.examples import UNKNOWN, Example, Truth, examples_of

taxonomy = cache(Taxonomy.load)
tokenizer = cache(minilm.tokenizer)

_UNTELLING_WEIGHT = 0.5  # of a passage without any label, of which there are many


@dataclass(frozen=True)
class Edge:
    """A labelled edge. An end is None where no candidate stands on its words."""

    is_own: bool  # its subject is the passage's own change
    subject: Candidate | None
    relation: Relation
    object: Candidate | None
    is_debatable: bool


def analysed(passage: Passage) -> Analysis:
    return analyse(passage, taxonomy(), rulebook.bundled())


def credits_of(analysis: Analysis) -> tuple[str, ...]:
    is_entry = analysis.passage.role is Role.ENTRY
    entry = entries.read(analysis, rulebook.bundled().lexicon) if is_entry else None
    return entry.credits if entry else ()


def edges_of(passage: Passage, labels: Sequence[Label]) -> list[Edge]:
    analysis = analysed(passage)
    spans = [(saved_span(passage, each.start, each.end), each) for each in propose(analysis).candidates]

    def at(span: Span | None) -> Candidate | None:
        """A cited commit is rewritten to its full hash, so its span may reach into the next name's."""
        met = [
            (abs(start - span[0]), each)
            for (start, end), each in spans
            if span and start < span[1] and span[0] < end
        ]
        return min(met, key=lambda pair: pair[0])[1] if met else None

    def target(label: Label) -> Candidate | None:
        """A requirement that is labelled on a bare version is one of the platform named before it."""
        found = at(label.object)
        if found and found.sort is Sort.RELEASE and label.meaning == Relation.REQUIRES_PLATFORM:
            before = (each for _, each in reversed(spans) if each.start < found.start)
            return next((each for each in before if each.sort is Sort.PLATFORM), None)
        return found

    credits = credits_of(analysis)
    return [
        _edge(label.subject is None, at(label.subject), label.word, target(label), credits)
        for label in labels
        if label.object
    ]


def of_text(text: Text, labels: Sequence[Label]) -> Iterator[Example]:
    passage = text.passage
    if text.source:  # the product reads only the telling parts of a message
        commit = Commit.of(text.source)
        document, _, is_telling = divide(text.source, commit, body_parts(commit.logged.message), taxonomy())
        if not is_telling:
            return
        (passage,) = document.passages
    demands = {label.meaning: UNKNOWN if label.is_debatable else 1 for label in labels if not label.object}
    truth, weight = _truth(edges_of(text.passage, labels)), 1 if labels else _UNTELLING_WEIGHT
    if (analysis := analysed(passage)).sentences:
        yield from examples_of([propose(analysis)], truth, demands, weight, tokenizer())


def of_written(sample: Written) -> Iterator[Example]:
    analyses = [analysed(passage) for passage in sample.passages]
    proposals, credits = [propose(each) for each in analyses], credits_of(analyses[0]) if analyses else ()
    edges = [
        _edge(subject == "0", _spelt(subject, proposals), word, _spelt(target, proposals), credits)
        for subject, word, target in sample.labels
    ]
    yield from examples_of(proposals, _truth(edges), None, 1, tokenizer())


def _edge(
    is_own: bool, subject: Candidate | None, word: str, target: Candidate | None, credits: Sequence[str]
) -> Edge:
    is_own = is_own or bool(subject and subject.mentions[0].key in credits)
    return Edge(is_own, None if is_own else subject, RELATIONS[word.rstrip("?")], target, word.endswith("?"))


def _spelt(name: str, proposals: Sequence[Proposal]) -> Candidate | None:
    """The first candidate that is spelt so; failing that, the first that holds the name or is part of it."""
    written = [(each.passage.text[c.start : c.end], c) for each in proposals for c in each.candidates]
    exact = (candidate for text, candidate in written if text == name)
    near = (c for text, c in written if text and (_holds(text, name) or _holds(name, text)))
    return next(exact, None) or next(near, None)


def _holds(whole: str, part: str) -> bool:
    return bool(re.search(rf"(?<![\w.]){re.escape(part)}(?!\w|\.\w)", whole))


def _truth(edges: Sequence[Edge]) -> Truth:
    known: dict[object, int] = {}
    for edge in sorted(edges, key=lambda edge: not edge.is_debatable):
        if edge.object and (edge.is_own or edge.subject):
            ends = (edge.subject and edge.subject.name, edge.relation, edge.object.name)
            known[ends] = UNKNOWN if edge.is_debatable else 1
    return lambda _, subject, relation, target: known.get(
        (subject and subject.name, relation, target.name), 0
    )
