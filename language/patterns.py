"""Cue patterns: rows of words with slots for mentions, matched over a sentence's tokens.

A pattern is matched outwards from its anchor, its first telling word, and every gap is bounded,
so the work is linear in the length of the sentence. docs/extraction.md describes the notation.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

from changegraph.language.lexicon import Lexicon, Phrase, RuleError
from changegraph.language.records import Sentence, Sort

Row = TypeVar("Row")

_GAP = re.compile(r"(?P<style>[~*])(?P<length>\d{1,2})")
_SLOT = re.compile(r"\{(?P<name>\w+)\}")
_SORT = re.compile(r"<(?P<name>\w+)>")
_MOST_MODIFIERS = 5


@dataclass(frozen=True, slots=True)
class Choice:
    """One of some phrases, a mention of some sorts, or an edge of the sentence."""

    phrases: frozenset[Phrase]
    by_first: Mapping[str, Sequence[int]]  # the lengths of the phrases that start with a word, longest first
    by_last: Mapping[str, Sequence[int]]
    triggers: frozenset[str]  # its first words and its sorts
    sorts: frozenset[Sort] = frozenset()
    slot: str | None = None
    edge: bool = False
    optional: bool = False


@dataclass(frozen=True, slots=True)
class Gap:
    longest: int
    stop_words: frozenset[str] = frozenset()
    stop_sorts: frozenset[Sort] = frozenset()
    may_be_empty: bool = True


@dataclass(frozen=True, slots=True)
class Match:
    """Where a pattern lies, in token positions."""

    anchor: int
    start: int
    end: int
    literals: frozenset[int]
    slots: Mapping[str, int]


_Step = tuple[Choice, int, int]


@dataclass(frozen=True, slots=True)
class Pattern:
    anchor: Choice
    before: tuple[Choice | Gap, ...]  # nearest to the anchor first
    after: tuple[Choice | Gap, ...]  # the anchor first
    slots: frozenset[str]
    needs: tuple[frozenset[str], ...]  # a sentence must hold one trigger of each

    def match(self, sentence: Sentence, at: int) -> Match | None:
        """Match with the anchor at token `at`, taking the shortest gaps."""
        if (right := _walk(self.after, sentence, at, 1)) is None:
            return None
        if (left := _walk(self.before, sentence, at, -1)) is None:
            return None
        steps = left + right
        return Match(
            at,
            min(start for _, start, _ in steps),
            max(end for _, _, end in steps),
            frozenset(i for choice, start, end in steps if not choice.slot for i in range(start, end)),
            {choice.slot: start for choice, start, _ in steps if choice.slot},
        )


def _walk(elements: Sequence[Choice | Gap], sentence: Sentence, at: int, step: int) -> list[_Step] | None:
    if not elements:
        return []
    element, rest = elements[0], elements[1:]
    for reached in _reach(element, sentence, at, step):
        if (steps := _walk(rest, sentence, reached, step)) is not None:
            if isinstance(element, Choice) and reached != at:
                steps.append((element, min(at, reached), max(at, reached)))
            return steps
    return None


def _reach(element: Choice | Gap, sentence: Sentence, at: int, step: int) -> Iterator[int]:
    """The positions between tokens that the element can reach from `at`, the preferred first."""
    words, index = sentence.words, at if step > 0 else at - 1
    if isinstance(element, Gap):
        if element.may_be_empty:
            yield at
        for skipped in range(index, index + step * element.longest, step):
            if not 0 <= skipped < len(words) or words[skipped] in element.stop_words:
                return
            if element.stop_sorts & sentence.tokens[skipped].sorts:
                return
            yield skipped + (step > 0)
        return
    inside = 0 <= index < len(words)
    if inside and element.sorts & sentence.tokens[index].sorts:
        yield at + step
    elif inside:
        for length in (element.by_first if step > 0 else element.by_last).get(words[index], ()):
            reached = at + step * length
            phrase = words[at:reached] if step > 0 else words[reached:at]
            if 0 <= reached <= len(words) and phrase in element.phrases:
                yield reached
    if element.optional or (element.edge and not inside):
        yield at


def parse(text: str, lexicon: Lexicon, slots: Mapping[str, frozenset[Sort]]) -> Pattern:
    """Compile a cue. `slots` gives the sorts of mention that each slot accepts."""
    elements = [_element(written, lexicon, slots) for written in text.split()]
    named = [element.slot for element in elements if isinstance(element, Choice) and element.slot]
    if len(named) != len(set(named)):
        raise RuleError(f"a slot stands twice in '{text}'; keep one")
    candidates = [
        (bool(element.sorts), element.by_first.keys() <= lexicon.words("slight"), index, element)
        for index, element in enumerate(elements)
        if isinstance(element, Choice) and not (element.optional or element.edge)
    ]
    if not candidates:
        raise RuleError(f"nothing is required in '{text}'; give it a word or a slot")
    _, _, index, anchor = min(candidates, key=lambda candidate: candidate[:3])
    needs = sorted((choice.triggers for *_, choice in candidates if choice is not anchor), key=len)
    before, after = tuple(reversed(elements[:index])), tuple(elements[index:])
    return Pattern(anchor, before, after, frozenset(named), tuple(needs))


def _element(written: str, lexicon: Lexicon, slots: Mapping[str, frozenset[Sort]]) -> Choice | Gap:
    # A slot takes the nearest mention, so gaps stop at any other that it could take.
    wanted = frozenset[Sort]().union(*slots.values())
    if written == "*":
        return Gap(1, may_be_empty=False)
    if written == "_":
        return Gap(_MOST_MODIFIERS, lexicon.words("phrase-end"), wanted)
    if gap := _GAP.fullmatch(written):
        if gap["style"] == "*":
            return Gap(int(gap["length"]), stop_sorts=wanted & {Sort.CHANGE})
        return Gap(int(gap["length"]), lexicon.words("clause-end"), wanted)
    if slot := _SLOT.fullmatch(written):
        if slot["name"] not in slots:
            raise RuleError(f"this row has no slot {written}; use one of: {', '.join(slots) or 'none'}")
        sorts = slots[slot["name"]]
        return Choice(frozenset(), {}, {}, frozenset(map(_trigger, sorts)), sorts, slot["name"])
    return _choice(written, lexicon)


@cache
def _choice(written: str, lexicon: Lexicon) -> Choice:
    optional = len(written) > 1 and written.endswith("?") and not written.endswith("|?")
    phrases: set[Phrase] = set()
    sorts: set[Sort] = set()
    options = (written[:-1] if optional else written).split("|")
    for option in options:
        if sort := _SORT.fullmatch(option):
            if sort["name"] not in list(Sort):
                raise RuleError(f"no kind of mention {option}; use one of: {', '.join(Sort)}")
            sorts.add(Sort(sort["name"]))
        elif not option or option != option.lower():
            raise RuleError(f"cannot read '{written}'; write words in lower case, parted by single bars")
        elif option in ("^", "$"):
            phrases |= lexicon.phrases(["@opening" if option == "^" else "@closing"])
        else:
            phrases |= lexicon.phrases(option.split("_"))
    edge = "^" in options or "$" in options
    by_first = _lengths(phrases, 0)
    triggers = frozenset((*by_first, *map(_trigger, sorts)))
    by_last = _lengths(phrases, -1)
    return Choice(frozenset(phrases), by_first, by_last, triggers, frozenset(sorts), None, edge, optional)


def _lengths(phrases: Iterable[Phrase], position: int) -> dict[str, list[int]]:
    index: dict[str, set[int]] = defaultdict(set)
    for phrase in phrases:
        index[phrase[position]].add(len(phrase))
    return {word: sorted(lengths, reverse=True) for word, lengths in index.items()}


class CueIndex(Generic[Row]):
    """The patterns of many rows, by the words and sorts at which they are anchored.

    Each different need has a bit, so one test tells whether a sentence meets all of a pattern's.
    """

    def __init__(self, cues: Iterable[tuple[Row, Pattern]]) -> None:
        self._anchored: dict[str, list[tuple[int, Row, Pattern]]] = defaultdict(list)
        self._meets: dict[str, int] = defaultdict(int)
        bits: dict[frozenset[str], int] = {}
        for row, pattern in cues:
            cue = sum({bits.setdefault(need, 1 << len(bits)) for need in pattern.needs}), row, pattern
            for trigger in pattern.anchor.triggers:
                self._anchored[trigger].append(cue)
        for need, bit in bits.items():
            for trigger in need:
                self._meets[trigger] |= bit

    def find(self, sentence: Sentence) -> Iterator[tuple[Row, Match]]:
        triggers = [
            (at, trigger)
            for at, token in enumerate(sentence.tokens)
            for trigger in ((token.word,) if token.word else _triggers(token.sorts))
        ]
        met = 0
        for _, trigger in triggers:
            met |= self._meets.get(trigger, 0)
        for at, trigger in triggers:
            for needs, row, pattern in self._anchored.get(trigger, ()):
                if needs & met == needs and (match := pattern.match(sentence, at)):
                    yield row, match


@cache
def _triggers(sorts: frozenset[Sort]) -> list[str]:
    return sorted(map(_trigger, sorts))


def _trigger(sort: Sort) -> str:
    return f"<{sort}>"
