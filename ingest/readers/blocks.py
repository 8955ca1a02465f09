"""What every format is parsed into before its headings and lists are interpreted."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from changegraph.ingest.readers.words import Words

LABEL_LEVEL = 100  # a line such as "Bug fixes:" ranks below every real heading


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    words: Words
    is_topic: bool = False  # it opens no release, whatever it says


@dataclass(frozen=True, slots=True)
class Paragraph:
    words: Words


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    end: int


@dataclass(frozen=True, slots=True)
class Item:
    blocks: list["Block"] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Row:
    cells: tuple[Words, ...]
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[Row, ...]  # the header first


Block = Heading | Paragraph | Code | Item | Table


@dataclass(frozen=True, slots=True)
class Page:
    """A parsed source. Offsets count in `text`: the source, or for HTML its visible words, line for line."""

    text: str
    blocks: Sequence[Block]
    warnings: tuple[str, ...] = ()


class Lines:
    """Converts between offsets and line indices, both counted from 0."""

    def __init__(self, text: str) -> None:
        self.texts = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.texts)]

    def start(self, index: int) -> int:
        return self._starts[index]

    def end(self, index: int) -> int:
        return self._starts[index + 1] - 1

    def number(self, offset: int) -> int:
        """The line that holds an offset, counted from 1 as people do."""
        return min(bisect_right(self._starts, offset), len(self.texts))


def all_words(blocks: Sequence[Block]) -> Iterator[Words]:
    for block in blocks:
        match block:
            case Heading(words=words) | Paragraph(words=words):
                yield words
            case Item():
                yield from all_words(block.blocks)
            case Table():
                yield from (cell for row in block.rows for cell in row.cells)
