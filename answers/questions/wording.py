"""A question as tokens, with every phrase of cues.toml in it matched once."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from changegraph.language import records
from changegraph.language.cues import Cue, CueTable, outermost
from changegraph.language.lexicon import read_table

_CUES = Path(__file__).with_name("cues.toml")

# Keywords need each name as it was typed, so these tokens differ from a passage's.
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
    word: str  # in lower case
    shape: str  # a group of _TOKEN
    start: int
    end: int


class Wording(NamedTuple):
    """`cues["set"]` has a table's matches from left to right, and `cues["set.idle"]` those of a row."""

    text: str
    tokens: Sequence[Token]
    cues: Mapping[str, Sequence[Cue]]
    filler: frozenset[int]  # the tokens that say nothing of the subject


def tokens_of(question: str) -> list[Token]:
    return [
        Token(text := match[shape], text.lower().replace("’", "'"), shape, *match.span())
        for match in _TOKEN.finditer(question)
        if (shape := match.lastgroup)
    ]


def read_wording(question: str, phrases: Path = _CUES) -> Wording:
    tokens = tokens_of(question)
    words = [
        records.Token(each.start, each.end, each.word if each.shape == "word" else "") for each in tokens
    ]
    table, groups = _table(phrases)
    found: dict[str, list[Cue]] = {group: [] for group in groups}
    for cue in table.find(words):
        group, _, row = cue.name.partition(".")
        for key in (group, cue.name):
            found[key].append(cue._replace(name=row))
    cues = {key: outermost(matches) for key, matches in found.items()}
    return Wording(question, tokens, cues, frozenset(cue.span.start for cue in cues["filler"]))


@cache
def _table(phrases: Path) -> tuple[CueTable, list[str]]:
    tables = read_table(phrases)
    rows = {f"{table}.{row}": phrases for table in tables for row, phrases in tables[table].items()}
    return CueTable(rows), [*tables, *rows]
