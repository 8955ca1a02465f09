"""Walks rdflib's parse tree of a query."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rdflib.plugins.sparql.parserutils import CompValue


def nested(tree: object, ends: Collection[str] = ()) -> Iterator[object]:
    """Every part and term. A part whose name is among `ends` is given, but not what it holds."""
    from pyparsing import ParseResults
    from rdflib.plugins.sparql.parserutils import CompValue

    pending = [tree]
    while pending:
        item = pending.pop()
        if isinstance(item, list | ParseResults):
            pending.extend(item)
            continue
        yield item
        if isinstance(item, CompValue) and item.name not in ends:
            pending.extend(item.values())


def parts_of(tree: object, ends: Collection[str] = ()) -> "list[CompValue]":
    from rdflib.plugins.sparql.parserutils import CompValue

    return [item for item in nested(tree, ends) if isinstance(item, CompValue)]
