"""reStructuredText, through docutils.

Titles are found here and docutils parses the text between them, because it drops a title whose style
breaks the order of levels. No directive is ever run: each is first rewritten as a literal block, a
quotation or a comment.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser
from docutils.parsers.rst.states import Inliner
from docutils.utils import new_document

from changegraph.ingest.readers import sections
from changegraph.ingest.readers.blocks import (
    LABEL_LEVEL,
    Block,
    Code,
    Heading,
    Item,
    Lines,
    Page,
    Paragraph,
    Row,
    Table,
)
from changegraph.ingest.readers.inline import add_rst
from changegraph.ingest.readers.limits import MAX_NESTING, NestingError
from changegraph.ingest.readers.shapes import BULLET, ODD_BULLETS
from changegraph.ingest.readers.words import Draft, Words, plain_characters
from changegraph.ontology.sources import Source

_ADORNMENT = re.compile(r"(?P<sign>[-=~^\"'`#*+_.:])(?P=sign){2,}")
_DIRECTIVE = re.compile(
    r"(?P<indent>\s*(?:[-*+] +)?)\.\. +(?:\|[^|]*\| +)?(?P<name>[\w:+.-]{1,60}?) ?::(?P<rest>.*)"
)
_STRUCTURE = re.compile(r"\s*\.\. (?P<name>changelog|change)::|\.\. rubric:: (?P<title>.+)")
_OPTION = re.compile(r"\s+:[\w-]+:(?: .*)?")
_TARGET = re.compile(r"^[ \t]*\.\. _`?(?P<name>[^`:\n]{1,200})`?:\s{1,80}(?P<url>https?://\S+)", re.MULTILINE)
_ODD_BULLET = re.compile(rf"^(?P<indent>\s*)[{ODD_BULLETS}](?= )")
_LISTINGS = frozenset(
    {"code", "code-block", "sourcecode", "ipython", "doctest", "parsed-literal", "testcode"}
)
_NOTES = frozenset(
    {"note", "warning", "important", "tip", "hint", "caution", "attention", "danger", "seealso"}
)
_CONTAINERS = frozenset(
    {"admonition", "versionadded", "versionchanged", "deprecated", "only", "container", "topic"}
)
_CHUNK = 200  # lines; docutils takes quadratic time over a long list
_SEARCH_REACH = 2000  # lines


def parse(source: Source) -> Page:
    return Page(source.text, Reader(source).read())


class _Verbatim(Inliner):
    """Leaves inline markup alone: docutils knows none of Sphinx's roles."""

    def init_customizations(self, settings: object) -> None:
        """Its patterns are never used, so they are not compiled."""

    def adjust_uri(self, uri: str) -> str:
        return uri

    def parse(
        self, text: str, lineno: int, memo: object, parent: object
    ) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.Text(text)], []


class Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._lines = Lines(source.text)
        self._texts = [plain_characters(line).rstrip() for line in self._lines.texts]
        self._targets = {found["name"].lower(): found["url"] for found in _TARGET.finditer(source.text)}
        self._parser = Parser(inliner=_Verbatim())
        self._settings = get_default_settings(Parser)
        self._settings.report_level = self._settings.halt_level = 5
        self._settings.file_insertion_enabled = self._settings.raw_enabled = False
        self._settings.line_length_limit = len(source.text) * 8
        self._cursor = self._stop = 0  # the lines in which the next paragraph is looked for

    def read(self) -> list[Block]:
        blocks: list[Block] = []
        levels: dict[tuple[str, bool], int] = {}
        first = 0
        for index, has_overline in self._titles():
            blocks += self._stretch(first, index - has_overline)
            level = levels.setdefault((self._texts[index + 1][0], has_overline), len(levels) + 1)
            blocks.append(Heading(level, self._words(self._texts[index], index, index)))
            first = index + 2
        return blocks + self._stretch(first, len(self._texts))

    def _stretch(self, first: int, stop: int) -> list[Block]:
        """The text between two titles, in which a directive may still open a release or an entry."""
        cuts = [(at, found) for at in range(first, stop) if (found := _STRUCTURE.fullmatch(self._texts[at]))]
        ends = [*(at for at, _ in cuts), stop]
        blocks = self.body(first, ends[0])
        for (at, directive), end in zip(cuts, ends[1:], strict=True):
            options, start = self._options(at + 1, end)
            body = self.body(start, end)
            if directive["name"] == "change":
                tags = [tag for tag in options.get("tags", "").split(",") if sections.kinds_of(tag)]
                tickets = ", ".join(f"#{number}" for number in re.findall(r"\d+", options.get("tickets", "")))
                blocks.append(
                    Heading(LABEL_LEVEL, self._supplied(tags[0].strip() if tags else "Changes", at))
                )
                blocks.append(Item([*[Paragraph(self._supplied(tickets, at))] * bool(tickets), *body]))
            elif title := directive["title"] or options.get("version"):
                dated = f"{title} ({options['released']})" if "released" in options else title
                blocks += [Heading(LABEL_LEVEL - 1, self._supplied(dated, at)), *body]
            else:
                blocks += body
        return blocks

    def _options(self, first: int, stop: int) -> tuple[dict[str, str], int]:
        options = {}
        while first < stop and _OPTION.fullmatch(self._texts[first]):
            name, _, value = self._texts[first].strip()[1:].partition(":")
            options[name] = value.strip()
            first += 1
        return options, first

    def _supplied(self, text: str, line: int) -> Words:
        return Words.supplied(text, self._lines.start(line), self._lines.end(line))

    def _titles(self) -> Iterator[tuple[int, bool]]:
        texts = ["", *self._texts, ""]
        underline = -1
        for index, (above, line, below) in enumerate(zip(texts, texts[1:], texts[2:], strict=False)):
            if line and _ADORNMENT.fullmatch(below) and not _ADORNMENT.fullmatch(line):
                has_overline = above == below and underline != index - 1
                if has_overline or not (line[0].isspace() or BULLET.match(line) or line.startswith(".. ")):
                    underline = index + 1
                    yield index, has_overline

    def body(self, first: int, stop: int) -> list[Block]:
        lines = list(_without_directives(self._texts[first:stop]))
        blocks: list[Block] = []
        start = 0
        for index, line in enumerate([*lines, "-"]):
            is_boundary = BULLET.match(line) or (index and not lines[index - 1])
            if index == len(lines) or (index - start >= _CHUNK and is_boundary and line[:1].strip()):
                self._cursor, self._stop = first + start, first + index
                blocks += self._parse("\n".join(lines[start:index]))
                start = index
        return blocks

    def _parse(self, text: str) -> list[Block]:
        if not text.strip():
            return []
        document = new_document(self._source.name, self._settings)
        try:
            self._parser.parse(text, document)
        except RecursionError:
            raise NestingError(self._source.name) from None
        return list(self._blocks(document, 0))

    def _blocks(self, parent: nodes.Element, depth: int) -> Iterator[Block]:
        if depth > 2 * MAX_NESTING + 1:
            raise NestingError(self._source.name)
        for node in parent.children:
            match node:
                case nodes.comment() | nodes.system_message() | nodes.target() | nodes.label():
                    pass
                case nodes.literal_block() | nodes.doctest_block():
                    yield Code(node.astext(), self._lines.end(self._locate(node.astext())[1]))
                case nodes.table():
                    yield Table(tuple(self._row(row) for row in node.findall(nodes.row)))
                case nodes.list_item():
                    yield Item(list(self._blocks(node, depth + 1)))
                case nodes.definition_list_item():
                    yield from self._definition(node, depth)
                case nodes.TextElement() if node.astext().strip():
                    yield self._paragraph(node.astext())
                case nodes.Element():
                    yield from self._blocks(node, depth + 1)

    def _definition(self, node: nodes.Element, depth: int) -> Iterator[Block]:
        """In a changelog this is a line with a list right below it, or a wrap that was indented too far."""
        term, definition = node.children[0], node.children[-1]
        assert isinstance(term, nodes.Element) and isinstance(definition, nodes.Element)
        text = term.rawsource or term.astext()
        if definition.children and isinstance(definition.children[0], nodes.paragraph):
            text += "\n" + definition.pop(0).astext()
        yield self._paragraph(text)
        yield from self._blocks(definition, depth + 1)

    def _paragraph(self, text: str) -> Paragraph:
        return Paragraph(self._words(text, *self._locate(text)))

    def _row(self, row: nodes.row) -> Row:
        texts = [cell.astext() for cell in row.children]
        first = self._locate(next(filter(None, texts), "").partition("\n")[0])[0]
        last = min(first + max(text.count("\n") for text in texts), self._stop - 1)
        cells = tuple(self._words(text, first, last) for text in texts)
        return Row(cells, self._lines.start(first), self._lines.end(last))

    def _locate(self, text: str) -> tuple[int, int]:
        """The first and last line of a text. docutils' own line numbers are missing or off for many nodes."""
        wanted = text.strip().partition("\n")[0].split()
        reach = range(self._cursor, min(self._stop, self._cursor + _SEARCH_REACH))
        found = (index for index in reach if " ".join(wanted) in " ".join(self._texts[index].split()))
        first = next(found, min(self._cursor, self._stop - 1))
        last = min(first + text.strip().count("\n"), self._stop - 1)
        self._cursor = last + 1
        return first, last

    def _words(self, text: str, first: int, last: int) -> Words:
        lines = text.strip().split("\n")
        column = self._texts[first].rfind(lines[0])
        start, end = self._lines.start(first) + max(column, 0), self._lines.end(last)
        if first == last and column >= 0:
            end = start + len(lines[0])
        draft = Draft()
        add_rst(draft, text, self._targets)
        return draft.words(self._source.text, start, end)


def _without_directives(lines: Sequence[str]) -> Iterator[str]:
    in_options = False
    for line, below in pairwise([*lines, ""]):
        if in_options and _OPTION.fullmatch(line):
            yield ""
        elif directive := _DIRECTIVE.fullmatch(line):
            name, indent = directive["name"].lower(), directive["indent"]
            in_options = name in _LISTINGS | _NOTES | _CONTAINERS
            if name in _LISTINGS:
                yield indent + "::"
            elif name in _NOTES and directive["rest"].strip():
                yield indent + directive["rest"].strip()
            elif in_options:
                # An empty comment parts the content from whatever stands above.
                yield indent + (".." if not below or _OPTION.fullmatch(below) else "")
            else:
                yield indent + ".. left out"
        else:
            in_options = False
            yield _ODD_BULLET.sub(r"\g<indent>-", line)
