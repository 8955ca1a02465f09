"""Tables of changes: what each column says of a row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from changegraph.ingest.readers import sections
from changegraph.ingest.readers.blocks import Row, Table
from changegraph.ingest.readers.dates import WrittenDate, find_date
from changegraph.ingest.readers.releases import parse_title
from changegraph.ingest.readers.shapes import is_only_references
from changegraph.ingest.readers.words import Words
from changegraph.ontology.vocabulary import Kind, Status


class Column(Enum):
    NUMBER = auto()
    COMMIT = auto()
    MERGED = auto()
    BRANCH = auto()  # facts of a branch that is not merged
    DATE = auto()
    STATUS = auto()
    COMPONENT = auto()
    KIND = auto()
    RELEASE = auto()
    TITLE = auto()
    UNUSED = auto()
    NOTES = auto()


# The first pattern that matches a whole header names its column.
_HEADERS = tuple(
    (column, re.compile(pattern))
    for column, pattern in (
        (Column.NUMBER, r"(?:prs?|mrs?|pull|(?:pull|merge) requests?)(?: (?:s|number|no|id|link))?|number|"),
        (Column.BRANCH, r".*\b(?:last commit|commits (?:outside|ahead)|ahead|draft|open since|waiting)\b.*"),
        (Column.COMMIT, r"(?:(?:squash|merge) )?(?:commit|sha|hash|revision)(?: (?:hash|sha|id))?|squash"),
        (Column.MERGED, r"(?:date )?(?:merged|landed)(?: (?:on|at|date))?|merge date"),
        (Column.DATE, r"date|day|when"),
        (Column.STATUS, r"status|state"),
        (Column.COMPONENT, r"area|component|module|scope|crate|package|subsystem"),
        (Column.KIND, r"kinds?|type|category"),
        (Column.RELEASE, r"releases?|version|(?:released|shipped) in"),
        (
            Column.TITLE,
            r"title|content|summary|purpose|description|subject|changes?|what(?: it does| changed)?",
        ),
        (Column.UNUSED, r"authors?|by|merged by|owner|reviewers?|opened|created|updated|files|lines|size"),
    )
)
_STATUSES = (
    (Status.CLOSED, re.compile(r"closed|abandoned|rejected|withdrawn|superseded|declined|dropped")),
    (Status.OPEN, re.compile(r"\bopen\b|draft|review|pending|progress|wip|unmerged|not (?:yet )?merged")),
    (Status.MERGED, re.compile(r"merged|landed|shipped|released|done")),
)
_OPEN_HEADING = re.compile(
    r"\b(?:unmerged|not (?:yet )?merged|in (?:progress|review|flight)|"
    r"still open|open (?:prs|pull|work|branches))\b|^open$"
)
_NUMBER = re.compile(
    r"(?:(?<![\w./-])(?P<repository>[\w.-]+/[\w.-]+)(?:#|/pull/)|/pull/|(?<![\w./]))(?P<number>\d{1,9})\b(?!/)"
)
_HASH = re.compile(r"\b[0-9a-f]{7,64}\b")
_YES = frozenset({"yes", "y", "true", "x", "✓", "✔", "✅"})


@dataclass(frozen=True, slots=True)
class RowFacts:
    row: Row
    cells: tuple[Words, ...]  # those that describe it
    numbers: tuple[tuple[str | None, str], ...] = ()  # (another repository, if any; the number)
    commit: str | None = None
    date: WrittenDate | None = None
    status: Status | None = None
    title: str | None = None
    component: str | None = None
    kinds: tuple[Kind, ...] = ()
    version: str | None = None


def read_rows(table: Table, heading: str) -> Iterator[RowFacts]:
    """One record a row. In a table that lists no changes, it holds only the row's cells."""
    columns = _columns(table)
    lists_changes = (
        Column.NUMBER in columns or Column.COMMIT in columns or {Column.RELEASE, Column.TITLE} <= set(columns)
    )
    is_open = Column.BRANCH in columns or bool(_OPEN_HEADING.search(heading.lower()))
    for row in table.rows[1:] if len(table.rows) > 1 else table.rows:
        if filled := tuple(cell for cell in row.cells if cell.text):
            yield _facts(row, columns, is_open=is_open) if lists_changes else RowFacts(row, filled)


def _columns(table: Table) -> list[Column]:
    columns: list[Column] = []
    for index, header in enumerate(table.rows[0].cells if table.rows else ()):
        name = sections.normalised(header.text)
        column = next((column for column, pattern in _HEADERS if pattern.fullmatch(name)), Column.NOTES)
        values = [row.cells[index].text for row in table.rows[1:] if index < len(row.cells)]
        holds_references = bool(values) and all(
            is_only_references(value) and "#" in value for value in values
        )
        if column is Column.NUMBER and name in ("", "number") and not holds_references:
            column = Column.UNUSED if header.text else Column.NOTES  # rows that are merely counted
        elif holds_references and (column is Column.TITLE or name in ("id", "ref", "reference", "link")):
            column = Column.NUMBER
        columns.append(
            Column.NOTES if column in columns and column in (Column.NUMBER, Column.TITLE) else column
        )
    return columns


def _facts(row: Row, columns: Sequence[Column], *, is_open: bool) -> RowFacts:
    cells = [(column, cell) for column, cell in zip(columns, row.cells, strict=False) if cell.text]
    value = {column: cell.text for column, cell in cells}
    described = tuple(cell for column, cell in cells if column in (Column.TITLE, Column.NOTES))
    commit = _HASH.search(value.get(Column.COMMIT, "").lower())
    merged = find_date(value.get(Column.MERGED, ""))
    release = parse_title(value.get(Column.RELEASE, ""))
    return RowFacts(
        row,
        described or tuple(cell for _, cell in cells),
        tuple(
            (found["repository"], found["number"]) for found in _NUMBER.finditer(value.get(Column.NUMBER, ""))
        ),
        commit[0] if commit else None,
        merged or find_date(value.get(Column.DATE, "")),
        _status(value, is_merged=bool(merged), is_open=is_open and Column.MERGED not in columns),
        value.get(Column.TITLE),
        value.get(Column.COMPONENT),
        sections.kinds_of(value.get(Column.KIND, "")),
        release.version if release else None,
    )


def _status(value: dict[Column, str], *, is_merged: bool, is_open: bool) -> Status | None:
    written = value.get(Column.STATUS, value.get(Column.MERGED, "")).lower()
    if stated := next((status for status, pattern in _STATUSES if pattern.search(written)), None):
        return stated
    if is_merged or value.get(Column.MERGED, "").lower() in _YES:
        return Status.MERGED
    return Status.OPEN if is_open else None
