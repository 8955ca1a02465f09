"""Propose: every stretch of a passage that could be one end of an edge."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from changegraph.ingest.extraction.analysis import Analysis
from changegraph.language.lexicon import english
from changegraph.language.mentions import loose
from changegraph.language.records import Mention, Sentence, Sort
from changegraph.ontology.sources import Passage


@dataclass(frozen=True, slots=True)
class Candidate:
    """One stretch of text. An argument of several functions has a mention for each."""

    start: int
    end: int
    sort: Sort
    mentions: tuple[Mention, ...]
    is_loose: bool = False

    @property
    def name(self) -> tuple[str | None, ...]:
        """Equal for the candidates that name the same thing. Python 3.8 is not Python 3.9."""
        first = self.mentions[0]
        return first.key, first.argument, first.bound if self.sort is Sort.PLATFORM else None


@dataclass(frozen=True, slots=True)
class Proposal:
    passage: Passage
    sentences: Sequence[Sentence]
    candidates: Sequence[Candidate]  # in the order of the text, without overlaps
    opaque: Sequence[tuple[int, int]]  # URLs and code, whose words are not English


def propose(analysis: Analysis) -> Proposal:
    passage, mentions, found = analysis.passage, analysis.mentions, []
    taken = bytearray(len(passage.text) + 1)
    for (start, end), group in groupby(mentions, lambda mention: (mention.start, mention.end)):
        if named := tuple(mention for mention in group if mention.sort is not Sort.BACKEND):
            found.append(Candidate(start, end, named[0].sort, named))
        taken[start:end] = b"\1" * (end - start)
    for mention in loose.find(passage, english()):
        if taken.find(1, mention.start, mention.end) < 0:
            found.append(Candidate(mention.start, mention.end, mention.sort, (mention,), is_loose=True))
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
    found.sort(key=lambda candidate: (candidate.start, candidate.end))
    return Proposal(passage, analysis.sentences, found, analysis.opaque)
