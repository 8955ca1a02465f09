"""Mentions, tokens, and the sentences that hold them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from changegraph.ontology.vocabulary import NodeType


class Sort(StrEnum):
    """The kinds of mention that rules speak of."""

    CHANGE = "change"  # a number or a hash, until something shows it to be an issue
    RELEASE = "release"
    API = "api"
    HARDWARE = "hardware"
    BACKEND = "backend"
    PLATFORM = "platform"


@dataclass(frozen=True, slots=True)
class Mention:
    """A name in a passage's text."""

    start: int
    end: int
    sort: Sort
    key: str
    type: NodeType | None = None  # of a change, where its spelling tells
    bound: str | None = None
    same_as: tuple[str, ...] = ()  # the hash given beside a number
    argument: str | None = None  # the key of `depth` in `mill.grind(depth=2)`
    foreign: bool = False  # another project's


class Token(NamedTuple):
    """A word, a punctuation mark, or a whole list of mentions such as "#1, #2 and #3"."""

    start: int
    end: int
    word: str = ""  # in lower case; empty for mentions
    mentions: tuple[Mention, ...] = ()
    sorts: frozenset[Sort] = frozenset()
    bracketed: bool = False  # changes that stand alone in brackets, which the token includes


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    tokens: tuple[Token, ...]
    words: tuple[str, ...]  # the tokens' words
