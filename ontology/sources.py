"""What ingestion starts from, and what readers make of it."""

from bisect import bisect_right
from dataclasses import dataclass

from changegraph.ontology.records import CodeSample, Coverage, Evidence
from changegraph.ontology.vocabulary import Kind, Role, Status


@dataclass(frozen=True, slots=True)
class Source:
    """A text as the workspace stores it. Everything in the graph can be derived from these again."""

    name: str  # a path relative to the folder that holds the workspace, a commit's key or a URL
    text: str  # decoded, with "\n" line ends
    kind: str = "document"
    project: str | None = None  # given by the user; it overrides the content
    home: str | None = None  # `owner/repo` or the name of the repository or folder that held it
    origin: str | None = None  # the repository that it came from, when that is listed in its place


@dataclass(frozen=True, slots=True)
class Mark:
    """A stretch of a passage's text that the markup set apart."""

    start: int
    end: int
    code: bool = False
    target: str | None = None  # a link's URL, or the full name behind a Sphinx role


@dataclass(frozen=True, slots=True)
class Passage:
    """One entry or paragraph, free of markup, with what its place in the document says of it."""

    source: str
    line: int  # where `saved` starts
    end_line: int  # the last line of the whole entry, its code included
    role: Role
    project: str  # `owner/repo` where the source tells the owner and the user named no project
    text: str  # plain words; "\n" parts paragraphs, sub-items and table cells, and never a wrapped line
    saved: str  # the same stretch as the source has it
    anchors: tuple[tuple[int, int], ...] = ()  # (offset in text, offset in saved) wherever the two drift
    marks: tuple[Mark, ...] = ()
    headings: tuple[str, ...] = ()  # outermost first; parent items that only introduce it count too
    code: tuple[CodeSample, ...] = ()
    repository: str | None = None  # `owner/repo`, so that links to it count as the project's own
    release: str | None = None  # a release's key
    date: str | None = None  # of the change itself, YYYY-MM-DD
    status: Status | None = None
    kinds: tuple[Kind, ...] = ()  # from its section
    component: str | None = None
    title: str | None = None  # only where the format has a field for it
    credits: tuple[str, ...] = ()  # keys that the format itself assigns: a table's PR column, a file name
    commit: str | None = None  # a hash that the format itself assigns
    key: str | None = None  # where the source has its own name for it, as a commit does

    def evidence(self, start: int, end: int, rule: str) -> Evidence:
        """Quote `text[start:end]` as it was saved, with the markup that clings to it."""
        first = self.saved_offset(start - 1) + 1 if start > 0 else 0
        last = self.saved_offset(end) if end < len(self.text) else len(self.saved)
        if last <= first:  # text astray in a table is read before the cells that it follows
            first, last = 0, len(self.saved)
        stretch = self.saved[first:last]
        line = self.line + self.saved.count("\n", 0, first + len(stretch) - len(stretch.lstrip()))
        return Evidence(
            self.source, line, line + stretch.strip().count("\n"), " ".join(stretch.split()), rule
        )

    def saved_offset(self, offset: int) -> int:
        index = bisect_right(self.anchors, (offset, len(self.saved) + 1))
        in_text, in_saved = self.anchors[index - 1] if index else (0, 0)
        return in_saved + offset - in_text


@dataclass(frozen=True, slots=True)
class ReleaseHeading:
    key: str
    line: int
    date: str | None = None
    alias: str | None = None  # another key of the same release


@dataclass(frozen=True, slots=True)
class Document:
    """A source after reading."""

    passages: tuple[Passage, ...]
    coverage: Coverage
    releases: tuple[ReleaseHeading, ...] = ()  # empty ones too
    warnings: tuple[str, ...] = ()
