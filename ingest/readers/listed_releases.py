"""Changelogs whose releases are list items: each holds its changes, or marks a place among them."""

import re
from collections.abc import Sequence

from changegraph.ingest.readers.blocks import Block, Heading, Item
from changegraph.ingest.readers.entries import lead_of
from changegraph.ingest.readers.releases import parse_title
from changegraph.ingest.readers.words import Words

_MARKER = re.compile(r"(?:version|released?)\b", re.IGNORECASE)
_FEWEST = 2
_LEVEL = 1


def unlisted(blocks: Sequence[Block]) -> Sequence[Block]:
    """Such items become headings, unless headings already tell the releases."""
    titles = (parse_title(block.words.text) for block in blocks if isinstance(block, Heading))
    if any(title and title.version for title in titles):
        return blocks
    listed = {id(block): lead for block in blocks if isinstance(block, Item) and (lead := _release_in(block))}
    if len(listed) < _FEWEST:
        return blocks
    found: list[Block] = []
    for block in blocks:
        if isinstance(block, Item) and (lead := listed.get(id(block))):
            found += [Heading(_LEVEL, lead), *block.blocks[1:]]
        else:
            found.append(block)
    return found


def _release_in(item: Item) -> Words | None:
    if not (lead := lead_of(item)):
        return None
    title = parse_title(lead.text.removesuffix("."))
    if not title or not title.is_bare:
        return None
    is_told = len(item.blocks) > 1 or _MARKER.match(lead.text)
    return lead if title.date or (is_told and not title.name) else None
