"""Decide: which readings and cues become claims, and how firmly.

Fixed syntax is always stated. Where the fitted reader ran, its score decides the rest, and a cue that
agrees raises that score. Where it did not, the cues decide alone.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from changegraph.ingest.extraction.discourse import Discourse, Keys, Statement
from changegraph.ingest.extraction.linking import LONGEST_QUOTE, RETIRING, Known, Link, bound_of
from changegraph.ingest.extraction.readings import READ_RELATIONS, End, Read, Reading, probability
from changegraph.ingest.extraction.rulebook import OWN_NAME
from changegraph.ontology.claims import Claim
from changegraph.ontology.records import Evidence
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import LINEAGE, Basis, Relation, Role

# Chosen on the dev split by `python -m training.reader`.
STATED = 0.8
AGREEMENT = 3.0  # what a cue adds to a logit

DOUBTFUL = 0.4  # below this, a reading is not even inferred
RULE = "reader"

_VAGUE = (Relation.REFERENCES, Relation.MENTIONS)
_NEW_MINIMUM = re.compile(r"\b(?:to|is|now|least|of|version):? v?(?P<version>\d{1,4}(?:\.\d{1,4}){0,3})\b")
_MINIMUM_REACH = 70  # characters
_MOST_QUOTED = 3  # sentences in one quote


@dataclass(frozen=True, slots=True)
class Verdict:
    """One edge that a reading or a cue proposes, and what became of it."""

    subject: str
    relation: Relation
    object: str
    passage: Passage  # in which it was read
    basis: Basis | None  # None if it is dropped
    evidence: tuple[Evidence, ...]
    confidence: float | None = None
    bound: str | None = None

    def claims(self) -> Iterator[Claim]:
        for evidence in self.evidence if self.basis else ():
            basis = self.basis or Basis.INFERRED
            yield Claim(
                self.subject, self.relation, self.object, evidence, basis, self.confidence, self.bound
            )


def decide(discourse: Discourse, links: Sequence[Link], known: Known) -> list[Verdict]:
    settled: list[Verdict] = []
    cued: dict[tuple[str, Relation, str], Claim] = {}
    for link in links:
        analysis = discourse.statements[link.number].analysis
        for claim in link.claims:
            ends = (claim.subject, claim.relation, claim.object)
            if link.cue.rule.fixed or analysis.read is None or claim.relation not in READ_RELATIONS:
                settled.append(
                    Verdict(*ends, analysis.passage, Basis.STATED, (claim.evidence,), None, claim.bound)
                )
            else:
                cued[ends] = claim
    fixed = {(each.subject, each.relation, each.object) for each in settled}
    readings = [
        (each, analysis) for analysis in discourse.analyses for each in (analysis.read or Read()).readings
    ]
    taken = _told_in_place(each for each, _ in readings)
    read = [
        verdict
        for reading, analysis in readings
        if _is_in_place(reading) or _deed(reading) not in taken
        for verdict in _of_reading(reading, analysis.passage, discourse, cued)
        if (verdict.subject, verdict.relation, verdict.object) not in fixed
        and known.allows(verdict.subject, verdict.relation, verdict.object, analysis.passage.release)
    ]
    read = _as_cued(read, cued)
    own_names = {key for link in links if link.cue.rule.trait == OWN_NAME for key in link.subjects}
    return _firmest([each for each in (*read, *settled) if each.object not in own_names])


def _firmest(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """What is stated of two things replaces a mere citation, and a guess at their lineage."""
    told = {
        frozenset((each.subject, each.object))
        for each in verdicts
        if each.basis is Basis.STATED and each.relation not in _VAGUE
    }

    def is_weak(each: Verdict) -> bool:
        return each.relation in _VAGUE or (each.relation in LINEAGE and each.basis is Basis.INFERRED)

    return [
        each for each in verdicts if not is_weak(each) or frozenset((each.subject, each.object)) not in told
    ]


def _told_in_place(readings: Iterable[Reading]) -> set[object]:
    """Where a sentence surely names who did something to a change, no change named elsewhere did it."""
    sure = (each for each in readings if each.relation in LINEAGE and probability(each.logit) >= STATED)
    return {_deed(each) for each in sure if each.subject and _is_in_place(each)}


def _is_in_place(reading: Reading) -> bool:
    own, target = reading.subject, reading.object
    if not own:
        return target.passage.role is Role.ENTRY
    return own.passage is target.passage and own.sentence == target.sentence


def _deed(reading: Reading) -> object:
    target = reading.object
    return reading.relation, id(target.passage), target.sentence, target.mentions[0].key


def _as_cued(read: Sequence[Verdict], cued: dict[tuple[str, Relation, str], Claim]) -> list[Verdict]:
    """The reader is surer that two changes are tied than how. A cue of blame makes a follow-up a repair."""
    return [
        replace(each, relation=Relation.FIXES_REGRESSION_OF)
        if each.relation is Relation.FOLLOWS_UP
        and (each.subject, Relation.FIXES_REGRESSION_OF, each.object) in cued
        and (each.subject, each.relation, each.object) not in cued
        else each
        for each in read
    ]


def _of_reading(
    reading: Reading, passage: Passage, discourse: Discourse, cued: dict[tuple[str, Relation, str], Claim]
) -> Iterator[Verdict]:
    relation, target = reading.relation, reading.object
    statement = discourse.statement_of(target.passage, target.sentence)
    if reading.subject:
        subjects = _keys(reading.subject, relation, discourse)
    else:
        subjects = discourse.topic_at(statement) if statement else ()
    if statement:
        start = target.mentions[0].start
        subjects = tuple(key for each in subjects for key in discourse.credited(each, statement, start))
    evidence: tuple[Evidence, ...] = ()
    for subject, key in product(subjects, _keys(target, relation, discourse)):
        cue = cued.get((subject, relation, key))
        confidence = probability(reading.logit + AGREEMENT * bool(cue))
        basis = Basis.STATED if confidence >= STATED else Basis.INFERRED if confidence >= DOUBTFUL else None
        evidence = evidence or _evidence(reading, statement)
        bound = bound_of(relation, target.mentions[0].bound or (cue and cue.bound) or _minimum(reading))
        yield Verdict(subject, relation, key, passage, basis, evidence, confidence, bound)


def _minimum(reading: Reading) -> str | None:
    """In "the minimum Python version is now 3.9" the number stands apart from the name."""
    if reading.relation is not Relation.REQUIRES_PLATFORM:
        return None
    passage, _, _, end, (mention, *_) = reading.object
    stated = _NEW_MINIMUM.search(passage.text, mention.end, min(end, mention.end + _MINIMUM_REACH))
    return f">={stated['version']}" if stated else None


def _keys(end: End, relation: Relation, discourse: Discourse) -> Keys:
    """To deprecate `grind(depth=2)` is to deprecate the argument, not the function."""
    return tuple(discourse.own((relation in RETIRING and each.argument) or each.key) for each in end.mentions)


def _evidence(reading: Reading, statement: Statement | None) -> tuple[Evidence, ...]:
    """The sentences of both ends: in one quote if they stand close, else in two."""
    ends = [end for end in (reading.subject or _introduction(statement), reading.object) if end]
    first, *_, last = sorted(ends * 2, key=lambda end: (end.passage.line, end.start))
    is_close = first.passage is last.passage and last.sentence - first.sentence < _MOST_QUOTED
    if is_close and _from(last) - _to(first) < LONGEST_QUOTE:
        return (first.passage.evidence(min(_from(first), _from(last)), max(_to(first), _to(last)), RULE),)
    return tuple(end.passage.evidence(_from(end), _to(end), RULE) for end in ends)


def _introduction(statement: Statement | None) -> End | None:
    """An item of a list says little without the line that announces it."""
    if statement and statement.index and statement.analysis.sentences[0].words[-1] == ":":
        lead = statement.analysis.sentences[0]
        return End(statement.analysis.passage, 0, lead.start, lead.end, ())
    return None


def _from(end: End) -> int:
    return max(end.start, end.mentions[0].start - LONGEST_QUOTE) if end.mentions else end.start


def _to(end: End) -> int:
    return min(end.end, (end.mentions[0].end if end.mentions else end.start) + LONGEST_QUOTE)
