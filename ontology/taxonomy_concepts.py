"""The records of the hardware, backend and platform taxonomies."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from changegraph.ontology.vocabulary import NodeType

_SEPARATORS = re.compile(r"(?<=.)[\s._-]+")  # the dot of ".NET" belongs to it


@dataclass(frozen=True, slots=True)
class Concept:
    key: str
    type: NodeType
    label: str
    aliases: tuple[str, ...] = ()  # keys
    broader: tuple[str, ...] = ()  # keys, one level up
    backends: tuple[str, ...] = ()  # those that it implies, its ancestors' too; several are alternatives
    ambiguous: bool = False  # in a `TermMatch`: the words as they stand there may mean something else
    series: str | None = None  # only ranks of one series compare
    rank: float | None = None  # higher is newer
    supports: tuple[str, ...] = ()  # instruction sets and the like that it has without being a kind of them


class TermMatch(NamedTuple):
    start: int
    end: int
    concept: Concept


class Certainty(Enum):
    """When a spelling names its concept without help from the context."""

    ALWAYS = auto()
    AS_CASED = auto()  # "Windows", but not "windows"
    NEVER = auto()


class Spelling(NamedTuple):
    text: str
    key: str
    certainty: Certainty


def parts(name: str) -> list[str]:
    return _SEPARATORS.split(name.lower())


def fold(name: str) -> str:
    """What all the ways to write one spelling share.

    >>> fold("AVX-512") == fold("avx_512") == fold("AVX512")
    True
    """
    return "".join(parts(name))
