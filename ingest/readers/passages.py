"""An outline's blocks become passages, each with what its place says of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from changegraph.ingest.readers import sections, shapes
from changegraph.ingest.readers.blocks import Item, Lines, Page, Paragraph, Table
from changegraph.ingest.readers.dates import DateReader
from changegraph.ingest.readers.entries import Body, body_of, entries_of
from changegraph.ingest.readers.grouping import groups, is_one_change
from changegraph.ingest.readers.outline import Section
from changegraph.ingest.readers.projects import Identity
from changegraph.ingest.readers.releases import ReleaseTitle, is_date_line
from changegraph.ingest.readers.summaries import Summary
from changegraph.ingest.readers.tables import RowFacts, read_rows
from changegraph.ingest.readers.words import join
from changegraph.ontology import advisories, keys
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import Kind, Role, Status

_MOST_KINDS = 2
_NO_COMPONENT = frozenset({"general", "common", "all", "introduction", "details", "commits", "about"})


class PassageMaker:
    def __init__(self, name: str, page: Page, identity: Identity, dates: DateReader) -> None:
        self._name, self._text, self._identity, self._dates = name, page.text, identity, dates
        self.lines = Lines(page.text)
        # Elsewhere than beside this heading, "Major Changes" are only large ones.
        self._sorts_by_semver = "patch changes" in page.text.lower()

    def passages(self, section: Section, *, is_preface: bool, is_unbulleted: bool) -> Iterator[Passage]:
        """`is_preface`: the section stands before the first release of a changelog."""
        names = [heading.words.text for heading in section.below]
        if is_one_change(section):
            body = body_of([section.below[-1], *section.blocks])
            yield self.passage(replace(section, below=section.below[:-1]), body, is_change=True)
            return
        is_ignored = bool(names) and sections.is_ignored(names[-1])
        has_kind = any(map(sections.kinds_of, names))
        introduction: tuple[str, ...] = ()
        for group in groups(section.blocks, has_kind=has_kind):
            match group[0]:
                case Table() as table if not is_ignored:
                    rows = read_rows(table, names[-1] if names else "")
                    yield from (self._row(section, row) for row in rows)
                case Item() as item:
                    for entry in entries_of(Item([*item.blocks, *group[1:]]), introduction):
                        text = entry.body.parts[0].text
                        # "Assets" lists a release's files, but can be a component too.
                        is_credited = shapes.is_credited(text)
                        is_aside = is_ignored or any(map(sections.is_ignored, entry.parents))
                        if not sections.is_boilerplate(text) and (is_credited or not is_aside):
                            is_change = has_kind or is_credited or bool(section.date) or not is_preface
                            yield self.passage(
                                section, entry.body, is_change=is_change, parents=entry.parents
                            )
                case Paragraph(words=words) if not is_ignored and not sections.is_boilerplate(words.text):
                    is_one_sentence = shapes.is_one_sentence(words.text)
                    introduces = is_one_sentence and words.text.endswith(":") and len(group) == 1
                    introduction = (words.text.rstrip(":"),) if introduces else ()
                    is_whole = isinstance(group[-1], Item) or (
                        is_one_sentence and shapes.is_credited(words.text)
                    )
                    is_change = bool(section.release) and (
                        (has_kind and is_whole) or (is_unbulleted and not introduces)
                    )
                    yield self.passage(section, body_of(group), is_change=is_change)

    def passage(
        self, section: Section, body: Body, *, is_change: bool, parents: Sequence[str] = ()
    ) -> Passage:
        words = join(body.parts, self._text)
        release = self._identity.release(section.release.title) if section.release else None
        inner = [*(heading.words.text.rstrip(": ") for heading in section.below), *parents]
        outer = [heading.words.text for heading in section.above]
        if section.release:
            outer.append(section.release.words.text)
        line = self.lines.number(words.start)
        is_major = self._sorts_by_semver and "major changes" in map(str.lower, inner)
        is_change = is_change and not any(map(sections.lists_no_changes, inner))
        kinds = (Kind.BREAKING,) if is_major else _kinds(inner)
        if is_change and Kind.SECURITY not in kinds and advisories.ID.search(words.text):
            kinds = (*kinds, Kind.SECURITY)
        return Passage(
            source=self._name,
            line=line,
            end_line=self.lines.number(max(words.end, body.end) - 1),
            role=Role.ENTRY if is_change else Role.PROSE,
            project=self._identity.project,
            text=words.text,
            saved=self._text[words.start : words.end],
            anchors=tuple((at, to - words.start) for at, to in words.anchors if at or to != words.start),
            marks=words.marks,
            headings=(*outer, *inner),
            code=body.code,
            repository=self._identity.repository,
            release=release,
            date=self._dates.read(section.date, line) if is_change else None,
            status=Status.MERGED if is_change and section.release else None,
            kinds=kinds,
            component=_component(inner, in_release=bool(section.release)),
        )

    def summary(self, section: Section, summary: Summary, project: str | None) -> Passage:
        body = Body((summary.words,), (), summary.words.end)
        passage = self.passage(section, body, is_change=True)
        passage = replace(passage, date=summary.first_day, headings=(*passage.headings, summary.month))
        if project is None:
            return passage
        return replace(passage, project=project, repository=project if "/" in project else None)

    def _row(self, section: Section, facts: RowFacts) -> Passage:
        # A row is saved whole, so that its quote shows the number that its text leaves out.
        cells = list(facts.cells)
        cells[0] = replace(cells[0], start=facts.row.start)
        cells[-1] = replace(cells[-1], end=facts.row.end)
        is_change = bool(facts.numbers or facts.commit or facts.version)
        passage = self.passage(section, Body(tuple(cells), (), facts.row.end), is_change=is_change)
        if not is_change:
            return passage
        release = self._identity.release(ReleaseTitle(facts.version)) or passage.release
        status = facts.status or (Status.MERGED if release else passage.status)
        return replace(
            passage,
            credits=tuple(keys.numbered(self._owner(named), number) for named, number in facts.numbers),
            commit=facts.commit,
            date=self._dates.read(facts.date, passage.line) or passage.date,
            status=status,
            release=release if status is Status.MERGED else None,
            title=facts.title,
            component=facts.component or passage.component,
            kinds=facts.kinds or passage.kinds,
        )

    def _owner(self, repository: str | None) -> str:
        if repository is None or repository.lower() == self._identity.repository:
            return self._identity.project
        return keys.project_name(repository)


def _kinds(headings: Sequence[str]) -> tuple[Kind, ...]:
    """A heading that lists many kinds is a title, and says nothing of one entry."""
    told = [kinds for heading in headings if len(kinds := sections.kinds_of(heading)) <= _MOST_KINDS]
    return tuple(dict.fromkeys(kind for kinds in told for kind in kinds))


def _names_component(heading: str) -> bool:
    is_name = shapes.is_name(heading) and sections.is_topic(heading) and not is_date_line(heading)
    return is_name and sections.normalised(heading) not in _NO_COMPONENT


def _component(headings: Sequence[str], *, in_release: bool) -> str | None:
    """The first heading that names a part of the project, inside a release or a section of changes."""
    for heading in headings:
        if sections.is_section(heading) or sections.kinds_of(heading):
            in_release = True
        elif in_release and _names_component(heading):
            return sections.undecorated(heading)
    return None
