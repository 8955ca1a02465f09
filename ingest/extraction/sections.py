"""A document cut into the stretches that are read together: each entry, and each section's prose."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from changegraph.ingest.extraction import advisories, deciding, entries, inheritance, tense
from changegraph.ingest.extraction.analysis import Analysis, analyse
from changegraph.ingest.extraction.deciding import Verdict
from changegraph.ingest.extraction.discourse import Discourse
from changegraph.ingest.extraction.entries import Entry
from changegraph.ingest.extraction.linking import Known, Link, Linker
from changegraph.ingest.extraction.readings import Reader
from changegraph.ingest.extraction.rulebook import Rulebook
from changegraph.ontology.claims import Claim
from changegraph.ontology.sources import Document
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import Basis, NodeType, Relation

# Stands in for `tracked` where the analyses are only a part of their document.
Track = Callable[[Sequence[Analysis]], tuple[set[str], set[str]]]


@dataclass(frozen=True, slots=True)
class Section:
    discourse: Discourse
    links: tuple[Link, ...]
    verdicts: tuple[Verdict, ...]
    claims: tuple[Claim, ...]

    @property
    def analyses(self) -> Sequence[Analysis]:
        return self.discourse.analyses

    @property
    def stated(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.basis is Basis.STATED]


def read(
    document: Document,
    taxonomy: Taxonomy,
    rulebook: Rulebook,
    reader: Reader | None,
    track: Track | None = None,
) -> tuple[list[Section], set[str]]:
    """The sections, and the numbers that the document shows to be issues."""
    lexicon = rulebook.lexicon
    analyses = [analyse(passage, taxonomy, rulebook) for passage in document.passages]
    analyses = [tense.dated(analysis, lexicon) for analysis in analyses if analysis.sentences]
    if reader:
        analyses = [replace(each, read=found) for each, found in zip(analyses, reader(analyses), strict=True)]
    pull_requests, issues = (track or tracked)(analyses)
    known, sections = Known(pull_requests, issues), []
    for group, entry in _groups([(analysis, entries.read(analysis, lexicon)) for analysis in analyses]):
        discourse = Discourse(group, entry, issues, lexicon)
        links = tuple(Linker(discourse, known).links())
        verdicts = tuple(deciding.decide(discourse, links, known))
        claims = [claim for verdict in verdicts for claim in verdict.claims()]
        if entry:
            stated = [claim for claim in claims if claim.basis is Basis.STATED]
            claims += inheritance.claims(group[0], entry, stated, taxonomy)
        claims += (claim for each in group for claim in advisories.claims(each.passage, entry))
        passage = group[0].passage
        placed = tuple(replace(claim, release=passage.release, date=passage.date) for claim in claims)
        sections.append(Section(discourse, links, verdicts, placed))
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


def tracked(analyses: Sequence[Analysis]) -> tuple[set[str], set[str]]:
    """The changes and the issues that the document makes known, wherever in it that is."""
    changes = {key for analysis in analyses for key in analysis.passage.credits if analysis.passage.commit}
    issues: set[str] = set()
    for analysis in analyses:
        for mention in analysis.mentions:
            if mention.type:
                (issues if mention.type is NodeType.ISSUE else changes).add(mention.key)
        # In a commit message, "Closes #12" often names the commit's own pull request.
        may_close = not analysis.passage.key
        for sentence, cues in zip(analysis.sentences, analysis.cues, strict=True):
            for cue in cues:
                decides = may_close and not cue.silenced_by and (cue.rule.fixed or analysis.read is None)
                closes = decides and cue.rule.relation is Relation.CLOSES
                at = cue.match.slots.get("object" if closes else "subject")
                if (
                    at is not None
                    and not sentence.tokens[at].bracketed
                    and (closes or cue.rule.trait in (NodeType.ISSUE, NodeType.PULL_REQUEST))
                ):
                    known = changes if cue.rule.trait is NodeType.PULL_REQUEST else issues
                    known.update(mention.key for mention in sentence.tokens[at].mentions)
        closed = (each.object for each in analysis.likely() if may_close and each.relation is Relation.CLOSES)
        issues.update(mention.key for end in closed for mention in end.mentions)
    return changes, issues - changes
