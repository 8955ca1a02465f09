"""Markdown, with GitHub's tables and MyST's roles, through markdown-it."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from changegraph.ingest.readers import fences, html, listings, plain
from changegraph.ingest.readers.blocks import Block, Code, Heading, Item, Lines, Page, Paragraph, Row, Table
from changegraph.ingest.readers.formats import spaced_headings
from changegraph.ingest.readers.limits import MAX_NESTING, NestingError
from changegraph.ingest.readers.pipe_tables import cell_spans
from changegraph.ingest.readers.roles import add_role
from changegraph.ingest.readers.shapes import BULLET, ODD_BULLETS, ends_with_credit
from changegraph.ingest.readers.words import Draft, Words, plain_characters
from changegraph.ontology.sources import Source

_ODD_BULLET = re.compile(rf"^(?P<indent>[ \t]*)[{ODD_BULLETS}](?=[ \t])", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:)(?:.*\n){1,60}?---$", re.MULTILINE)
_TITLE_FIELD = re.compile(r"^title:[ \t]*['\"]?(?P<title>[^'\"\n]+)", re.MULTILINE)
_MYST_LINE = re.compile(r"^(?:\([\w .:-]+\)=|[ \t]*:::.*)$", re.MULTILINE)
_ROLE = re.compile(r"(?:\{(?P<myst>[\w:+-]{1,40})\}|:(?P<sphinx>[a-z][\w:+-]{0,40}):)$")
_TAG = re.compile(r"</?(?P<name>[a-zA-Z][\w-]*)")
_HEADING_ID = re.compile(r"\{#[\w.-]{1,100}\}$")
_CHECKBOX = re.compile(r"^\[[ xX]\] ")
_ADMONITIONS = ("{note}", "{warning}", "{important}", "{tip}", "{caution}", "{admonition}", "{attention}")
_OPEN_ENDED = re.compile(r"\s*<(?:!--|pre\b|script\b|style\b|textarea\b)")  # a blank line does not end these
_MOST_MENDS = 10
_MOST_LINES = 30  # of a paragraph
_LEVELS_PER_LIST = 2  # the list and its item


def parse(source: Source) -> Page:
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._text = source.text
        self._lines = Lines(source.text)
        self._parser = MarkdownIt("commonmark", {"maxNesting": _LEVELS_PER_LIST * MAX_NESTING + 10})
        self._parser.enable(["table", "strikethrough"])
        self._definitions: dict[str, object] = {}
        self._html: list[tuple[int, str]] = []  # the visible words of each HTML block, and its offset
        self._warnings: list[str] = []

    def read(self) -> Page:
        open_lists: list[list[Block]] = [self._front_matter()]
        tokens = self._tokens()
        for index, token in enumerate(tokens):
            if token.level > _LEVELS_PER_LIST * MAX_NESTING:
                raise NestingError(self._source.name)
            if token.type == "list_item_open":
                item = Item()
                open_lists[-1].append(item)
                open_lists.append(item.blocks)
            elif token.type == "list_item_close":
                open_lists.pop()
            elif token.map:
                open_lists[-1] += self._blocks(tokens, index, *token.map)
        return Page(self._visible_text(), open_lists[0], tuple(self._warnings))

    def _tokens(self) -> list[Token]:
        lines = self._commonmark().split("\n")
        while True:
            tokens = self._parser.parse("\n".join(lines), self._definitions)
            if len(self._warnings) == _MOST_MENDS or not any(self._mend(token, lines) for token in tokens):
                return tokens

    def _mend(self, token: Token, lines: list[str]) -> bool:
        """End a fence or a comment that was left open, if this is one."""
        is_fence = token.type == "fence"
        if (
            token.level
            or not token.map
            or not (is_fence or (_OPEN_ENDED.match(token.content) and token.type == "html_block"))
        ):
            return False
        first, last = token.map[0], token.map[1] - 1
        is_closed = (
            (last > first and lines[last].strip().startswith(token.markup))
            if is_fence
            else (bool(re.search(r"-->|</", lines[last])))
        )
        if is_closed and not is_fence:
            return False
        if (resumed := fences.overrun(lines, first, last if is_closed else None)) is None:
            return False
        self._warnings.append(
            fences.warning(self._source.name, first, "code fence" if is_fence else "element", resumed)
        )
        if is_fence and not lines[resumed - 1].strip():
            lines[resumed - 1] = token.markup
        else:
            lines[first] = ""
        return True

    def _commonmark(self) -> str:
        """The source as the parser needs it, line for line."""
        text = _ODD_BULLET.sub(r"\g<indent>-", spaced_headings(plain_characters(self._text)))
        text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
        return _MYST_LINE.sub("", text)

    def _front_matter(self) -> list[Block]:
        matter = _FRONT_MATTER.match(self._text)
        title = _TITLE_FIELD.search(matter[0]) if matter else None
        if not title:
            return []
        draft = Draft()
        draft.add(title["title"])
        return [Heading(0, draft.words(self._text, *title.span("title")))]

    def _blocks(self, tokens: Sequence[Token], index: int, first: int, stop: int) -> Sequence[Block]:
        token = tokens[index]
        match token.type:
            case "heading_open":
                return [Heading(int(token.tag[1]), self._words(tokens[index + 1], first))]
            case "paragraph_open" | "table_open" if not token.level and self._is_damaged(token, first, stop):
                return plain.parse_lines(self._source, self._lines, first, stop)
            case "paragraph_open":
                return self._paragraphs(tokens[index + 1], first)
            case "table_open":
                return [self._table(tokens, index)]
            case "html_block":
                start, end = self._lines.start(first), self._lines.end(stop - 1)
                page = html.parse_stretch(self._source.name, self._text[start:end], start)
                self._html.append((start, page.text.ljust(end - start)))
                return page.blocks
            case "code_block" if BULLET.match(token.content):  # a list that was indented too far
                return plain.parse_lines(self._source, self._lines, first, stop)
            case "code_block" if (
                index and tokens[index - 1].type == "heading_close" and _is_prose(token.content)
            ):
                lines = (at for at in range(first, stop) if self._lines.texts[at].strip())
                return [Item(plain.parse_lines(self._source, self._lines, at, at + 1)) for at in lines]
            case "fence" if token.info.startswith(_ADMONITIONS):
                return plain.parse_lines(self._source, self._lines, first + 1, stop - 1)
            case "fence" | "code_block":
                return [Code(token.content.rstrip(), self._lines.end(stop - 1))]
        return []

    def _is_damaged(self, token: Token, first: int, stop: int) -> bool:
        """Pasted text can have rows over several lines, and paragraphs that no blank line parts."""
        lines = self._lines.texts[first:stop]
        if token.type == "table_open":
            return lines[0].startswith("|") and any(
                not line.startswith("|") and "|" in line for line in lines
            )
        return len(lines) > _MOST_LINES and sum(map(len, lines)) > plain.LONGEST_PARAGRAPH

    def _paragraphs(self, inline: Token, first: int) -> list[Block]:
        lines = inline.content.split("\n")
        if inline.level == 1 and len(lines) > 1 and all(map(ends_with_credit, lines)):
            # A list that lost its bullets.
            parsed = (self._parser.parseInline(line, self._definitions)[0] for line in lines)
            return [Item([Paragraph(self._words(line, first + n))]) for n, line in enumerate(parsed)]
        words = self._words(inline, first)
        return [Paragraph(words)] if words.text else []

    def _words(self, inline: Token, first: int) -> Words:
        lines = inline.content.split("\n")
        last = first + len(lines) - 1
        column = max(plain_characters(self._lines.texts[first]).rfind(lines[0].strip()), 0)
        end = self._lines.end(last)
        if first == last and column:
            end = self._lines.start(first) + column + len(lines[0].strip())
        return _draft(inline.children or []).words(self._text, self._lines.start(first) + column, end)

    def _table(self, tokens: Sequence[Token], index: int) -> Table:
        rows: list[Row] = []
        cells: list[Token] = []
        line = 0
        while (token := tokens[index]).type != "table_close":
            if token.type == "tr_open" and token.map:
                line, cells = token.map[0], []
            elif token.type == "inline":
                cells.append(token)
            elif token.type == "tr_close":
                start, end = self._lines.start(line), self._lines.end(line)
                spans = zip(cells, cell_spans(self._text, start, end), strict=False)
                words = tuple(_draft(cell.children or []).words(self._text, *span) for cell, span in spans)
                rows.append(Row(words, start, end))
            index += 1
        return Table(tuple(rows))

    def _visible_text(self) -> str:
        pieces, position = [], 0
        for start, visible in self._html:
            pieces += [self._text[position:start], visible]
            position = start + len(visible)
        return "".join([*pieces, self._text[position:]])


def _is_prose(indented: str) -> bool:
    """Whether a block holds a line for each change, as `git shortlog` prints them."""
    lines = [line for line in indented.split("\n") if line.strip()]
    worded = sum(len(line.split()) > 1 and not listings.continues_code(line) for line in lines)
    return worded > 0.7 * len(lines)


def _draft(tokens: Sequence[Token]) -> Draft:
    draft = Draft()
    url: str | None = None
    role: str | None = None
    for index, token in enumerate(tokens):
        match token.type:
            case "text":
                text = _HEADING_ID.sub("", token.content if index else _CHECKBOX.sub("", token.content))
                before_code = index + 1 < len(tokens) and tokens[index + 1].type == "code_inline"
                if before_code and (named := _ROLE.search(text)):
                    text, role = text[: named.start()], named["myst"] or named["sphinx"]
                draft.add(text, target=url)
            case "code_inline" if role:
                add_role(draft, role, token.content)
                role = None
            case "code_inline":
                draft.add(token.content, code=True, target=url)
            case "link_open" | "link_close":
                url = str(token.attrs.get("href", "")) or None
            case _:
                draft.add(_shown(tokens, index))
    return draft


def _shown(tokens: Sequence[Token], index: int) -> str:
    """What a writer meant by markup that Markdown would swallow: `__init__`, `Grid<T>`."""
    token = tokens[index]
    if token.type in ("softbreak", "hardbreak"):
        return " "
    if token.markup == "__":
        return "__" if re.fullmatch(r"[a-z][a-z0-9_]*", tokens[index + token.nesting].content) else ""
    if token.type == "html_inline" and (tag := _TAG.match(token.content)):
        return " " if tag["name"] == "br" else "" if tag["name"] in html.TAGS else token.content
    return ""
