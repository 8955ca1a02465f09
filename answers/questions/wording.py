"""A question as tokens, and the cue phrases among them."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<url>https?://[^\s<>()"']*[\w/])
    |`(?P<quoted>[^`]{1,200})`
    |(?<![\w./-])(?P<reference>[\w./-]{0,80}(?:\#\d{1,9}|@[0-9a-f]{7,64})\b|(?i:GH|PR)-\d{1,9}\b)
    |(?P<date>\b[12]\d{3}-\d\d(?:-\d\d)?\b)
    |(?P<version>\bv?\d{1,4}(?:\.(?:\d{1,4}|x)){1,3}(?:[-.]?(?:pre|rc|alpha|beta|dev|post|a|b)\.?\d{1,4})?\b|\bv\d{1,4}\b)
    |(?<![\w-])(?P<flag>--[A-Za-z][\w-]*)
    |(?P<path>\b\w+(?:(?:::|\.)[A-Za-z_]\w*)+)
    |(?P<word>\w+(?:['’][a-z]{1,2}\b)?)""",
    re.VERBOSE,
)


class Token(NamedTuple):
    text: str
    shape: str  # a group of _TOKEN
    start: int
    end: int

    @property
    def word(self) -> str:
        return self.text.lower().replace("’", "'")


class Cue(NamedTuple):
    name: str
    span: range  # of tokens


Pattern = tuple[tuple[frozenset[str], bool], ...]  # for each word: its choices, and whether it is optional


def tokenize(question: str) -> list[Token]:
    return [
        Token(match[match.lastgroup], match.lastgroup, *match.span())
        for match in _TOKEN.finditer(question)
        if match.lastgroup
    ]


def find_cues(table: str, tokens: Sequence[Token], *names: str) -> list[Cue]:
    """The phrases of one table of cues.toml, or of some of its rows, from left to right."""
    rows = [(name, pattern) for name, pattern in _table(table) if not names or name in names]
    words = [token.word if token.shape == "word" else "" for token in tokens]
    cues = []
    covered = 0
    for start, word in enumerate(words):
        ends = [
            (end, name)
            for name, pattern in rows
            if pattern[0][1] or word in pattern[0][0]
            for end in _ends(pattern, words, start)
        ]
        # A phrase may overlap the one before it, but not lie inside it.
        if ends and (longest := max(ends, key=lambda pair: pair[0]))[0] > max(covered, start):
            covered = longest[0]
            cues.append(Cue(longest[1], range(start, covered)))
    return cues


def positions(cues: Sequence[Cue]) -> set[int]:
    return {position for cue in cues for position in cue.span}


def _ends(pattern: Pattern, words: Sequence[str], start: int) -> Iterator[int]:
    if not pattern:
        yield start
        return
    choices, optional = pattern[0]
    if start < len(words) and (words[start] in choices or "*" in choices):
        yield from _ends(pattern[1:], words, start + 1)
    if optional:
        yield from _ends(pattern[1:], words, start)


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))


@cache
def _table(table: str) -> list[tuple[str, Pattern]]:
    return [
        (name, tuple((frozenset(word.rstrip("?").split("|")), word.endswith("?")) for word in phrase.split()))
        for name, phrases in _tables()[table].items()
        for phrase in phrases
    ]
