"""A document cut into the stretches that are read together: each entry, and each section's prose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from changegraph.ingest.extraction import entries, inheritance, tense
from changegraph.ingest.extraction.analysis import Analysis, analyse
from changegraph.ingest.extraction.discourse import Discourse
from changegraph.ingest.extraction.entries import Entry
from changegraph.ingest.extraction.linking import Link, Linker
from changegraph.ingest.extraction.rulebook import Rulebook
from changegraph.ontology.claims import Claim
from changegraph.ontology.sources import Document
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import NodeType, Relation


@dataclass(frozen=True, slots=True)
class Section:
    analyses: tuple[Analysis, ...]
    discourse: Discourse
    links: tuple[Link, ...]
    claims: tuple[Claim, ...]


def read(document: Document, taxonomy: Taxonomy, rulebook: Rulebook) -> tuple[list[Section], set[str]]:
    """The sections, and the numbers that the document shows to be issues."""
    lexicon = rulebook.lexicon
    analyses = [analyse(passage, taxonomy, rulebook) for passage in document.passages]
    analyses = [tense.dated(analysis, lexicon) for analysis in analyses if analysis.sentences]
    pull_requests, issues = _tracked(analyses)
    sections = []
    for group, entry in _groups([(analysis, entries.read(analysis, lexicon)) for analysis in analyses]):
        discourse = Discourse(group, entry, issues, lexicon)
        links = tuple(Linker(discourse, pull_requests, issues, lexicon).links())
        claims = [claim for link in links for claim in link.claims]
        if entry:
            claims += inheritance.claims(group[0], entry, claims, taxonomy)
        sections.append(Section(group, discourse, links, tuple(claims)))
    return sections, issues


def _groups(
    read: Sequence[tuple[Analysis, Entry | None]],
) -> Iterator[tuple[tuple[Analysis, ...], Entry | None]]:
    def place(pair: tuple[Analysis, Entry | None]) -> object:
        passage = pair[0].passage
        return bool(pair[1]), passage.project, passage.headings, passage.release, passage.date

    for _, run in groupby(read, place):
        pairs = list(run)
        if pairs[0][1]:
            yield from (((analysis,), entry) for analysis, entry in pairs)
        else:
            yield tuple(analysis for analysis, _ in pairs), None


def _tracked(analyses: Sequence[Analysis]) -> tuple[set[str], set[str]]:
    """The changes and the issues that the document makes known, wherever in it that is."""
    changes = {key for analysis in analyses for key in analysis.passage.credits if analysis.passage.commit}
    issues: set[str] = set()
    for analysis in analyses:
        for mention in analysis.mentions:
            if mention.type:
                (issues if mention.type is NodeType.ISSUE else changes).add(mention.key)
        for sentence, cues in zip(analysis.sentences, analysis.cues, strict=True):
            for cue in cues:
                # In a commit message, "Closes #12" often names the commit's own pull request.
                closes = cue.rule.relation is Relation.CLOSES and not (
                    analysis.passage.key or cue.silenced_by
                )
                at = cue.match.slots.get("object" if closes else "subject")
                if (
                    at is not None
                    and not sentence.tokens[at].bracketed
                    and (closes or cue.rule.trait in (NodeType.ISSUE, NodeType.PULL_REQUEST))
                ):
                    known = changes if cue.rule.trait is NodeType.PULL_REQUEST else issues
                    known.update(mention.key for mention in sentence.tokens[at].mentions)
    return changes, issues - changes
