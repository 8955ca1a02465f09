"""List items become entries: which sub-items explain their parent, and which are changes of their own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from changegraph.ingest.readers import sections, shapes
from changegraph.ingest.readers.blocks import Block, Code, Heading, Item, Paragraph, Table
from changegraph.ingest.readers.listings import is_code_label
from changegraph.ingest.readers.words import Words
from changegraph.ontology.records import CodeSample

_IDENTIFIER = re.compile(r"[A-Za-z]\w*(?:(?:\.|::)\w+)+(?:\(\))?")
_VERSION = re.compile(r"\d\.\d")


@dataclass(frozen=True, slots=True)
class Body:
    """The text and code of one passage."""

    parts: tuple[Words, ...]
    code: tuple[CodeSample, ...]
    end: int


@dataclass(frozen=True, slots=True)
class Entry:
    body: Body
    parents: tuple[str, ...]  # the items above it, outermost first


def body_of(blocks: Sequence[Block]) -> Body:
    """Flatten blocks into text and code. A sample takes the label that stands above it."""
    parts: list[Words] = []
    code: list[CodeSample] = []
    end = 0
    for leaf in _leaves(blocks):
        if isinstance(leaf, Code):
            has_label = len(parts) > 1 and parts[-1].end == end and is_code_label(parts[-1].text)
            code.append(CodeSample(parts.pop().text.rstrip(":") if has_label else "", leaf.text))
        elif leaf.text:
            parts.append(leaf)
        end = max(end, leaf.end)
    return Body(tuple(parts), tuple(code), end)


def _leaves(blocks: Sequence[Block]) -> Iterator[Words | Code]:
    for block in blocks:
        match block:
            case Item():
                yield from _leaves(block.blocks)
            case Table():
                yield from (cell for row in block.rows for cell in row.cells)
            case Code():
                yield block
            case _:
                yield block.words


def lead_of(item: Item) -> Words | None:
    first = item.blocks[0] if item.blocks else None
    return first.words if isinstance(first, Paragraph | Heading) else None


def entries_of(item: Item, parents: tuple[str, ...] = ()) -> Iterator[Entry]:
    lead = lead_of(item)
    title = lead.text if lead else ""
    children = [block for block in item.blocks if isinstance(block, Item)]
    only_introduces = _only_introduces(title, children)
    own: list[Block] = []
    separate: list[Item] = []
    for block in item.blocks:
        if isinstance(block, Item) and (only_introduces or separate or _has_number(block)):
            separate.append(Item(list(block.blocks)))
        else:
            (separate[-1].blocks if separate else own).append(block)
    body = body_of(own)
    if len(body.parts) > only_introduces:
        yield Entry(body, parents)
    for child in separate:
        yield from entries_of(child, (*parents, title.rstrip(": ")) if title else parents)


def are_fragments(items: Sequence[Item]) -> bool:
    """Whether a list only finishes the sentence above it, with names or numbers."""
    leads = [lead for item in items if (lead := lead_of(item))]
    if any(map(_has_number, items)):
        return False
    return sum(map(_is_fragment, leads)) > len(leads) / 2


def _is_fragment(words: Words) -> bool:
    if len(words.text.split()) <= 2 or shapes.is_only_references(words.text):
        return True
    if words.marks and words.marks[0].code and not words.marks[0].start:
        rest = words.text[words.marks[0].end :].lstrip()
    elif name := _IDENTIFIER.match(words.text):
        rest = words.text[name.end() :].lstrip()
    else:
        return False
    return not rest[:1].isalpha() or rest.startswith(("and ", "to ", "in ", "from "))


def _has_number(item: Item) -> bool:
    lead = lead_of(item)
    if lead and shapes.is_credited(lead.text) and not shapes.is_only_references(lead.text):
        return True
    return any(isinstance(block, Item) and _has_number(block) for block in item.blocks)


def _only_introduces(title: str, children: Sequence[Item]) -> bool:
    if not children or shapes.REFERENCE.search(title):
        return False
    if not title or sections.is_section(title):
        return True
    is_name = shapes.is_name(title, 5) and not _VERSION.search(title)  # with one, it updates a dependency
    is_label = is_name or (title.endswith(":") and shapes.is_one_sentence(title))
    if any(map(_has_number, children)):
        return is_label
    shares_numbers = any(
        (lead := lead_of(child)) and shapes.is_only_references(lead.text) for child in children
    )
    is_component = shapes.is_name(title, 2) and not sections.kinds_of(title)
    return is_label and not shares_numbers and (is_component or not are_fragments(children))
