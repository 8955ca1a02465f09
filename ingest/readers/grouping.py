"""Which of a section's blocks belong together."""

from collections.abc import Iterator, Sequence

from changegraph.ingest.readers import sections, shapes
from changegraph.ingest.readers.blocks import Block, Code, Item, Paragraph
from changegraph.ingest.readers.entries import are_fragments, lead_of
from changegraph.ingest.readers.listings import is_code_label
from changegraph.ingest.readers.outline import Section


def is_one_change(section: Section) -> bool:
    """A large change can have a heading of its own, with its number there or in a closing line."""
    if not section.release or not section.below or sections.is_section(section.below[-1].words.text):
        return False
    leads = (lead_of(block) for block in section.blocks if isinstance(block, Item))
    if any(lead and shapes.is_credited(lead.text) for lead in leads):
        return False
    texts = [block.words.text for block in section.blocks if isinstance(block, Paragraph)]
    return shapes.ends_with_credit(section.below[-1].words.text) or sum(map(shapes.is_byline, texts)) == 1


def groups(blocks: Sequence[Block], *, has_kind: bool) -> Iterator[list[Block]]:
    """Join to each block the code and explanation that follow it, and to a sentence the list that ends it."""
    group: list[Block] = []
    takes_list = is_headline = False
    for index, block in enumerate(blocks):
        is_sample = isinstance(block, Code) or (
            isinstance(block, Paragraph)
            and is_code_label(block.words.text)
            and any(isinstance(below, Code) for below in blocks[index + 1 : index + 2])
        )
        explains = (
            has_kind and is_headline and isinstance(block, Paragraph) and _is_explanation(block.words.text)
        )
        if group and (is_sample or explains or (takes_list and isinstance(block, Item))):
            group.append(block)
        elif not isinstance(block, Code):
            if group:
                yield group
            is_headline = _is_headline(block) and not (index and isinstance(blocks[index - 1], Item))
            group = [block]
            takes_list = _is_finished_by_list(blocks, index)
    if group:
        yield group


def _is_headline(block: Block) -> bool:
    """A lone bullet or line with a number, whose explanation may follow without an indent."""
    words = (
        lead_of(block) if isinstance(block, Item) else block.words if isinstance(block, Paragraph) else None
    )
    return words is not None and shapes.ends_with_credit(words.text) and shapes.is_one_sentence(words.text)


def _is_explanation(text: str) -> bool:
    return shapes.ends_sentence(text) and not shapes.is_credited(text) and not sections.is_boilerplate(text)


def _is_finished_by_list(blocks: Sequence[Block], index: int) -> bool:
    block = blocks[index]
    if not isinstance(block, Paragraph) or not block.words.text.endswith(":"):
        return False
    items: list[Item] = []
    while (index := index + 1) < len(blocks) and isinstance(item := blocks[index], Item):
        items.append(item)
    return are_fragments(items)
