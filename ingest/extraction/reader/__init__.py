"""The fitted reader: it proposes the pairs of names that could be edges, and scores each."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby

import numpy as np

from changegraph.ingest.extraction.analysis import Analysis
from changegraph.ingest.extraction.reader.candidates import Proposal, propose
from changegraph.ingest.extraction.reader.model import Model, shipped
from changegraph.ingest.extraction.reader.pairs import RELATIONS, Pair, pairs_of
from changegraph.ingest.extraction.reader.windows import Slot, Window, windows_of
from changegraph.ingest.extraction.readings import Asked, End, Read, Reading
from changegraph.language import minilm
from changegraph.ontology import keys
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import Demand, Role

__all__ = ["read", "runs_of", "shipped"]

_FAINTEST = -5.0  # a logit below which a reading is not even kept to be explained
_FEWEST_FOR_THREADS = 16  # windows


def read(load: Callable[[], Model], analyses: Sequence[Analysis]) -> list[Read]:
    """One for each analysis. The model is loaded only if there is a candidate."""
    placed, first = [], 0
    for run in runs_of(analyses):
        proposals = [propose(analysis) for analysis in run]
        is_telling = any(each.candidates or _may_demand(each.passage) for each in proposals)
        for window in windows_of(proposals, load().tokenizer) if is_telling else ():
            if window.slots or _may_demand(proposals[window.passage].passage):
                placed.append((first + window.passage, window, proposals))
        first += len(run)
    found: list[list[Read]] = [[] for _ in analyses]
    with ThreadPoolExecutor(minilm.cores()) as threads:
        each = threads.map if len(placed) >= _FEWEST_FOR_THREADS else map
        for (number, *_), scored in zip(placed, each(partial(_score, load), placed), strict=True):
            found[number].append(scored)
    return [_best(reads) for reads in found]


def runs_of(analyses: Sequence[Analysis]) -> Iterator[list[Analysis]]:
    """What is read together: an entry alone, or the paragraphs of one section."""

    def place(analysis: Analysis) -> object:
        passage = analysis.passage
        return (
            id(analysis)
            if passage.role is Role.ENTRY
            else (passage.project, passage.headings, passage.release)
        )

    return (list(run) for _, run in groupby(analyses, place))


def _may_demand(passage: Passage) -> bool:
    """An entry of release notes may ask something of someone who upgrades without naming anything."""
    return passage.role is Role.ENTRY and not passage.key


def _score(load: Callable[[], Model], placed: tuple[int, Window, Sequence[Proposal]]) -> Read:
    _, window, proposals = placed

    def end(slot: Slot) -> End:
        proposal = proposals[slot.line.passage]
        sentence = proposal.sentences[slot.line.sentence]
        return End(
            proposal.passage, slot.line.sentence, sentence.start, sentence.end, slot.candidate.mentions
        )

    pairs = list(pairs_of(window))
    scores = load().score(window, pairs)
    likely = (
        (pairs[row], RELATIONS[column], row, column) for row, column in np.argwhere(scores.pairs > _FAINTEST)
    )
    readings = (
        Reading(
            pair.subject and end(pair.subject), relation, end(pair.object), float(scores.pairs[row, column])
        )
        for pair, relation, row, column in likely
        if relation in pair.relations and not _is_own_hash(pair, proposals[window.passage].passage)
    )
    asked = (
        Asked(demand, window.sentence_at(window.focus + int(logits.argmax())), float(logits.max()))
        for demand, logits in zip(Demand, scores.demands.T, strict=True)
    )
    return Read(tuple(readings), tuple(asked))


def _is_own_hash(pair: Pair, passage: Passage) -> bool:
    """A hash that opens an entry is that entry's commit."""
    target = pair.object.candidate
    return passage.role is Role.ENTRY and not target.start and keys.is_commit(target.mentions[0].key)


def _best(reads: Sequence[Read]) -> Read:
    """Where a name stands in several places, the places that state a relation most clearly."""

    def name(end: End | None) -> object:
        return end and (end.mentions[0].key, end.mentions[0].argument)

    readings = sorted((each for read in reads for each in read.readings), key=lambda each: each.logit)
    asked = sorted((each for read in reads for each in read.asked), key=lambda each: each.logit)
    best = {(name(each.subject), each.relation, name(each.object)): each for each in readings}
    in_order = sorted(
        best.values(), key=lambda each: (each.object.passage.line, each.object.mentions[0].start)
    )
    return Read(tuple(in_order), tuple({each.demand: each for each in asked}.values()))
