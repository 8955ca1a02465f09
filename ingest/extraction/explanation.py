"""How one passage was read: its mentions, its cues, the reader's candidates, and what became of each."""

from collections.abc import Iterator

from changegraph.ingest.extraction.analysis import Analysis
from changegraph.ingest.extraction.deciding import Verdict
from changegraph.ingest.extraction.linking import Link
from changegraph.ingest.extraction.readings import DEMANDED, Read, probability
from changegraph.ingest.extraction.sections import Section
from changegraph.ontology import keys
from changegraph.ontology.claims import Explanation, Sighting


def of_line(section: Section, line: int) -> Iterator[Explanation]:
    for analysis in section.discourse.analyses:
        if analysis.passage.line <= line <= analysis.passage.end_line:
            yield _explain(section, analysis)


def _explain(section: Section, analysis: Analysis) -> Explanation:
    passage, discourse = analysis.passage, section.discourse
    links = [link for link in section.links if discourse.statements[link.number].analysis is analysis]
    links.sort(key=lambda link: (link.number, link.cue.match.start))
    verdicts = [verdict for verdict in section.verdicts if verdict.passage is passage]
    credits = discourse.entry.credits if discourse.entry else ()
    mentions = (
        Sighting(
            passage.text[mention.start : mention.end],
            str(mention.type or mention.sort),
            mention.key + (" (credited)" if mention.key in credits else ""),
        )
        for mention in analysis.mentions
    )
    return Explanation(
        passage.evidence(0, len(passage.text), str(passage.role)),
        passage.headings,
        tuple(mentions),
        tuple(dict.fromkeys(_sighting(section, link) for link in links)),
        section.claims if discourse.entry else tuple(claim for each in verdicts for claim in each.claims()),
        tuple(_candidates(analysis, verdicts)),
    )


def _sighting(section: Section, link: Link) -> Sighting:
    statement, match = section.discourse.statements[link.number], link.cue.match
    tokens = statement.sentence.tokens
    text = statement.analysis.passage.text[tokens[match.start].start : tokens[match.end - 1].end]
    return Sighting(text, "cue", f"{link.cue.rule.name}: {link.outcome}")


def _candidates(analysis: Analysis, verdicts: list[Verdict]) -> Iterator[Sighting]:
    for each in sorted(verdicts, key=lambda verdict: -(verdict.confidence or 0)):
        if each.confidence is not None:
            subject = "this change" if each.subject.startswith("entry:") else _short(each.subject)
            outcome = f"{each.confidence:.2f} {each.basis or 'dropped'}"
            yield Sighting(f"{subject} {each.relation} {_short(each.object)}", "candidate", outcome)
    for asked in (analysis.read or Read()).asked:
        confidence = probability(asked.logit)
        yield Sighting(
            asked.demand, "demand", f"{confidence:.2f} {'stated' if confidence >= DEMANDED else 'dropped'}"
        )


def _short(key: str) -> str:
    return keys.parts_of(key).name if key.startswith("api:") else key
