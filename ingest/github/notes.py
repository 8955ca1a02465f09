"""A release's notes, read as any Markdown is, under the version that its tag names."""

import re
from dataclasses import replace

from changegraph.ingest.github.records import Record
from changegraph.ingest.readers import coverage, limits, markdown
from changegraph.ingest.readers.blocks import Heading, Page
from changegraph.ingest.readers.dates import DateReader
from changegraph.ingest.readers.outline import Outline, outline_of
from changegraph.ingest.readers.passages import PassageMaker
from changegraph.ingest.readers.projects import Identity
from changegraph.ingest.readers.releases import ReleaseTitle, parse_title
from changegraph.ingest.readers.words import Words
from changegraph.ontology import keys, versions
from changegraph.ontology.records import Coverage
from changegraph.ontology.sources import Document, Passage, ReleaseHeading, Source
from changegraph.repository.tags import PLAIN_PREFIXES, parse_tag

_NO_VERSION = "Unreleased"  # the heading under which a reader takes entries as merged, in no release


def release_key(tag: str, identity: Identity) -> str | None:
    """None for a tag such as `nightly`, which names no version."""
    if not (parsed := parse_tag(tag)):
        return None
    prefix, version = parsed
    is_plain = prefix.rpartition("/")[2] in PLAIN_PREFIXES
    return identity.release(ReleaseTitle(version, None if is_plain else prefix, is_tag=True))


def read_notes(record: Record, name: str, identity: Identity) -> Document:
    limits.check_lines(name, record.body)
    body = coverage.without_cut_reference(record.body, is_cut=record.cut_off)
    is_cut = record.cut_off or body != record.body
    page = markdown.parse(Source(name, body))
    named = parse_title(record.title)
    key = release_key(record.tag, identity) or (identity.release(named) if named else None)
    outline = _outline_under(page, key)
    maker = PassageMaker(name, page, identity, DateReader(name, ()))
    passages = tuple(
        _in_release(passage, key, record)
        for section in outline.sections
        for passage in maker.passages(section, is_preface=False, is_unbulleted=False)
    )
    covered = Coverage(
        name,
        "markdown",
        (identity.project,),
        (key,) if key and record.body else (),
        cut_off=is_cut,
        missing_sections=coverage.missing_sections(outline) if is_cut else (),
    )
    warnings = page.warnings
    if not key and re.search(r"\d[._]\d", record.tag):
        warnings += (
            f"{name}: the tag {record.tag} was not taken as a version. Put one in the release's title.",
        )
    return Document(
        passages, covered, (ReleaseHeading(key, 1, record.date or None),) if key else (), warnings
    )


def _outline_under(page: Page, key: str | None) -> Outline:
    """The notes need not repeat their version, so a heading is supplied."""
    version = keys.parts_of(key).name if key else ""
    words = Words.supplied(f"v{version}" if parse_title(f"v{version}") else _NO_VERSION, 0, 0)
    return outline_of(replace(page, blocks=[Heading(0, words), *page.blocks]))


def _in_release(passage: Passage, key: str | None, record: Record) -> Passage:
    """Notes can go on with earlier versions, under headings of their own."""
    headings = tuple(record.tag if heading == _NO_VERSION else heading for heading in passage.headings)
    if key is None:
        return replace(passage, headings=headings, date=passage.date or record.date or None)
    if passage.release and _is_earlier(passage.release, key):
        return passage
    return replace(passage, headings=headings, release=key)


def _is_earlier(release: str, own: str) -> bool:
    return versions.order(keys.parts_of(release).name) < versions.order(keys.parts_of(own).name)
