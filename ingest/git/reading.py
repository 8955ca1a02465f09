"""A stored commit becomes a passage for the rules, and what they find joins what git recorded."""

from collections.abc import Iterator, Sequence

from changegraph.ingest import extraction
from changegraph.ingest.extraction.readings import Reader
from changegraph.ingest.git import descriptions, shortcuts, statements
from changegraph.ingest.git.message import Part, Use, body_parts
from changegraph.ingest.git.records import REPOSITORY, Commit, State
from changegraph.ingest.git.wording import Wording
from changegraph.ontology import advisories, keys
from changegraph.ontology.claims import Authority, Extraction, Facts
from changegraph.ontology.records import HISTORY, Coverage
from changegraph.ontology.sources import Document, Passage, ReleaseHeading, Source
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import Role, Status
from changegraph.repository import conventions
from changegraph.repository.log import day_of

_MOST_TRAILERS = 50
_NO_NAME = frozenset({"app", "checkout", "clone", "code", "git", "main", "master", "repo", "source", "src"})


def read(source: Source) -> Document:
    if source.kind == REPOSITORY:
        return _repository(source, State.of(source))
    commit = Commit.of(source)
    parts = body_parts(commit.logged.message)
    title = descriptions.title_span(commit, parts)
    return _document(source, commit, title, _statements(parts, title), with_subject=True)


def extract(source: Source, taxonomy: Taxonomy, reader: Reader | None) -> Extraction:
    if source.kind == REPOSITORY:
        state = State.of(source)
        named = tuple(_repository_facts(source, state))
        return Extraction(_repository(source, state).coverage, named, warnings=_warnings(source, state))
    commit = Commit.of(source)
    parts = body_parts(commit.logged.message)
    document, found, is_telling = divide(source, commit, parts, taxonomy)
    (passage,) = document.passages
    if is_telling:
        found.append(extraction.extract(document, taxonomy, reader, with_excerpts=False))
    claims = tuple(statements.claims(commit, passage, [claim for each in found for claim in each.claims]))
    facts = statements.facts(commit, passage, [facts for each in found for facts in each.facts], claims)
    return Extraction(document.coverage, tuple(facts), claims, descriptions.excerpts(commit, passage, parts))


def divide(
    source: Source, commit: Commit, parts: Sequence[Part], taxonomy: Taxonomy
) -> tuple[Document, list[Extraction], bool]:
    """The words that are worth reading, what the trailers state, and whether there are any such words."""
    message, names = commit.logged.message, _names(source, commit)
    title = descriptions.title_span(commit, parts)
    worded: list[Part] = []
    formulas: list[Extraction] = []
    for part in shortcuts.telling_parts(message, _statements(parts, title), taxonomy):
        is_trailer = part.use is Use.MARKER and len(formulas) < _MOST_TRAILERS
        if is_trailer and (stated := shortcuts.read_formula(commit, source.name, names, part, taxonomy)):
            formulas.append(stated)
        else:
            worded.append(part)
    is_telling = bool(worded or advisories.ID.search(message))
    is_telling = is_telling or shortcuts.subject_may_state(message[slice(*title)], taxonomy)
    return _document(source, commit, title, worded, with_subject=is_telling), formulas, is_telling


def _repository(source: Source, state: State) -> Document:
    coverage = Coverage(
        source.name,
        HISTORY,
        (state.project,),
        tuple(state.covered),
        state.known_until,
        known_from=state.request.since,
    )
    return Document((), coverage, tuple(ReleaseHeading(key, 1, day) for key, day in state.releases.items()))


def _warnings(source: Source, state: State) -> tuple[str, ...]:
    if state.request.project or state.home or state.project not in _NO_NAME:
        return ()
    return (f"{source.name} has no remote, so it is filed under '{state.project}'. Name it with --project.",)


def _repository_facts(source: Source, state: State) -> Iterator[Facts]:
    yield Facts(keys.project(state.project), source.name, 1, Authority.RECORD, url=state.url)
    for key, day in state.releases.items():
        yield Facts(key, source.name, 1, Authority.RECORD, date=day, tag=state.tags.get(key))


def _statements(parts: Sequence[Part], title: tuple[int, int]) -> list[Part]:
    """The parts of the body that speak for this commit."""
    return [p for p in parts if p.use in (Use.PROSE, Use.MARKER) and not p.start <= title[0] < p.end]


def _document(
    source: Source, commit: Commit, title: tuple[int, int], parts: Sequence[Part], *, with_subject: bool
) -> Document:
    project, message, names = source.project or "", commit.logged.message, _names(source, commit)
    wording = Wording(commit)
    if with_subject:
        wording.add_subject(*title)
    else:
        wording.add_unread(*title)
    wording.add((part.start, part.end) for part in parts)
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
        date=day_of(commit.logged.time),
        status=Status.MERGED,
        title=" ".join(message[slice(*title)].split()) or None,
        credits=names,
        key=names[-1],
    )
    return Document((passage,), Coverage(source.origin or source.name, HISTORY, (project,)))


def _names(source: Source, commit: Commit) -> tuple[str, ...]:
    """Every key of the commit; that of its hash is the last."""
    project, differential = source.project or "", conventions.own_differential(commit.logged.message)
    return (
        *([keys.numbered(project, commit.number)] if commit.number else []),
        *([keys.differential(project, differential.removeprefix("D"))] if differential else []),
        keys.commit(project, commit.logged.hash),
    )
