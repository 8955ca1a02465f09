"""The stages of reading: detect the format, parse it into blocks, outline them, and make passages."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module

from changegraph.ingest.readers import coverage, guides, limits
from changegraph.ingest.readers.blocks import Block, Page, Paragraph, Table
from changegraph.ingest.readers.dates import DateReader, WrittenDate
from changegraph.ingest.readers.doubts import doubts
from changegraph.ingest.readers.formats import Format, detect
from changegraph.ingest.readers.fragments import read_fragment
from changegraph.ingest.readers.outline import Outline, Section, outline_of
from changegraph.ingest.readers.passages import PassageMaker
from changegraph.ingest.readers.projects import Identity, identify
from changegraph.ingest.readers.summaries import Summary, projects_of, split_summaries
from changegraph.ingest.readers.tables import read_rows
from changegraph.ontology.records import Coverage
from changegraph.ontology.sources import Document, Passage, ReleaseHeading, Source
from changegraph.ontology.vocabulary import Role


def read_document(source: Source) -> Document:
    """Read a changelog, release notes, a news fragment or prose.

    Raises SourceError only when the text is beyond the limits.
    """
    text_format = detect(source)
    if text_format not in (Format.HTML, Format.XML):  # a saved page is often one long line
        limits.check_lines(source.name, source.text)
    parse: Callable[[Source], Page] = import_module(f"{__package__}.{text_format}").parse
    whole = coverage.without_cut_reference(source.text)
    page = parse(replace(source, text=whole))
    document = read_fragment(source, page) or _read_page(source, page, text_format)
    if whole == source.text:
        return document
    return replace(document, coverage=replace(document.coverage, cut_off=True))


def _read_page(source: Source, page: Page, text_format: Format) -> Document:
    told = (source.project or source.home or "").lower()
    outline, written = outline_of(page, told.rpartition("/")[2]), len(page.blocks)
    identity = identify(source, page, [release.title for release in outline.releases()])
    page = guides.with_releases(source.name, page, told or identity.project)
    if len(page.blocks) > written:
        outline = outline_of(page, told.rpartition("/")[2])
        identity = identify(source, page, [release.title for release in outline.releases()])
    dates = DateReader(source.name, _written_dates(outline))
    maker = PassageMaker(source.name, page, identity, dates)
    sections, summaries = _take_summaries(outline)
    passages = _passages(maker, sections, outline)
    projects = [None] * len(summaries) if source.project else projects_of([found for _, found in summaries])
    passages += [maker.summary(*placed, project) for placed, project in zip(summaries, projects, strict=True)]
    passages.sort(key=lambda passage: passage.line)
    releases = _releases(outline, identity, maker, dates) or _tabled_releases(passages)

    days = [passage.date for passage in passages] + [summary.last_day for _, summary in summaries]
    missing = coverage.missing_sections(outline)
    covered = Coverage(
        source.name,
        text_format.value,
        projects=tuple(sorted({passage.project for passage in passages} or {identity.project})),
        releases=tuple(release.key for release in releases),
        known_until=coverage.known_until(page, releases, days),
        cut_off=coverage.is_cut_off(page, outline, missing),
        missing_sections=missing,
        entries=sum(passage.role is Role.ENTRY for passage in passages),
    )
    warnings = [*page.warnings, *dates.warnings]
    if identity.is_guess and identity.project in covered.projects:
        warnings.append(identity.warning(source.name))
    is_note = text_format is Format.YAML and not releases and passages  # it waits for its release
    warnings += () if is_note else doubts(source.name, page, outline, passages, identity.project)
    return Document(tuple(passages), covered, releases, tuple(warnings))


def _written_dates(outline: Outline) -> Iterable[WrittenDate]:
    dates = [release.title.date for release in outline.releases()]
    for section in outline.sections:
        dates.append(section.date)
        dates += [
            row.date for block in section.blocks if isinstance(block, Table) for row in read_rows(block, "")
        ]
    return filter(None, dates)


def _take_summaries(outline: Outline) -> tuple[list[Section], list[tuple[Section, Summary]]]:
    """In other prose, a paragraph may open with a month by chance."""
    blocks = [block for section in outline.sections if not section.release for block in section.blocks]
    candidates = {
        block.words.start: split_summaries(block.words) for block in blocks if isinstance(block, Paragraph)
    }
    are_the_rule = sum(map(len, candidates.values())) > len(candidates) / 2
    sections, summaries = [], []
    for section in outline.sections:
        kept: list[Block] = []
        for block in section.blocks:
            found = candidates.get(block.words.start, []) if isinstance(block, Paragraph) else []
            if not are_the_rule and not any(summary.says_so for summary in found):
                found = []
            summaries += [(section, summary) for summary in found]
            kept += [] if found else [block]
        sections.append(replace(section, blocks=kept))
    return sections, summaries


def _passages(maker: PassageMaker, sections: Iterable[Section], outline: Outline) -> list[Passage]:
    passages: list[Passage] = []
    is_preface, is_unbulleted = bool(outline.releases()), outline.is_unbulleted()
    for section in sections:
        is_preface = is_preface and not section.release
        passages += maker.passages(section, is_preface=is_preface, is_unbulleted=is_unbulleted)
    return passages


def _releases(
    outline: Outline, identity: Identity, maker: PassageMaker, dates: DateReader
) -> tuple[ReleaseHeading, ...]:
    """One for each release, though a page may repeat its heading."""
    found: dict[str, ReleaseHeading] = {}
    for release in outline.releases():
        if key := identity.release(release.title):
            line = maker.lines.number(release.words.start)
            alias = identity.release(replace(release.title, version=release.title.alias))
            first = found.get(key, ReleaseHeading(key, line, alias=alias))
            found[key] = replace(first, date=first.date or dates.read(release.title.date, line))
    return tuple(found.values())


def _tabled_releases(passages: Iterable[Passage]) -> tuple[ReleaseHeading, ...]:
    """A table of versions and their changes is a changelog. One of pull requests only cites releases."""
    rows = (row for row in passages if not (row.credits or row.commit))
    found = {row.release: ReleaseHeading(row.release, row.line, row.date) for row in rows if row.release}
    return tuple(found.values())
