"""A stored commit becomes a passage for the rules, and what they find joins what git recorded."""

import re
from collections.abc import Iterator, Sequence

from changegraph.ingest import extraction
from changegraph.ingest.git import conventions, descriptions, statements
from changegraph.ingest.git.log import day_of
from changegraph.ingest.git.message import Part, Use, body_parts
from changegraph.ingest.git.records import REPOSITORY, Commit, State
from changegraph.ingest.git.wording import Wording
from changegraph.ontology import keys
from changegraph.ontology.claims import Authority, Extraction, Facts
from changegraph.ontology.records import Coverage
from changegraph.ontology.sources import Document, Passage, ReleaseHeading, Source
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import Role, Status

_FORMAT = "git"
# Most of a body explains the code. The rules read the paragraphs that can state an edge.
_MAY_STATE = re.compile(
    r"[#!]\d|[0-9a-f]{7}|D\d{6}|/(?:pull|issues|merge_requests)/|GH-\d|gh-\d|(?:PR|ssue) \d|"
    r"eprecat|BREAKING|reaking change|egress|[Rr]enamed? `|ince v?\d"
)
_CHANGES_API = re.compile(r"(?:add|remove|drop|introduce)\w{0,2} (?:the |an? |new ){0,2}`", re.IGNORECASE)


def read(source: Source) -> Document:
    if source.kind == REPOSITORY:
        return _repository(source, State.of(source))
    commit = Commit.of(source)
    return _document(source, commit, body_parts(commit.logged.message), None)


def extract(source: Source, taxonomy: Taxonomy) -> Extraction:
    if source.kind == REPOSITORY:
        state = State.of(source)
        return Extraction(_repository(source, state).coverage, tuple(_repository_facts(source, state)))
    commit = Commit.of(source)
    parts = body_parts(commit.logged.message)
    document = _document(source, commit, parts, taxonomy)
    (passage,) = document.passages
    found = extraction.extract(document, taxonomy)
    claims = tuple(statements.claims(commit, passage, found.claims))
    facts = tuple(statements.facts(commit, passage, found.facts, claims))
    return Extraction(document.coverage, facts, claims, descriptions.excerpts(commit, passage, parts))


def _repository(source: Source, state: State) -> Document:
    coverage = Coverage(source.name, _FORMAT, (state.project,), tuple(state.covered), state.known_until)
    return Document((), coverage, tuple(ReleaseHeading(key, 1, day) for key, day in state.releases.items()))


def _repository_facts(source: Source, state: State) -> Iterator[Facts]:
    yield Facts(keys.project(state.project), source.name, 1, Authority.RECORD, url=state.url)
    for key, day in state.releases.items():
        yield Facts(key, source.name, 1, Authority.RECORD, date=day)


def _document(source: Source, commit: Commit, parts: Sequence[Part], taxonomy: Taxonomy | None) -> Document:
    """Without a taxonomy to tell which paragraphs name hardware, all are kept."""
    project, logged = source.project or "", commit.logged
    message, key = logged.message, keys.commit(project, logged.hash)
    start, end = descriptions.title_span(commit, parts)
    wording = Wording(commit)
    wording.add_subject(start, end)
    wording.add(
        (part.start, part.end)
        for part in parts
        if part.use in (Use.PROSE, Use.MARKER) and not part.start <= start < part.end
        if not taxonomy or _may_state(message[part.start : part.end], taxonomy)
    )
    passage = Passage(
        source.name,
        1,
        message.count("\n") + 1,
        Role.ENTRY,
        project,
        wording.text,
        message,
        tuple(wording.anchors),
        tuple(wording.marks),
        repository=source.home,
        date=day_of(logged.time),
        status=Status.MERGED,
        title=" ".join(message[start:end].split()) or None,
        credits=(*_other_names(commit, project), key),
        key=key,
    )
    coverage = Coverage(source.origin or source.name, _FORMAT, (project,))
    return Document((passage,), coverage)


def _may_state(text: str, taxonomy: Taxonomy) -> bool:
    if _MAY_STATE.search(text) or _CHANGES_API.match(text):
        return True
    return any(not match.concept.ambiguous for match in taxonomy.scan(text))


def _other_names(commit: Commit, project: str) -> Iterator[str]:
    if commit.number:
        yield keys.numbered(project, commit.number)
    if differential := conventions.own_differential(commit.logged.message):
        yield keys.differential(project, differential.removeprefix("D"))
