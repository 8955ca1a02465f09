"""GitHub's own fields, laid over what the rules found in a record's text."""

from collections.abc import Iterator
from dataclasses import replace

from changegraph.ingest.github import labels
from changegraph.ingest.github.records import Record
from changegraph.ontology import keys
from changegraph.ontology.claims import Authority, Claim, Extraction, Facts
from changegraph.ontology.sources import Document
from changegraph.ontology.vocabulary import Basis, NodeType, Relation, Status

_NUMBERED = (NodeType.PULL_REQUEST, NodeType.COMMIT)


def of_release(record: Record, document: Document, found: Extraction) -> Extraction:
    name = document.coverage.source
    own = (
        Facts(
            release.key, name, 1, Authority.FORGE, date=release.date, url=record.url or None, tag=record.tag
        )
        for release in document.releases
    )
    cited = (replace(facts, as_of=record.date or None) for facts in _without_projects(found))
    return replace(found, facts=(*own, *cited))


def of_description(record: Record, key: str, found: Extraction) -> Extraction:
    as_of = record.updated[:10] or record.date or None
    own = [facts for facts in found.facts if facts.key == key]
    cited = [replace(facts, as_of=as_of) for facts in _without_projects(found) if facts.key != key]
    claims = found.claims
    if record.type is NodeType.ISSUE:
        # A report changes nothing, and its guesses at a cause are no lineage.
        cited, claims = [], tuple(_as_references(key, found))
    else:
        closing = [claim for claim in claims if _is_closing(claim, key)]
        cited += [Facts(c.object, c.evidence.source, c.evidence.line, type=NodeType.ISSUE) for c in closing]
        if not record.closes_issues:
            claims = tuple(replace(c, relation=Relation.REFERENCES) if c in closing else c for c in claims)
    if record.status is not Status.MERGED:
        # An edge between two APIs would not show that its pull request never shipped.
        claims = tuple(claim for claim in claims if keys.parts_of(claim.subject).type is not NodeType.API)
    return replace(
        found, facts=(*_own_facts(record, key, found.coverage.source, own, as_of), *cited), claims=claims
    )


def _is_closing(claim: Claim, key: str) -> bool:
    is_number = keys.parts_of(claim.object).type is NodeType.PULL_REQUEST
    return (claim.subject, claim.relation, claim.basis) == (key, Relation.CLOSES, Basis.STATED) and is_number


def _own_facts(record: Record, key: str, name: str, read: list[Facts], as_of: str | None) -> Iterator[Facts]:
    is_issue = record.type is NodeType.ISSUE
    is_dated = is_issue or record.status is Status.MERGED
    project = keys.parts_of(key).project or ""
    components = (*labels.components(record.labels), *(part for facts in read for part in facts.components))
    kinds = (*labels.kinds(record.labels), *(kind for facts in read for kind in facts.kinds))
    yield Facts(
        key,
        name,
        1,
        Authority.FORGE,
        type=record.type,
        title=next((facts.title for facts in read if facts.title), None) if record.title else None,
        status=record.status,
        date=(record.date or None) if is_dated else None,
        kinds=() if is_issue else tuple(dict.fromkeys(kinds)),
        components=tuple(dict.fromkeys(components)),
        files=record.files,
        same_as=(keys.commit(project, record.commit),) if record.commit else (),
        url=record.url or None,
        as_of=as_of,
        opened=record.opened or None,
        author=f"@{record.author}" if record.author else None,
    )
    if record.date and not is_dated:
        # The day that it was opened or closed gives way to any source that saw it land.
        yield Facts(key, name, 1, Authority.PASSING, date=record.date)
    if not is_issue:
        yield from (facts for facts in read if facts.same_as)  # such as its Phabricator id


def _as_references(key: str, found: Extraction) -> Iterator[Claim]:
    ends = ((claim, end) for claim in found.claims for end in (claim.subject, claim.object) if end != key)
    for claim, end in ends:
        if keys.parts_of(end).type in _NUMBERED:
            yield Claim(key, Relation.REFERENCES, end, claim.evidence)


def _without_projects(found: Extraction) -> Iterator[Facts]:
    """Extraction supposes that a project lives on github.com. A record knows where."""
    return (facts for facts in found.facts if keys.parts_of(facts.key).type is not NodeType.PROJECT)
