"""Tables of named phrases, for readers that only ask which of them a text says, and where."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from changegraph.language.lexicon import english
from changegraph.language.patterns import CueIndex, parse
from changegraph.language.records import Sentence, Token


class Cue(NamedTuple):
    name: str
    span: range  # of tokens
    skipped: frozenset[int] = frozenset()  # the tokens in its gaps


class CueTable:
    """Each row is a name and its phrases, in the notation of `patterns`, without slots.

    >>> words = "it is no longer ground".split()
    >>> table = CueTable({"ended": ["no longer"], "passive": ["is *2 ground|sifted"]})
    >>> [(cue.name, cue.span) for cue in table.find([Token(0, 0, word) for word in words])]
    [('passive', range(1, 5)), ('ended', range(2, 4))]
    """

    def __init__(self, rows: Mapping[str, Sequence[str]]) -> None:
        self._ranks = {name: rank for rank, name in enumerate(rows)}
        self._index = CueIndex((name, parse(cue, english(), {})) for name in rows for cue in rows[name])

    def find(self, tokens: Sequence[Token]) -> list[Cue]:
        """Every match, from left to right; at one place the longest first, then in the order of the rows."""
        sentence = Sentence(0, 0, tuple(tokens), tuple(token.word for token in tokens))
        cues = (
            Cue(name, span := range(match.start, match.end), frozenset(span) - match.literals)
            for name, match in self._index.find(sentence)
        )
        return sorted(cues, key=lambda cue: (cue.span.start, -cue.span.stop, self._ranks[cue.name]))


def outermost(cues: Sequence[Cue]) -> list[Cue]:
    """Of the cues that `find` returned, those that lie inside no other. They may still overlap."""
    kept: list[Cue] = []
    for cue in cues:
        if not kept or cue.span.stop > kept[-1].span.stop:
            kept.append(cue)
    return kept


def positions(cues: Sequence[Cue]) -> set[int]:
    return {position for cue in cues for position in cue.span}
