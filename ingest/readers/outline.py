"""The place of each block in its document: the release and headings that it stands under."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from changegraph.ingest.readers import sections, shapes
from changegraph.ingest.readers.blocks import LABEL_LEVEL, Block, Code, Heading, Item, Page, Paragraph
from changegraph.ingest.readers.dates import WrittenDate, find_date
from changegraph.ingest.readers.entries import lead_of
from changegraph.ingest.readers.listed_releases import unlisted
from changegraph.ingest.readers.listings import is_code_label
from changegraph.ingest.readers.releases import ReleaseTitle, is_date_line, is_unreleased_line, parse_title
from changegraph.ingest.readers.words import Words

_SHORTEST_CONTENTS = 3
_SHORTEST_CHANGELOG = 3  # releases
_SIGNATURE = re.compile(r"-- [^<>]{1,100}<[^<>]{1,100}> \w{3}, \d")


@dataclass(frozen=True, slots=True)
class Release:
    title: ReleaseTitle
    words: Words
    level: int


@dataclass(frozen=True, slots=True)
class Section:
    """The blocks between two headings."""

    blocks: list[Block]
    release: Release | None = None
    above: tuple[Heading, ...] = ()  # the headings outside the release
    below: tuple[Heading, ...] = ()  # those inside it, or all where there is no release
    date: WrittenDate | None = None  # from a heading that is a day


@dataclass(frozen=True, slots=True)
class Outline:
    sections: tuple[Section, ...]
    announced: tuple[str, ...]  # by a table of contents

    def is_unbulleted(self) -> bool:
        """Whether this is a changelog that gives each change a paragraph."""
        blocks = [block for section in self.sections if section.release for block in section.blocks]
        paragraphs = sum(isinstance(block, Paragraph) for block in blocks)
        items = sum(isinstance(block, Item) for block in blocks)
        return len(self.releases()) >= _SHORTEST_CHANGELOG and paragraphs > 2 * items

    def releases(self) -> list[Release]:
        found = (section.release for section in self.sections if section.release)
        return list({release.words.start: release for release in found}.values())


def outline_of(page: Page, project: str = "") -> Outline:
    """`project` is a name that headings may give the releases, where others give none."""
    blocks, announced = _without_contents(unlisted(page.blocks))
    found = [Section([])]
    signed: dict[int, WrittenDate | None] = {}  # Debian dates a release at its end
    topic_levels: set[int] = set()  # of headings before any release, as a newsletter has them
    names: set[str | None] = set()  # that the releases so far go by
    remaining = iter(range(len(blocks)))
    for index in remaining:
        block, below = blocks[index], blocks[index + 1] if index + 1 < len(blocks) else None
        heading = _as_heading(block, below, found[-1].release)
        if isinstance(block, Paragraph) and found[-1].release and _SIGNATURE.match(block.words.text):
            signed[found[-1].release.words.start] = find_date(block.words.text)
        elif heading is None:
            if isinstance(block, Paragraph) and _ends_label(found[-1], block):
                found.append(replace(found[-1], blocks=[], below=found[-1].below[:-1]))
            found[-1].blocks.append(block if not isinstance(block, Heading) else Paragraph(block.words))
        elif title := _release_title(heading, found[-1].release, names | {project}):
            if not title.date and isinstance(below, Paragraph | Heading) and is_date_line(below.words.text):
                title = replace(title, date=find_date(below.words.text))
                next(remaining)
            elif isinstance(below, Paragraph) and is_unreleased_line(below.words.text):
                title = replace(title, version=None)
                next(remaining)
            names.add(title.name)
            found.append(_open_release(found[-1], Release(title, heading.words, heading.level)))
        else:
            if index and not names and not sections.is_section(heading.words.text):
                topic_levels.add(heading.level)
            found.append(_open_section(found[-1], heading, topic_levels))
    return Outline(tuple(_dated(section, signed) for section in found), announced)


def _dated(section: Section, signed: dict[int, WrittenDate | None]) -> Section:
    release = section.release
    if not release or not (date := signed.get(release.words.start)):
        return section
    return replace(section, release=replace(release, title=replace(release.title, date=date)))


def _ends_label(section: Section, paragraph: Paragraph) -> bool:
    """A label's reach ends with its list, if a sentence then introduces another."""
    is_labelled = bool(section.below) and section.below[-1].level == LABEL_LEVEL
    follows_list = bool(section.blocks) and isinstance(section.blocks[-1], Item)
    text = paragraph.words.text
    return is_labelled and follows_list and text.endswith(":") and not is_code_label(text)


def _as_heading(block: Block, below: Block | None, current: Release | None) -> Heading | None:
    """Real headings, and the paragraphs and bullets that serve as such."""
    match block:
        case Heading(words=words) if not (isinstance(below, Code) and _labels_code(words.text)):
            return block if words.text else None
        case Paragraph(words=words) if isinstance(below, Item | Paragraph):
            if sections.is_section(words.text) and not sections.is_boilerplate(words.text):
                return Heading(LABEL_LEVEL, words)
            title = parse_title(words.text)
            is_label = shapes.is_name(words.text) or is_date_line(words.text) or (title and title.is_bare)
            is_dated_release = title and title.is_bare and title.date and not words.text.endswith(".")
            # Where the last release had no real heading, a line with only a version opens the next.
            is_next = title and title.is_bare and not title.name and current and current.level == LABEL_LEVEL
            if (
                (is_label and isinstance(below, Item))
                or is_dated_release
                or (is_next and title and title.version)
            ):
                return Heading(LABEL_LEVEL, words)
        case Item(blocks=[Paragraph(words=words)]) if isinstance(below, Item):
            if words.text.endswith(":") and sections.is_section(words.text):
                return Heading(LABEL_LEVEL, words)
    return None


def _labels_code(text: str) -> bool:
    return is_code_label(text) and text.count(".") < 2 and not find_date(text)


def _release_title(heading: Heading, current: Release | None, names: set[str | None]) -> ReleaseTitle | None:
    title = None if heading.is_topic else parse_title(heading.words.text)
    if not title or not current:
        return title
    if title.version is None and heading.level > current.level and current.title.version:
        return title if "unreleased" in heading.words.text.lower() else None  # "Main" can name a component
    is_foreign = title.name not in (
        None,
        current.title.name,
        *(names if heading.level <= current.level else ()),
    ) and not (title.date or title.is_tag)
    is_like_current = heading.level <= current.level and (current.title.name or not current.title.version)
    # Inside a release, "CUDA 13.0" is a topic.
    if is_foreign and not (is_like_current and (title.version or "").count(".") > 1):
        return title if heading.level < current.level or not current.title.version else None
    return title


def _open_release(previous: Section, release: Release) -> Section:
    outer = previous.above if previous.release else previous.below
    kept = (
        heading
        for heading in outer
        if heading.level < release.level and not sections.is_ignored(heading.words.text)
    )
    return Section([], release, tuple(kept))


def _open_section(previous: Section, heading: Heading, topic_levels: set[int]) -> Section:
    release, text = previous.release, heading.words.text
    is_outside = release is not None and heading.level < release.level + (heading.level in topic_levels)
    day = find_date(text) if is_date_line(text) else None
    is_outside |= bool(release and day and heading.level == release.level and release.title.date)
    if release and is_outside and release.level < LABEL_LEVEL and not sections.is_section(text):
        outside = (outer for outer in previous.above if outer.level < heading.level)
        return Section([], below=(*outside, heading), date=day)
    below = (*(outer for outer in previous.below if outer.level < heading.level), heading)
    days = [find_date(outer.words.text) for outer in below if is_date_line(outer.words.text)]
    return Section([], release, previous.above, below, days[-1] if days else None)


def _without_contents(blocks: Sequence[Block]) -> tuple[list[Block], tuple[str, ...]]:
    """Take out tables of contents, and name the sections that they announce."""
    kept: list[Block] = []
    announced: list[str] = []
    for is_listed, group in groupby(blocks, key=lambda block: _contents_line(block) is not None):
        run = list(group)
        for part in _parted(run) if is_listed else [run]:
            names = [words.text for block in part if (words := _contents_line(block))]
            if is_listed and _is_contents(part):
                if (
                    kept
                    and isinstance(kept[-1], Heading | Paragraph)
                    and sections.is_ignored(kept[-1].words.text)
                ):
                    kept.pop()  # its title
                announced += [name for name in names if sections.is_section(name)]
            else:
                kept += part
    return kept, tuple(announced)


def _contents_line(block: Block) -> Words | None:
    if isinstance(block, Heading):
        return block.words if sections.is_section(block.words.text) else None
    lead = lead_of(block) if isinstance(block, Item) else None
    if lead is None or not isinstance(block, Item):
        return None
    return (
        lead if _is_page_link(lead) or (len(block.blocks) == 1 and sections.is_section(lead.text)) else None
    )


def _is_page_link(words: Words) -> bool:
    linked = sum(mark.end - mark.start for mark in words.marks if (mark.target or "").startswith("#"))
    return linked > 0.8 * len(words.text)


def _parted(run: Sequence[Block]) -> Iterator[list[Block]]:
    """A run ends at the heading that follows its bullets, or at one that repeats a line of it."""
    part: list[Block] = []
    seen: set[str] = set()
    for block in run:
        words = _contents_line(block)
        name = sections.normalised(words.text) if words else ""
        if part and (type(block) is not type(part[-1]) or (isinstance(block, Heading) and name in seen)):
            yield part
            part, seen = [], set()
        part.append(block)
        seen.add(name)
    yield part


def _is_contents(part: Sequence[Block]) -> bool:
    lines = [words for block in part if (words := _contents_line(block))]
    if isinstance(part[0], Item):
        return len(part) >= _SHORTEST_CONTENTS or all(map(_is_page_link, lines))
    # Empty sections also follow each other, but with blank lines or markup between them.
    is_tight = all(below.start - above.end <= 2 for above, below in pairwise(lines))
    return len(part) >= _SHORTEST_CONTENTS and is_tight and lines[1].start - lines[0].end == 1
