"""What a section says of each node: titles, kinds, statuses, releases and other names."""

from collections.abc import Iterator, Set

from changegraph.ingest.extraction import advisories, rulebook, titles
from changegraph.ingest.extraction.entries import Entry
from changegraph.ingest.extraction.readings import DEMANDED, Read, probability
from changegraph.ingest.extraction.rulebook import DATED, OWN_NAME
from changegraph.ingest.extraction.sections import Section
from changegraph.ingest.readers.dates import find_date
from changegraph.language.records import Sort
from changegraph.ontology import keys
from changegraph.ontology.claims import Authority, Facts
from changegraph.ontology.sources import Document, Passage
from changegraph.ontology.vocabulary import LINEAGE, Demand, Kind, NodeType, Relation, Status

_FORGE = "https://github.com"
_KINDS_OF_RELATIONS = {Relation.DEPRECATES: Kind.DEPRECATION, Relation.FIXES_REGRESSION_OF: Kind.FIX}


def of_document(document: Document) -> Iterator[Facts]:
    source = document.coverage.source
    first_passages = {passage.project: passage for passage in reversed(document.passages)}
    for project, passage in sorted(first_passages.items()):
        repository = passage.repository or (project if "/" in project else None)
        yield Facts(keys.project(project), source, passage.line, url=repository and f"{_FORGE}/{repository}")
    for release in document.releases:
        aliases = (release.alias,) if release.alias else ()
        yield Facts(release.key, source, release.line, Authority.RECORD, date=release.date, same_as=aliases)


def of_section(section: Section, issues: Set[str]) -> Iterator[Facts]:
    if entry := section.discourse.entry:
        yield from _of_entry(entry, section)
    else:
        yield from _of_prose(section)
    for analysis in section.analyses:
        passage = analysis.passage
        yield from advisories.aliases(passage)
        for mention in analysis.mentions:
            if mention.key in issues:
                yield Facts(mention.key, passage.source, passage.line, type=NodeType.ISSUE)
            elif mention.type is NodeType.PULL_REQUEST:
                yield Facts(
                    mention.key, passage.source, passage.line, type=mention.type, same_as=mention.same_as
                )
    for link in section.links:
        passage, trait = section.discourse.statements[link.number].analysis.passage, link.cue.rule.trait
        for key in link.subjects:
            if isinstance(trait, Status):
                yield Facts(key, passage.source, passage.line, Authority.PROSE, status=trait)
            elif (
                trait == OWN_NAME
                and entry
                and key != entry.key
                and keys.parts_of(key).project == passage.project
            ):
                yield Facts(entry.key, passage.source, passage.line, Authority.RECORD, same_as=(key,))
            elif isinstance(trait, Kind):
                yield Facts(key, passage.source, passage.line, Authority.PROSE, kinds=(trait,))


def of_releases(section: Section, known_until: str | None) -> Iterator[Facts]:
    """When prose says that releases came out. A day without a year is the last such day known."""
    for link in section.links:
        if link.cue.rule.trait != DATED or not link.subjects:
            continue
        statement, match = section.discourse.statements[link.number], link.cue.match
        passage, tokens = statement.analysis.passage, statement.sentence.tokens
        start, end = tokens[match.end - 2].start, tokens[match.end - 1].end
        years = [int(known_until[:4]) - back for back in (0, 1)] if known_until else []
        written = find_date(passage.text[start : end + len(", 2000")])
        guessed = (find_date(f"{passage.text[start:end]} {year}") for year in years)
        possible = (
            day for day in guessed if day and (day.day_first or day.month_first or "") <= (known_until or "")
        )
        if day := written or next(possible, None):
            yield Facts(
                link.subjects[0],
                passage.source,
                passage.line,
                Authority.PROSE,
                date=day.day_first or day.month_first,
            )


def _of_entry(entry: Entry, section: Section) -> Iterator[Facts]:
    passage = section.analyses[0].passage
    implied = (
        _KINDS_OF_RELATIONS.get(claim.relation) for claim in section.stated if claim.subject == entry.key
    )
    asked = (section.analyses[0].read or Read()).asked
    secures = any(a.demand is Demand.SECURITY and probability(a.logit) >= DEMANDED for a in asked)
    mending = [Kind.SECURITY] if secures else []
    yield Facts(
        entry.key,
        passage.source,
        passage.line,
        Authority.RECORD if passage.title else Authority.ENTRY,
        title=entry.title,
        status=passage.status or (Status.MERGED if passage.release else None),
        date=passage.date,
        kinds=tuple(dict.fromkeys((*entry.kinds, *filter(None, implied), *mending))),
        releases=_releases(passage),
        components=entry.components,
        credits=entry.credits,
    )
    if passage.commit and len(passage.credits) == 1:
        commit = keys.commit(passage.project, passage.commit)
        yield Facts(
            passage.credits[0], passage.source, passage.line, type=NodeType.PULL_REQUEST, same_as=(commit,)
        )


def _of_prose(section: Section) -> Iterator[Facts]:
    """A change takes its title from the first sentence that tells what it does."""
    lexicon = rulebook.bundled().lexicon
    unshipped = {
        key
        for link in section.links
        for key in link.subjects
        if link.cue.rule.trait in (Status.OPEN, Status.CLOSED)
    }
    elsewhere = {claim.object for claim in section.stated if claim.relation in LINEAGE}
    elsewhere |= {claim.subject for claim in section.stated if claim.relation is Relation.BACKPORTS}
    told: set[str] = set()
    titled: set[str] = set()
    for statement in section.discourse.statements:
        passage = statement.analysis.passage
        names_a_release = any(Sort.RELEASE in token.sorts for token in statement.sentence.tokens)
        for named in statement.named:
            for key in named.keys:
                if key in titled or not named.acts or named.oblique:
                    continue
                title = titles.in_prose(statement, named, lexicon)
                if key in told and not title:
                    continue
                shipped = not (key in told or key in unshipped or key in elsewhere or names_a_release)
                told.add(key)
                titled.update([key] if title else ())
                releases = _releases(passage) if shipped else ()
                alone = len(statement.named) == len(named.keys) == 1
                yield Facts(
                    key,
                    passage.source,
                    passage.line,
                    Authority.PROSE if alone else Authority.PASSING,
                    title=title,
                    status=Status.MERGED if releases else None,
                    date=passage.date if shipped else None,
                    releases=releases,
                )
    for claim in section.stated:
        if kind := _KINDS_OF_RELATIONS.get(claim.relation):
            yield Facts(
                claim.subject, claim.evidence.source, claim.evidence.line, Authority.PROSE, kinds=(kind,)
            )


def _releases(passage: Passage) -> tuple[str, ...]:
    return (passage.release,) if passage.release else ()
