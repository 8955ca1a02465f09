"""A saved web page. Its quotes are the words that a browser shows, on the lines where the file has them."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from changegraph.ingest.readers.blocks import Block, Code, Heading, Item, Page, Paragraph, Row, Table
from changegraph.ingest.readers.limits import MAX_NESTING, NestingError
from changegraph.ingest.readers.words import Draft, Words
from changegraph.ontology.sources import Source

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = frozenset({"ul", "ol"})
_CODE = frozenset({"code", "tt", "kbd", "samp"})
_UNSEEN = frozenset(
    {
        "script",
        "style",
        "nav",
        "footer",
        "aside",
        "svg",
        "button",
        "form",
        "template",
        "noscript",
        "select",
        "dialog",
    }
)
_VOID = frozenset({"br", "hr", "img", "input", "meta", "link", "source", "wbr"})
_BLOCKS = _LISTS | _HEADINGS.keys() | {
    "p", "div", "li", "pre", "table", "tr", "td", "th", "blockquote", "section", "article", "main", "header",
    "details", "summary", "dl", "dt", "dd", "hr", "body", "title", "figure", "center",
}  # fmt: skip
_INLINE = {
    "a",
    "b",
    "i",
    "u",
    "s",
    "em",
    "strong",
    "span",
    "sub",
    "sup",
    "small",
    "del",
    "ins",
    "font",
    "mark",
}
TAGS = _BLOCKS | _CODE | _INLINE | {"br", "img", "tbody", "thead", "picture"}
_UNSEEN_CLASS = re.compile(r"(?<![\w-])(?:headerlink|sr-only|sphinxsidebar|hash-link)(?![\w-])")
_MAIN = re.compile(r"<main\b", re.IGNORECASE)
_ESCAPED_LINE_END = re.compile(r"&#0*10(?!\d);?|&#x0*a(?![0-9a-f]);?|&NewLine;", re.IGNORECASE)
_TITLE_LEVEL = 0


def parse(source: Source) -> Page:
    return parse_stretch(source.name, source.text, 0)


def parse_stretch(name: str, markup: str, offset: int) -> Page:
    """Parse HTML that starts at an offset of its file. The page's text is never longer than the markup."""
    parser = _Parser(name, offset, has_main=bool(_MAIN.search(markup)))
    # A tag that never closes would be searched for its end again at every "<" after it.
    last = markup.rfind(">") + 1
    closed = markup[:last] + markup[last:].replace("<", " ")
    parser.feed(_ESCAPED_LINE_END.sub(" ", closed))  # it would shift the lines after it
    return parser.finish(markup.count("\n") + 1)


@dataclass(slots=True)
class _OpenTable:
    rows: list[Row] = field(default_factory=list)
    cells: list[Words] = field(default_factory=list)


class _Parser(HTMLParser):
    def __init__(self, name: str, offset: int, *, has_main: bool) -> None:
        super().__init__()
        self._name, self._offset = name, offset
        self._outside_main = has_main
        self._shown: list[str] = []  # the visible text so far
        self._length, self._line = 0, 1
        self._containers: list[tuple[str, list[Block]]] = [("", [])]
        self._draft, self._first_piece, self._start = Draft(), 0, 0
        self._unseen: tuple[str, int] | None = None  # the element being skipped, and how many of it are open
        self._block = ""  # the heading, listing or cell that is open
        self._url: str | None = None
        self._in_code = False
        self._table: _OpenTable | None = None

    def finish(self, lines: int) -> Page:
        self.close()
        self._flush()
        self._close_table()
        return Page("".join(self._shown).rstrip(" ") + "\n" * (lines - self._line), self._containers[0][1])

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Skip "<![...]>" as browsers do; the inherited method asserts on keywords that it does not know."""
        end = self.rawdata.find(">", i)
        return end + 1 if end >= 0 else -1

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if self._unseen:
            self._unseen = self._unseen[0], self._unseen[1] + (tag == self._unseen[0])
        elif tag not in _VOID and _is_unseen(tag, attributes):
            self._unseen = tag, 1
        elif tag in _BLOCKS:
            self._open_block(tag)
        elif tag == "a":
            self._url = attributes.get("href")
        elif tag in _CODE:
            self._in_code = True
        elif tag == "br":
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if self._unseen:
            name, count = self._unseen[0], self._unseen[1] - (tag == self._unseen[0])
            self._unseen = (name, count) if count else None
        elif tag in _BLOCKS:
            self._close_block(tag)
        elif tag == "a":
            self._url = None
        elif tag in _CODE:
            self._in_code = False

    def handle_data(self, data: str) -> None:
        if self._unseen or (self._outside_main and self._block != "title"):
            return
        line = self.getpos()[0]
        if line > self._line:
            self._show("\n" * (line - self._line))
        self._show(data)
        self._draft.add(data, code=self._in_code, target=self._url)

    def _show(self, text: str) -> None:
        self._shown.append(text)
        self._length += len(text)
        self._line += text.count("\n")

    def _open_block(self, tag: str) -> None:
        if self._block in ("td", "th") and tag not in ("td", "th", "tr"):
            self.handle_data(" ")
            return
        self._flush()
        self._block = tag
        if tag == "main":
            self._outside_main = False
        elif tag == "tr":
            self._close_row()
        elif tag == "table":
            self._close_table()
            self._table = _OpenTable()
        elif tag in _LISTS:
            self._push(tag, self._containers[-1][1])
        elif tag == "li":
            if self._containers[-1][0] == "li":  # its end tag is optional
                self._containers.pop()
            item = Item()
            self._containers[-1][1].append(item)
            self._push(tag, item.blocks)

    def _push(self, tag: str, blocks: list[Block]) -> None:
        if len(self._containers) > 2 * MAX_NESTING:
            raise NestingError(self._name)
        self._containers.append((tag, blocks))

    def _close_block(self, tag: str) -> None:
        if self._block in ("td", "th") and tag not in ("td", "th", "tr", "table"):
            return
        self._flush()
        if tag == "table":
            self._close_table()
        elif tag == "main":
            self._outside_main = True
        elif any(opened == tag for opened, _ in self._containers):
            while self._containers.pop()[0] != tag:
                pass

    def _flush(self) -> None:
        shown = "".join(self._shown[self._first_piece :])
        words = self._draft.words(shown, 0, len(shown)).moved(self._offset + self._start)
        blocks = self._containers[-1][1]
        if self._table and self._block in ("td", "th"):
            self._table.cells.append(words)
        elif words.text and self._block == "pre":
            blocks.append(Code(shown.strip("\n"), words.end))
        elif words.text and (self._block in _HEADINGS or self._block == "title"):
            blocks.append(Heading(_HEADINGS.get(self._block, _TITLE_LEVEL), words))
        elif words.text:
            blocks.append(Paragraph(words))
        if words.text:
            self._show(" ")
        self._draft, self._first_piece, self._start, self._block = Draft(), len(self._shown), self._length, ""

    def _close_row(self) -> None:
        if self._table:
            if filled := [cell for cell in self._table.cells if cell.text]:
                self._table.rows.append(Row(tuple(self._table.cells), filled[0].start, filled[-1].end))
            self._table.cells = []

    def _close_table(self) -> None:
        self._close_row()
        if self._table:
            self._containers[-1][1].append(Table(tuple(self._table.rows)))
        self._table = None


def _is_unseen(tag: str, attributes: dict[str, str | None]) -> bool:
    return (
        tag in _UNSEEN
        or "hidden" in attributes
        or attributes.get("role") in ("navigation", "banner", "search", "contentinfo")
        or bool(_UNSEEN_CLASS.search(attributes.get("class") or ""))
    )
