"""Plain words that remember where they stand in the source."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from changegraph.ontology.sources import Mark

Anchors = tuple[tuple[int, int], ...]

# One character for one, so that offsets hold.
_PLAIN_CHARACTERS = str.maketrans(
    dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000\f\v\x1c\x1d\x1e\x85\u2028\u2029", " ")
    | dict.fromkeys("‘’‚‛", "'")
    | dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("\u2010\u2011", "-")
)
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_TOKEN = re.compile(r"[^\W_]+|.", re.DOTALL)
_LETTER = re.compile(r"[^\W_]")
_SPACE = re.compile(r"\s")
_UNSEEN_MARKUP = re.compile(
    r"""\]\((?:[^()\n]|\([^()\n]{0,200}\)){0,1000}\)   # a link's destination
      | \]\[[^\[\]\n]{0,200}\]                         # a link's label
      | \s?<[^<>]{1,1000}>(?=`)                        # the target of a role or link
      | </?[a-zA-Z][^<>\n]{0,1000}>
      | (?:\{[\w:+-]{1,40}\}|:[\w:+-]{1,40}:)(?=`)     # a role's name
      | &\#?\w{1,30};""",
    re.VERBOSE,
)
_MARKUP_REACH = 2000
_WORD_REACH = 60


def plain_characters(text: str) -> str:
    """Straighten quotes and turn unusual spaces into ordinary ones, keeping every offset."""
    return text.translate(_PLAIN_CHARACTERS)


@dataclass(frozen=True, slots=True)
class Words:
    """Text without markup, and the stretch `start:end` of the source that it came from."""

    text: str
    start: int
    end: int
    anchors: Anchors  # (offset in text, offset in the source); the first is for offset 0
    marks: tuple[Mark, ...] = ()

    @classmethod
    def supplied(cls, text: str, start: int, end: int) -> "Words":
        """A heading in a reader's own words, for what a format says in fields."""
        return cls(text, start, end, ((0, start),))

    def source_offset(self, offset: int) -> int:
        in_text, in_source = self.anchors[bisect_right(self.anchors, offset, key=lambda pair: pair[0]) - 1]
        return min(in_source + offset - in_text, self.end)

    def moved(self, distance: int) -> "Words":
        anchors = tuple((at, to + distance) for at, to in self.anchors)
        return Words(self.text, self.start + distance, self.end + distance, anchors, self.marks)

    def split(self, offsets: Sequence[int]) -> list["Words"]:
        """Cut the text before each of the ascending offsets."""
        bounds = [0, *offsets, len(self.text)]
        return [self._part(first, last) for first, last in pairwise(bounds)]

    def _part(self, first: int, last: int) -> "Words":
        text = self.text[first:last].rstrip()
        last = first + len(text)
        low, high = (bisect_right(self.anchors, at, key=lambda pair: pair[0]) for at in (first, last - 1))
        anchors = ((0, self.source_offset(first)), *((at - first, to) for at, to in self.anchors[low:high]))
        low, high = (bisect_right(self.marks, at - 1, key=lambda mark: mark.start) for at in (first, last))
        marks = tuple(_moved(mark, -first) for mark in self.marks[low:high] if mark.end <= last)
        start = self.source_offset(first - 1) + 1 if first else self.start
        end = self.source_offset(last) if last < len(self.text) else self.end
        return Words(text, start, end, anchors, marks)


def join(parts: Sequence[Words], source: str) -> Words:
    """Put paragraphs or cells together, one a line.

    Where a bullet, a cell border or code stands between two, they get two line ends: one for each side
    of the gap, so that neither's quote takes the gap in.
    """
    texts: list[str] = []
    anchors: list[tuple[int, int]] = []
    marks: list[Mark] = []
    length = 0
    for previous, part in zip([None, *parts], parts, strict=False):
        if previous:
            has_gap = bool(source[previous.end : part.start].strip())
            for edge in (previous.end, part.start - 1) if has_gap else (previous.end,):
                anchors.append((length, edge))
                texts.append("\n")
                length += 1
        anchors += [(at + length, to) for at, to in part.anchors]
        marks += [_moved(mark, length) for mark in part.marks]
        texts.append(part.text)
        length += len(part.text)
    start, end = min(part.start for part in parts), max(part.end for part in parts)
    return Words("".join(texts), start, end, tuple(anchors), tuple(marks))


class Draft:
    """Collects the visible pieces of a paragraph, folding whitespace as it goes."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._marks: list[Mark] = []
        self._space_due = False
        self.length = 0

    def add(self, text: str, *, code: bool = False, target: str | None = None) -> None:
        text = _INVISIBLE.sub("", plain_characters(text))
        folded = " ".join(text.split())
        if folded:
            if self.length and (self._space_due or text[0].isspace()):
                self._pieces.append(" ")
                self.length += 1
            if code or target:
                self._marks.append(Mark(self.length, self.length + len(folded), code, target))
            self._pieces.append(folded)
            self.length += len(folded)
        if text:
            self._space_due = text[-1].isspace()

    def words(self, source: str, start: int, end: int) -> Words:
        """Finish the text, given the stretch of the source that it was made from."""
        stretch = source[start:end]
        raw = stretch.strip()
        start += len(stretch) - len(stretch.lstrip())
        text = "".join(self._pieces)
        anchors = tuple((at, start + to) for at, to in _align(self._pieces, plain_characters(raw)))
        return Words(text, start, start + len(raw), anchors, tuple(self._marks))


def _moved(mark: Mark, distance: int) -> Mark:
    return replace(mark, start=mark.start + distance, end=mark.end + distance)


def _align(pieces: Sequence[str], raw: str) -> list[tuple[int, int]]:
    """Find each token of the text in the raw stretch, in order, and note where the two drift apart."""
    if not pieces or raw.replace("\n", " ") == "".join(pieces):
        return [(0, 0)]
    masked = _UNSEEN_MARKUP.sub(lambda markup: "\0" * len(markup[0]), raw)
    anchors: list[tuple[int, int]] = []
    offset, cursor, drift = 0, 0, None
    # Piece by piece, since markup can stand inside a word: `Sack`s.
    for token in (token for piece in pieces for token in _TOKEN.findall(piece)):
        found = _find(token, raw, masked, cursor)
        position = found if found >= 0 else cursor
        if position - offset != drift:
            drift = position - offset
            anchors.append((offset, position))
        if found >= 0:
            cursor = found + len(token)
        offset += len(token)
    return anchors


def _find(token: str, raw: str, masked: str, cursor: int) -> int:
    """Only a word may be looked for beyond other words, since a reader can add signs of its own."""
    if raw.startswith(token, cursor):
        return cursor
    letter = _LETTER.search(masked, cursor, cursor + _MARKUP_REACH)
    limit = letter.start() if letter else cursor + _MARKUP_REACH
    if token == " ":
        space = _SPACE.search(masked, cursor, limit) or _SPACE.search(raw, cursor, limit)
        return space.start() if space else -1
    if token[0].isalnum():
        limit += len(token) + _WORD_REACH
    found = masked.find(token, cursor, limit)
    return found if found >= 0 else raw.find(token, cursor, limit)
