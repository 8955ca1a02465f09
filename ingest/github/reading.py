"""Stored GitHub sources become passages, facts and claims."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from changegraph.errors import SourceError
from changegraph.ingest import extraction
from changegraph.ingest.extraction.readings import Reader
from changegraph.ingest.github import statements
from changegraph.ingest.github.descriptions import read_description
from changegraph.ingest.github.notes import read_notes, release_key
from changegraph.ingest.github.records import KIND, Fields, Record
from changegraph.ingest.github.state import State
from changegraph.ingest.readers.projects import Identity, name_in_file, namesakes
from changegraph.language.phrases import some
from changegraph.ontology import keys
from changegraph.ontology.claims import Authority, Extraction, Facts
from changegraph.ontology.records import Coverage
from changegraph.ontology.sources import Document, Source
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import NodeType, Role
from changegraph.repository.tags import parse_tag

_NAMES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class _Read:
    record: Record
    identity: Identity
    document: Document  # its coverage bears the name that evidence cites


def read(source: Source) -> Document:
    stored = json.loads(source.text)
    return _whole(source, stored, list(_read_records(source, stored)))


def extract(source: Source, taxonomy: Taxonomy, reader: Reader | None) -> Extraction:
    stored = json.loads(source.text)
    records = list(_read_records(source, stored))
    whole = _whole(source, stored, records)
    parts = [_extract_record(each, taxonomy, reader) for each in records]
    homes = {each.identity.project: each.record.home for each in records}
    if "fetch" in stored:
        homes[whole.coverage.projects[0]] = source.name
    projects = (
        Facts(keys.project(name), source.name, 1, Authority.FORGE, url=url) for name, url in homes.items()
    )
    return Extraction(
        whole.coverage,
        (*projects, *(facts for part in parts for facts in part.facts)),
        tuple(claim for part in parts for claim in part.claims),
        tuple(excerpt for part in parts for excerpt in part.excerpts),
        whole.warnings,
    )


def _extract_record(read: _Read, taxonomy: Taxonomy, reader: Reader | None) -> Extraction:
    found = extraction.extract(read.document, taxonomy, reader)
    if read.record.type is NodeType.RELEASE:
        return statements.of_release(read.record, read.document, found)
    return statements.of_description(
        read.record, keys.numbered(read.identity.project, read.record.number), found
    )


def _read_records(source: Source, stored: Fields) -> Iterator[_Read]:
    records = list(map(Record.restored, stored.get("records", ())))
    shared = namesakes(parsed[0] for record in records if (parsed := parse_tag(record.tag)))
    for record in records:
        name = record.url or f"{source.name}#{record.tag or record.number}"
        identity = replace(_identity(source, record.repository), namesakes=shared)
        try:
            document = _read_record(record, name, identity)
        except SourceError as error:  # anyone can write an issue, and one must not stop the rest
            bare = _read_record(replace(record, body=""), name, identity)
            document = replace(bare, warnings=(f"Only the title is read: {error}",))
        yield _Read(record, identity, document)


def _read_record(record: Record, name: str, identity: Identity) -> Document:
    if record.type is NodeType.RELEASE:
        return read_notes(record, name, identity)
    passage = read_description(record, name, identity)
    return Document((passage,) if passage else (), Coverage(name, KIND, (identity.project,)))


def _identity(source: Source, repository: str | None) -> Identity:
    repository = repository or (source.home.lower() if source.home and "/" in source.home else None)
    told = source.project or repository or source.home
    project = keys.project_name(told or name_in_file(source.name) or PurePosixPath(source.name).stem)
    return Identity(project, repository, is_guess=not (source.project or repository))


def _whole(source: Source, stored: Fields, records: list[_Read]) -> Document:
    documents = [each.document for each in records]
    warnings = [warning for document in documents for warning in document.warnings]
    if "fetch" in stored:
        covered = _coverage_of_fetch(source, State.restored(stored["fetch"]))
    elif source.origin:
        covered = _coverage_of_record(source.origin, records[0])
    else:
        covered = _coverage_of_file(source, stored, records)
        warnings += _warnings_of_file(source, stored, records)
    passages = tuple(passage for document in documents for passage in document.passages)
    releases = tuple(release for document in documents for release in document.releases)
    return Document(passages, covered, releases, tuple(dict.fromkeys(warnings)))


def _coverage_of_fetch(source: Source, state: State) -> Coverage:
    """Resolution takes the missing sections from an origin's first source by name, which is this one."""
    identity = _identity(source, state.repository)
    noted = (release_key(tag, identity) for tag, has_notes in state.tags.items() if has_notes)
    since = max([state.releases_since, *(listing.since for listing in state.listings.values())])
    return Coverage(
        state.origin,
        KIND,
        (identity.project,),
        tuple(filter(None, noted)),
        known_until=max((listing.until[:10] for listing in state.listings.values()), default="") or None,
        cut_off=bool(state.incomplete),
        missing_sections=tuple(state.incomplete),
        known_from=since[:10] or None,
    )


def _coverage_of_record(origin: str, read: _Read) -> Coverage:
    """Notes that GitHub cut short stand apart, so that answers about other releases carry no warning."""
    own = read.document.coverage
    day = read.record.date if read.record.type is NodeType.RELEASE else None
    return own if own.cut_off else replace(own, source=origin, format=KIND, known_until=day or None)


def _coverage_of_file(source: Source, stored: Fields, records: list[_Read]) -> Coverage:
    parts = [each.document.coverage for each in records]
    return Coverage(
        source.name,
        KIND,
        tuple(sorted({each.identity.project for each in records})),
        tuple(release for part in parts for release in part.releases),
        known_until=max(max(each.record.updated[:10], each.record.date) for each in records) or None,
        cut_off=bool(stored["faults"]) or any(part.cut_off for part in parts),
        entries=sum(p.role is Role.ENTRY for each in records for p in each.document.passages),
    )


def _warnings_of_file(source: Source, stored: Fields, records: list[_Read]) -> Iterator[str]:
    for fault in stored["faults"]:
        yield f"{source.name} is partial: {fault}. What it holds is read; save it again for the rest."
    if stored["at_limit"]:
        yield (
            f"{source.name} holds {len(records)} items, which is where gh stops by default. "
            "If there are more, save it again with --limit or --paginate."
        )
    if short := [f"#{each.record.number}" for each in records if each.record.lacks_files]:
        yield (
            f"{source.name} lacks files of {some(short, _NAMES_SHOWN)}: gh stops at 100 files "
            "of a pull request. Ingest the clone too, which has them all."
        )
    yield from (each.identity.warning(source.name) for each in records if each.identity.is_guess)
    if any(each.record.type is None for each in records):
        yield f"{source.name} does not tell issues from pull requests. Save it again with the field `url`."
