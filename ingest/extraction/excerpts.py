"""The units of search: each entry, and each run of prose that describes the same changes, or none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from changegraph.ingest.extraction import impacts
from changegraph.ingest.extraction.discourse import Keys, Statement
from changegraph.ingest.extraction.readings import Read
from changegraph.ingest.extraction.sections import Section
from changegraph.language.lexicon import Lexicon
from changegraph.ontology.records import Excerpt
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import Basis, Demand, Kind, Relation, Role

_TELLING = (
    Relation.INTRODUCES,
    Relation.DEPRECATES,
    Relation.REMOVES,
    Relation.MEASURED_ON,
    Relation.REQUIRES_HARDWARE,
)


def of_section(section: Section, lexicon: Lexicon) -> Iterator[Excerpt]:
    if entry := section.discourse.entry:
        (analysis,) = section.analyses
        passage, demands = analysis.passage, {}
        for demand, number, logit in (analysis.read or Read()).asked:
            sentence = analysis.sentences[number]
            # What only a new feature needs takes nothing from those who upgrade.
            if demand is Demand.REQUIREMENT and logit > 0 and entry.manner == {Kind.FEATURE} and not number:
                continue
            demands[demand] = passage.evidence(sentence.start, sentence.end, "").quote, logit
        yield impacts.annotated(_excerpt(passage, 0, len(passage.text), Role.ENTRY, (entry.key,)), demands)
        return
    statements = section.discourse.statements
    claimed: dict[int, list[str]] = defaultdict(list)
    paragraphs = {id(statement.analysis.passage): statement.paragraph for statement in statements}
    for verdict in section.verdicts:
        if verdict.relation in _TELLING and verdict.basis is Basis.STATED:
            claimed[paragraphs[id(verdict.passage)]].append(verdict.subject)
    carried: Keys = ()
    for paragraph, group in groupby(statements, lambda statement: statement.paragraph):
        sentences = list(group)
        passage = sentences[0].analysis.passage
        # A paragraph without a number belongs to the last change only if it says so or states its edges.
        opening = sentences[0].sentence.words
        goes_on = any(" ".join(opening[:length]) in lexicon.words("same-change") for length in (1, 2, 3))
        inherited = carried if goes_on or set(carried) & set(claimed[paragraph]) else ()
        runs = _runs(sentences)
        for run, keys in runs:
            start = run[0].sentence.start if run is not runs[0][0] else 0
            end = run[-1].sentence.end if run is not runs[-1][0] else len(passage.text)
            yield _excerpt(passage, start, end, Role.PROSE, keys or inherited)
        carried = sentences[-1].topic or inherited


def _runs(statements: Sequence[Statement]) -> list[tuple[list[Statement], Keys]]:
    """A new run starts where the paragraph turns to another change; its opening belongs to the first."""
    runs: list[tuple[list[Statement], dict[str, None]]] = [([], {})]
    for statement in statements:
        if runs[-1][1] and statement.topic and runs[-1][1].keys().isdisjoint(statement.topic):
            runs.append(([], {}))
        acting = (key for named in statement.named if named.acts and not named.oblique for key in named.keys)
        runs[-1][0].append(statement)
        runs[-1][1].update(dict.fromkeys((*statement.topic, *acting)))
    return [(run, tuple(keys)) for run, keys in runs]


def _excerpt(passage: Passage, start: int, end: int, role: Role, keys: Keys) -> Excerpt:
    evidence = passage.evidence(start, end, str(role))
    is_last = end == len(passage.text)
    return Excerpt(
        replace(evidence, end_line=max(evidence.end_line, passage.end_line)) if is_last else evidence,
        passage.text[start:end],
        role,
        passage.project,
        keys,
        passage.headings,
        passage.release,
        passage.date,
        passage.code if is_last else (),
    )
