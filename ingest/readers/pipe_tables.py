"""Tables drawn with pipes or pasted with tabs, whose rows may run over several lines."""

import re
from itertools import pairwise

from changegraph.ingest.readers.blocks import Lines, Row, Table
from changegraph.ingest.readers.inline import add_plain
from changegraph.ingest.readers.words import Draft

_BORDER = re.compile(r"(?<!\\)\|")
_TAB = re.compile(r"\t")
_RULE = re.compile(r"[-|:+ \t]+")
_LONGEST_ROW = 8  # lines


def cell_spans(text: str, start: int, end: int, border: re.Pattern[str] = _BORDER) -> list[tuple[int, int]]:
    edges = [start - 1, *(found.start() for found in border.finditer(text, start, end)), end]
    spans = [(left + 1, right) for left, right in pairwise(edges)]
    if border is _BORDER:
        if not text[slice(*spans[0])].strip(" \t>"):
            spans = spans[1:]
        if spans and not text[slice(*spans[-1])].strip():
            spans.pop()
    return spans


def read_table(text: str, lines: Lines, index: int, stop: int) -> tuple[Table, int] | None:
    """The table whose header is at this line, and the line after it."""
    if _is_header(lines, index, stop):
        return _read_piped(text, lines, index, stop)
    tabs = lines.texts[index].strip().count("\t")
    last = index
    while tabs and last < stop and lines.texts[last].lstrip().count("\t") == tabs:
        if not lines.texts[last].partition("\t")[0].strip("-*•o0123456789. "):  # a bullet, not a cell
            break
        last += 1
    if last - index < 2:
        return None
    return Table(tuple(_row(text, lines, line, line, _TAB) for line in range(index, last))), last


def _is_header(lines: Lines, index: int, stop: int) -> bool:
    below = lines.texts[index + 1] if index + 1 < stop else ""
    return "|" in lines.texts[index] and "|" in below and "-" in below and bool(_RULE.fullmatch(below))


def _read_piped(text: str, lines: Lines, index: int, stop: int) -> tuple[Table, int]:
    rows = [_row(text, lines, index, index, _BORDER)]
    borders = len(_BORDER.findall(lines.texts[index]))
    index += 2
    while index < stop and "|" in lines.texts[index] and not _is_header(lines, index, stop):
        last = _last_line_of_row(lines, index, min(stop, index + _LONGEST_ROW), borders)
        rows.append(_row(text, lines, index, last, _BORDER))
        index = last + 1
    return Table(tuple(rows)), index


def _last_line_of_row(lines: Lines, first: int, stop: int, borders: int) -> int:
    """A row goes on until it has as many borders as the header; one that never does is a short row."""
    seen = 0
    for index in range(first, stop):
        seen += len(_BORDER.findall(lines.texts[index]))
        if seen >= borders:
            return index if seen == borders else first
    return first


def _row(text: str, lines: Lines, first: int, last: int, border: re.Pattern[str]) -> Row:
    start, end = lines.start(first), lines.end(last)
    cells = []
    for left, right in cell_spans(text, start, end, border):
        draft = Draft()
        add_plain(draft, text[left:right].replace("\\|", "|"))
        cells.append(draft.words(text, left, right))
    return Row(tuple(cells), start, end)
