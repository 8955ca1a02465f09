"""Hard-wrapped text: which line breaks are only wraps, and where paragraphs end when no blank line says."""

import re
from collections.abc import Sequence
from itertools import pairwise

from changegraph.ingest.readers.shapes import BULLET, REFERENCE, ends_sentence, ends_with_number

_WIDEST_WRAP = 130
_NARROWEST_WRAP = 30
_SHARE_OF_WRAPS = 0.2
_LINK_LIKE = re.compile(r"(?:#\d+|\b[0-9a-f]{7,40}|/\S*|\.[a-z]{1,4})\.$")
_CODE_LIKE = re.compile(r"_|::|\(\)|[a-z][A-Z]")
_LOST_MARKUP = 13  # what a code span took up on the line when the text was wrapped
_CARRIES_ON = re.compile(
    r"(?:This|That|These|Those|It|Its|They|Their|So|Both|However|Instead|Previously|As a result|"
    r"The (?:same|change|fix|PR|patch|commit|former|latter|old|new|result|cause))\b"
)
_HANGING = re.compile(r"(?:,|\b(?:the|an?|of|to|and|or|for|with|that|is|are|from|when|by))$")
_PLAIN_WORD = re.compile(r"\s*[a-z]+\b(?![-_:/])")
_SENTENCE_REACH = 3  # lines


def wrap_width(lines: Sequence[str]) -> int | None:
    """The column at which the text was wrapped, or None if each line is a paragraph."""
    lengths = sorted(len(line) for line in lines if line.strip() and "|" not in line)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    if not _NARROWEST_WRAP <= width <= _WIDEST_WRAP:
        return None
    pairs = [
        (line, following.split()[0])
        for line, following in pairwise(lines)
        if line.strip() and following.strip() and not BULLET.match(following) and "|" not in line + following
    ]
    wraps = sum(
        len(line) + len(word) >= 0.85 * width and not word[0].isupper() and not ends_with_number(line)
        for line, word in pairs
    )
    return width if wraps and wraps >= _SHARE_OF_WRAPS * len(pairs) else None


def hangs(line: str) -> bool:
    """Whether a line stops where no sentence can."""
    return bool(_HANGING.search(line.rstrip()[-8:]))


def paragraph_starts(lines: Sequence[str], width: int) -> list[int]:
    """Where paragraphs begin in wrapped lines that no blank line parts.

    A paragraph ends where a sentence ends with room to spare on its line. Text pasted from a page has
    lost its links, though, so a line that ends in one is short for no reason; there, and on a full line,
    only a turn to another change starts a paragraph.
    """
    starts = [0]
    named: set[str] = set()
    for index, (line, following) in enumerate(pairwise(lines), start=1):
        named.update(REFERENCE.findall(line))
        if not ends_sentence(line) or _PLAIN_WORD.match(following):
            continue
        if max(len(line), len(following)) > 1.5 * width:
            is_start = True
        elif index - starts[-1] == 1 and not named:  # a heading that runs into its paragraph
            is_start = False
        else:
            is_start = _turns(line, lines[index : index + _SENTENCE_REACH], width, named)
        if is_start:
            starts.append(index)
            named = set()
    return starts


def _turns(line: str, following: Sequence[str], width: int, named: set[str]) -> bool:
    sentence = " ".join(" ".join(following).split()).partition(". ")[0]
    reference = REFERENCE.search(sentence)
    is_new = reference is not None and reference[0] not in named
    if reference and reference.start() <= len("In ") and is_new:
        return True
    if _CARRIES_ON.match(sentence):
        return False
    if is_new or _LINK_LIKE.search(line[-200:]):
        return is_new
    taken = [*line.split(), sentence.partition(" ")[0]]
    return sum(len(word) + 1 + _LOST_MARKUP * bool(_CODE_LIKE.search(word)) for word in taken) < width
