"""Plain text: NEWS files, newsletters, and release notes that lost their markup in pasting."""

import re
import textwrap
from dataclasses import replace
from itertools import pairwise

from changegraph.ingest.readers import fences, listings, sections, shapes, wrapping
from changegraph.ingest.readers.blocks import LABEL_LEVEL, Block, Code, Heading, Item, Lines, Page, Paragraph
from changegraph.ingest.readers.inline import add_plain
from changegraph.ingest.readers.limits import MAX_NESTING, NestingError
from changegraph.ingest.readers.pipe_tables import read_table
from changegraph.ingest.readers.releases import is_date_line, parse_title
from changegraph.ingest.readers.words import Draft, Words, plain_characters
from changegraph.ontology.sources import Source

_RULE = re.compile(r"[ \t]*(?P<sign>[-=~_*^+#─━═])(?P=sign){2,}[ \t]*|==")
_OUTLINE = re.compile(r"(?:\*{1,3}|={1,6}|#{1,6}|h[1-6]\.|=head[1-4]) +(?=\S)|={2,6}(?=\w)")
# A link's definition; an anchor or an attribute of AsciiDoc or Org; POD's list marks.
_UNSEEN = re.compile(
    r"\s*\[[^\[\]]{1,200}\]: \S+\s*|\[\[[\w.-]+\]\]|\[#[\w.-]+\]|:[a-z-]+!?:(?: \S+)?|#\+\w+:.*"
    r"|=(?:over(?: \d+)?|back|item \*|pod|cut|encoding \S+)"
)
# Without markup, a heading's rank follows from what it says.
_RELEASE, _GROUP, _SECTION, _COMPONENT = 1, 2, 3, 4
_POD_ITEM = "=item *"  # its text follows a blank line
_MOST_TITLES = 1
LONGEST_PARAGRAPH = 2500  # characters; a longer run of wrapped lines has lost its blank lines


def parse(source: Source) -> Page:
    lines = Lines(source.text)
    reader = _Reader(source, lines, 0, len(lines.texts))
    return Page(source.text, _ranked(reader.read()), tuple(reader.warnings))


def parse_lines(source: Source, lines: Lines, first: int, stop: int) -> list[Block]:
    return _ranked(_Reader(source, lines, first, stop).read())


class _Reader:
    def __init__(self, source: Source, lines: Lines, first: int, stop: int) -> None:
        self._source, self._lines, self._first, self._stop = source, lines, first, stop
        self._texts = [plain_characters(line).rstrip() for line in lines.texts[first:stop]]
        self._width = wrapping.wrap_width(self._texts)
        filled = [line for line in self._texts if line]
        self._has_blank_lines = "\n\n" in "\n".join(self._texts).strip()
        self._credits_abound = sum(map(shapes.ends_with_number, filled)) > len(filled) / 4
        self.warnings: list[str] = []
        self._blocks: list[Block] = []
        self._items: list[tuple[int, Item]] = []  # the open ones, with their indents
        self._topics = 0  # headings in capitals that name neither a release nor a section
        self._in_section = False
        self._in_notes = False  # below the heading of a release or section, where a line is an entry

    def read(self) -> list[Block]:
        index = self._first
        steps = (
            self._blank,
            self._fence,
            self._table,
            self._unfenced,
            self._heading,
            self._bullet,
            self._prose,
        )
        while index < self._stop:
            index = next(after for step in steps if (after := step(index)))
        return self._blocks

    def _line(self, index: int) -> str:
        return self._texts[index - self._first] if self._first <= index < self._stop else ""

    def _next_filled(self, index: int) -> int:
        return next((at for at in range(index, min(index + 3, self._stop)) if self._line(at)), index)

    def _is_break(self, index: int) -> bool:
        line = self._line(index)
        return not line or bool(_RULE.fullmatch(line) or (line[0] in "[=" and _UNSEEN.fullmatch(line)))

    def _words(self, first: int, last: int, column: int = 0, trim: int = 0) -> Words:
        start, end = self._lines.start(first) + column, self._lines.start(last) + len(self._line(last)) - trim
        draft = Draft()
        add_plain(draft, self._source.text[start:end])
        return draft.words(self._source.text, start, end)

    def _innermost(self) -> list[Block]:
        return self._items[-1][1].blocks if self._items else self._blocks

    def _blank(self, index: int) -> int | None:
        if listings.FENCE.match(self._line(index)) and "`" in self._line(index):
            return None
        return index + 1 if self._is_break(index) or _UNSEEN.fullmatch(self._line(index)) else None

    def _fence(self, index: int) -> int | None:
        if not (opening := listings.FENCE.match(self._line(index))):
            return None
        closing = (at for at in range(index + 1, self._stop) if self._line(at).strip() == opening["fence"])
        last = next(closing, self._stop)
        if resumed := fences.overrun(
            self._lines.texts[: self._stop], index, last if last < self._stop else None
        ):
            self.warnings.append(fences.warning(self._source.name, index, "code fence", resumed))
            self._add_code(index + 1, resumed, resumed - 1)
            return resumed
        self._add_code(index + 1, last, min(last, self._stop - 1))
        return last + 1

    def _add_code(self, first: int, stop: int, last: int) -> None:
        code = textwrap.dedent("\n".join(self._lines.texts[first:stop])).strip("\n")
        self._innermost().append(Code(code, self._lines.end(last)))

    def _table(self, index: int) -> int | None:
        if not (found := read_table(self._source.text, self._lines, index, self._stop)):
            return None
        self._items.clear()
        self._blocks.append(found[0])
        return found[1]

    def _unfenced(self, index: int) -> int | None:
        """A sample's label, or code that stands without a fence."""
        if listings.is_code_label(self._line(index).strip()):
            below = self._line(self._next_filled(index + 1))
            if below.lstrip().startswith(("```", "# ", "// ")) or listings.opens_code(below):
                self._innermost().append(Paragraph(self._words(index, index)))
                first = self._next_filled(index + 1)
                return first if "```" in below else self._code_from(first)
        if self._is_break(index - 1) and listings.opens_code(self._line(index)):
            below = self._line(index + 1)
            if listings.continues_code(below) or (not below and not shapes.is_name(self._line(index), 1)):
                return self._code_from(index)
        return None

    def _code_from(self, first: int) -> int:
        last = first
        while listings.continues_code(self._line(following := self._next_filled(last + 1))):
            line = self._line(following)
            is_outdented = line[0].isspace() and _indent(line) <= _indent(self._line(first))
            if following > last + 1 and is_outdented and not listings.opens_code(line):
                break
            last = following
        self._add_code(first, last + 1, last)
        return last + 1

    def _heading(self, index: int) -> int | None:
        line = self._line(index)
        outline = _OUTLINE.match(line)
        column = outline.end() if outline else 0
        text = line[column:].rstrip("=# ") if outline else line.strip()
        if line.startswith("* "):  # a bullet, unless it opens a release as in GNU's NEWS
            heads_list = self._line(index + 1).startswith(("** ", "- "))
            is_apart = heads_list or self._is_break(index + 1)
            level = _RELEASE if is_apart and _is_outlined_release(text, heads_list) else None
        elif line.startswith("** "):
            is_sub_item = self._items and not (
                self._is_break(index - 1) or sections.is_section(text)
            )  # AsciiDoc's
            level = None if is_sub_item else self._level(index, text, marked=True)
        elif shapes.BULLET.match(line) and not _RULE.fullmatch(self._line(index + 1)):
            level = None
        else:
            level = self._level(index, text, marked=bool(outline))
        if level is None:
            return None
        trim = len(line) - column - len(text) if outline else 0
        self._blocks.append(Heading(level, self._words(index, index, column, trim)))
        self._items.clear()
        self._topics += level == _COMPONENT and self._line(index).isupper()
        self._in_notes |= level in (_RELEASE, _SECTION)
        self._in_section = level == _SECTION or (self._in_notes and line.startswith("** "))
        if level == _RELEASE and is_date_line(self._line(index + 1).strip()):
            self._blocks.append(Paragraph(self._words(index + 1, index + 1)))
            return index + 2
        return index + 1

    def _level(self, index: int, text: str, *, marked: bool) -> int | None:
        below = self._line(index + 1)
        opens = self._is_break(index - 1) or not self._width or not self._items
        marked |= bool(_RULE.fullmatch(below)) and self._is_break(index - 1) and len(text) < 120
        alone = self._is_break(index - 1) and (not below or bool(shapes.BULLET.match(below)))
        alone &= self._line(index - 2) != _POD_ITEM
        is_inside_item = self._items and _indent(self._line(index)) > self._items[0][0]
        if is_inside_item and not marked and not (self._is_break(index - 1) and _is_dated_release(text)):
            return None
        if parse_title(text) and (marked or (opens and self._is_unmarked_release(index, text))):
            # In a newsletter, a release is one topic among others.
            return _COMPONENT if self._topics > _MOST_TITLES and not self._in_notes else _RELEASE
        if (sections.is_section(text) and (marked or opens)) or self._line(index).startswith("** "):
            return _SECTION
        if marked or (alone and self._is_title(index, text)):
            return LABEL_LEVEL if text.endswith(":") else _COMPONENT
        heads_list = shapes.BULLET.match(below) or (self._credits_abound and shapes.ends_with_number(below))
        if heads_list and opens and not self._width and shapes.is_name(text) and not text[0].islower():
            return _COMPONENT
        return None

    def _is_unmarked_release(self, index: int, text: str) -> bool:
        title = parse_title(text)
        if not title or shapes.ends_with_credit(text):
            return False
        if not self._blocks:
            return title.is_bare or self._is_break(index + 1)
        is_apart = self._is_break(index - 1) or self._is_break(index + 1)
        is_plain = title.date or not title.name or (is_apart and " " not in title.name)
        heads_list = self._is_break(index - 1) and shapes.BULLET.match(
            self._line(self._next_filled(index + 1))
        )
        is_subtitled = title.date and heads_list and not title.name and not text.endswith(".")
        return bool((title.is_bare and is_plain) or is_subtitled)

    def _is_title(self, index: int, text: str) -> bool:
        if text.endswith((",", ";")) or not any(map(str.isalpha, text)):
            return False
        if text.endswith(":"):
            return shapes.is_name(text) and bool(
                shapes.BULLET.match(self._line(self._next_filled(index + 1)))
            )
        return shapes.is_name(text, 5 if self._in_notes and not text.isupper() else 10)

    def _bullet(self, index: int) -> int | None:
        if not (bullet := shapes.BULLET.match(self._line(index))):
            return None
        indent = _indent(self._line(index)) + bullet[0].count("**")
        last = index
        while self._carries_on(last + 1, indent):
            last += 1
        while self._items and self._items[-1][0] >= indent:
            self._items.pop()
        self._open_item(indent, self._words(index, last, bullet.end()))
        return last + 1

    def _open_item(self, indent: int, words: Words) -> None:
        if len(self._items) >= MAX_NESTING:
            raise NestingError(self._source.name)
        item = Item([Paragraph(words)])
        self._innermost().append(item)
        self._items.append((indent, item))

    def _carries_on(self, index: int, indent: int | None) -> bool:
        """Whether this line continues the one above, in an item of this indent or else in a paragraph."""
        line, above = self._line(index), self._line(index - 1)
        if self._is_break(index) or listings.FENCE.match(line) or line.startswith("|"):
            return False
        if bullet := shapes.BULLET.match(line):
            is_full = self._width and len(above) + 4 > 0.85 * self._width
            is_open = not shapes.ends_sentence(above) and not above.endswith(":")
            looks_wrapped = indent is None and is_open and is_full and not bullet["indent"]
            return bool(looks_wrapped) or (bullet["sign"] == "o" and wrapping.hangs(above))
        if indent is not None and _indent(line) > indent:
            return True
        if wrapping.hangs(above) and not shapes.ends_with_credit(above):
            return True
        if not self._width or (self._in_notes and self._ends_entry(above, line.strip())):
            return False
        return indent is None or not shapes.ends_sentence(above) or len(above) > 0.8 * self._width

    def _ends_entry(self, above: str, line: str) -> bool:
        if sections.is_section(line) and not line[0].islower():
            return True
        if (title := parse_title(line)) and title.is_bare and not wrapping.hangs(above):
            return bool(title.date) and not shapes.ends_sentence(line)
        return self._credits_abound and shapes.ends_with_credit(above)

    def _prose(self, index: int) -> int:
        last = index
        while self._carries_on(last + 1, None):
            last += 1
        run = self._texts[index - self._first : last + 1 - self._first]
        starts = [0]
        if self._width and (not self._has_blank_lines or sum(map(len, run)) > LONGEST_PARAGRAPH):
            starts = wrapping.paragraph_starts(run, self._width)
        for first, stop in zip(starts, [*starts[1:], len(run)], strict=True):
            self._add_paragraph(index + first, index + stop - 1)
        return last + 1

    def _add_paragraph(self, first: int, last: int) -> None:
        words, indent = self._words(first, last), _indent(self._line(first))
        if self._items and indent > self._items[0][0]:
            while self._items[-1][0] >= indent:
                self._items.pop()
        elif self._in_notes and self._is_entry(words.text, first, last):
            self._items.clear()
            self._open_item(indent, words)
            return
        elif not self._explains(words.text, last):
            self._items.clear()
        self._innermost().append(Paragraph(words))

    def _is_entry(self, text: str, first: int, last: int) -> bool:
        if shapes.ends_with_number(text) or shapes.is_credited(text):
            return shapes.is_one_sentence(text) or self._credits_abound
        if text.endswith(":") or text.startswith("-- "):  # an introduction, or a signature
            return False
        follows_heading = bool(self._blocks) and isinstance(self._blocks[-1], Heading)
        if self._in_section and follows_heading and not self._width and shapes.is_one_sentence(text):
            return True
        # Among entries that end in a number, a line with a full stop explains one, unless they have it too.
        if self._credits_abound and shapes.ends_sentence(text) and not self._line(first - 1).endswith("."):
            return False
        if self._in_section and _indent(self._line(first)):  # GNU's NEWS indents its entries
            return True
        is_in_run = not self._is_break(first - 1) or not self._is_break(last + 1)
        return self._line(first - 2) == _POD_ITEM or (
            not self._width and (is_in_run or not shapes.ends_sentence(text))
        )

    def _explains(self, text: str, last: int) -> bool:
        """Pasting loses the indent that tied a paragraph to the entry above it."""
        if not (self._in_notes and self._items and self._credits_abound) or self._width:
            return False
        below = self._line(self._next_filled(last + 1))
        return not (text.endswith(":") and shapes.BULLET.match(below)) and not sections.is_boilerplate(text)


def _indent(line: str) -> int:
    expanded = line.expandtabs(8)
    return len(expanded) - len(expanded.lstrip())


def _is_dated_release(text: str) -> bool:
    title = parse_title(text)
    return bool(title and title.is_bare and title.date and not title.name)


def _is_outlined_release(text: str, heads_list: bool) -> bool:
    title = parse_title(text)
    if not title or not (title.is_bare or (title.date and not text.endswith("."))):
        return False
    return bool(title.date) or (
        (heads_list or not text[0].isdigit()) and (not title.name or text.startswith("Changes in"))
    )


def _ranked(blocks: list[Block]) -> list[Block]:
    """Where a release opens with a name right above a section, components hold sections, not the reverse."""
    components_lead: bool | None = None
    for index, (block, below) in enumerate(pairwise(blocks)):
        if not isinstance(block, Heading):
            continue
        heads_section = block.level == _COMPONENT and isinstance(below, Heading) and below.level == _SECTION
        if block.level == _RELEASE:
            components_lead = None
        elif components_lead is None:
            components_lead = heads_section
        if components_lead and heads_section:
            blocks[index] = replace(block, level=_GROUP)
    return blocks
