"""How one passage was read: its mentions, its cues and what became of each."""

from collections.abc import Iterator

from changegraph.ingest.extraction.analysis import Analysis
from changegraph.ingest.extraction.linking import Link
from changegraph.ingest.extraction.sections import Section
from changegraph.ontology.claims import Explanation, Sighting


def of_line(section: Section, line: int) -> Iterator[Explanation]:
    for analysis in section.analyses:
        if analysis.passage.line <= line <= analysis.passage.end_line:
            yield _explain(section, analysis)


def _explain(section: Section, analysis: Analysis) -> Explanation:
    passage, discourse = analysis.passage, section.discourse
    links = [link for link in section.links if discourse.statements[link.number].analysis is analysis]
    links.sort(key=lambda link: (link.number, link.cue.match.start))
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
        section.claims if discourse.entry else tuple(claim for link in links for claim in link.claims),
    )


def _sighting(section: Section, link: Link) -> Sighting:
    statement, match = section.discourse.statements[link.number], link.cue.match
    tokens = statement.sentence.tokens
    text = statement.analysis.passage.text[tokens[match.start].start : tokens[match.end - 1].end]
    return Sighting(text, "cue", f"{link.cue.rule.name}: {link.outcome}")
