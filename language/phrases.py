"""The vocabulary in English, so that answers, warnings and renderers say one thing one way."""

import re
from collections.abc import Sequence

from changegraph.ontology.records import Edge
from changegraph.ontology.vocabulary import NodeType, Relation, Status

NO_ANSWER = "The sources hold no answer to this."

_LINK_TARGET = re.compile(r"(?<=\])\(https?://[^\s()]+\)| <https?://[^\s<>]+>(?=`_)")
_VERBS = {
    Relation.FIXES_REGRESSION_OF: "fixes a regression of",
    Relation.PART_OF: "is part of",
    Relation.REQUIRES_HARDWARE: "requires",
    Relation.REQUIRES_PLATFORM: "requires",
    Relation.AFFECTS_HARDWARE: "affects",
    Relation.UNSUPPORTED_ON: "is unsupported on",
    Relation.MEASURED_ON: "was measured on",
    Relation.TARGETS_BACKEND: "targets",
}


def verb(relation: Relation) -> str:
    """
    >>> verb(Relation.FOLLOWS_UP), verb(Relation.MEASURED_ON)
    ('follows up', 'was measured on')
    """
    return _VERBS.get(relation, relation.replace("-", " "))


def bound(edge: Edge) -> str:
    """What follows the name of the edge's object, with its space."""
    return " or newer" if edge.bound == ">=" else f" {edge.bound}" if edge.bound else ""


def fate(status: Status | None, node_type: NodeType | None) -> str:
    """Nothing, for what was merged."""
    if status is Status.CLOSED:
        return "closed issue" if node_type is NodeType.ISSUE else "never merged"
    return "still open" if status is Status.OPEN else ""


def counted(number: int, noun: str = "change") -> str:
    """
    >>> counted(1, "fix"), counted(2, "match"), counted(1200)
    ('1 fix', '2 matches', '1,200 changes')
    """
    ending = "es" if noun.endswith(("x", "ch")) else "s"
    return f"{number:,} {noun}{'' if number == 1 else ending}"


def some(values: Sequence[str], most: int) -> str:
    """
    >>> some(["rye", "oats", "spelt"], 2)
    'rye, oats and 1 more'
    """
    more = f" and {len(values) - most} more" if len(values) > most else ""
    return ", ".join(values[:most]) + more


def part_shown(shown: int, total: int) -> str:
    return f"Showing {shown} of {total}."


def without_links(quote: str) -> str:
    """A link's words stay; its address would drown them.

    >>> without_links("Sift twice ([#7](https://example.org/7))")
    'Sift twice ([#7])'
    """
    return _LINK_TARGET.sub("", quote)


def squeezed(text: str) -> str:
    """Its letters and digits, to compare wordings whatever their markup.

    >>> squeezed("Keep `page_size` at 8.")
    'Keeppagesizeat8'
    """
    return "".join(filter(str.isalnum, text))
