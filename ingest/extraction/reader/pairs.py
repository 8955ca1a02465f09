"""The pairs of a window that could be edges, with the features that the encoder cannot see."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from changegraph.ingest.extraction.reader.windows import Slot, Window, number_of
from changegraph.ingest.extraction.readings import READ_RELATIONS
from changegraph.language.records import Sort
from changegraph.ontology.vocabulary import API_RELATIONS, HARDWARE_RELATIONS, LINEAGE, Relation

_OF_A_CHANGE = {
    Sort.CHANGE: LINEAGE | {Relation.CLOSES},
    Sort.RELEASE: frozenset({Relation.FIXES_REGRESSION_OF}),
    Sort.API: API_RELATIONS - {Relation.MENTIONS},
    Sort.HARDWARE: HARDWARE_RELATIONS,
    Sort.PLATFORM: frozenset({Relation.REQUIRES_PLATFORM}),
}
_OF_AN_API = frozenset({Relation.SUPERSEDES})
RELATIONS = tuple(each for each in Relation if each in READ_RELATIONS)

_DISTANCES = (-64, -32, -16, -8, -4, -2, 0, 2, 4, 8, 16, 32, 64)  # pieces
# How many values each feature of `_features` takes. The last value of each is for a pair without a subject.
_SIZES = (len(_DISTANCES) + 2, 8, 5, 5, 4, 5, 5, 3)
_OFFSETS = (0, *accumulate(_SIZES))
FEATURES = _OFFSETS[-1]
NO_SUBJECT = tuple(end - 1 for end in _OFFSETS[1:])
_LIST_GAP = 3  # pieces between the members of a list
_FARTHEST = 24  # candidates between a pair's ends
_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


class Pair(NamedTuple):
    subject: Slot | None  # None for the change that the passage itself describes
    object: Slot
    relations: frozenset[Relation]  # those that the two ends allow
    features: tuple[int, ...]


def pairs_of(window: Window) -> Iterator[Pair]:
    slots, lists = window.slots, _lists(window.slots)
    for second, target in enumerate(slots):
        allowed = _OF_A_CHANGE[target.candidate.sort]
        if target.at >= window.focus:
            yield Pair(None, target, allowed, NO_SUBJECT)
        for first in range(max(0, second - _FARTHEST), min(len(slots), second + _FARTHEST + 1)):
            subject = slots[first]
            if max(subject.at, target.at) < window.focus or subject.candidate.name == target.candidate.name:
                continue
            if subject.candidate.sort is Sort.CHANGE:
                yield Pair(subject, target, allowed, _features(slots, lists, first, second))
            elif subject.candidate.sort is target.candidate.sort is Sort.API:
                yield Pair(subject, target, _OF_AN_API, _features(slots, lists, first, second))


def _lists(slots: Sequence[Slot]) -> list[range]:
    """For each slot, the run of like slots that it stands in."""
    runs: list[range] = []
    start = 0
    for end in range(1, len(slots) + 1):
        last = slots[end - 1]
        following = slots[end] if end < len(slots) else None
        if not (
            following
            and (following.row, following.candidate.sort) == (last.row, last.candidate.sort)
            and following.at - last.at <= _LIST_GAP
        ):
            runs += [range(start, end)] * (end - start)
            start = end
    return runs


def _features(slots: Sequence[Slot], lists: Sequence[range], first: int, second: int) -> tuple[int, ...]:
    subject, target = slots[first], slots[second]
    between = [slot.candidate.sort for slot in slots[min(first, second) + 1 : max(first, second)]]
    newer, older = number_of(subject.candidate), number_of(target.candidate)
    values = (
        bisect_left(_DISTANCES, target.at - subject.at),
        3 + max(-3, min(3, target.row - subject.row)),
        min(3, between.count(subject.candidate.sort)),
        min(3, between.count(target.candidate.sort)),
        1 + (newer > older) if newer and older else 0,
        _likeness(subject, target),
        _alignment(lists[first], first, lists[second], second),
        int(subject.line.passage != target.line.passage),
    )
    return tuple(offset + value for offset, value in zip(_OFFSETS, values, strict=False))


def _likeness(subject: Slot, target: Slot) -> int:
    """A new name mostly shares words with the old one."""
    if subject.candidate.sort is not Sort.API:
        return 0
    names = (slot.candidate.mentions[0].key.split(":", 2)[2] for slot in (subject, target))
    new, old = (set(map(str.lower, _PART.findall(name))) for name in names)
    return 1 + bool(new & old) + (2 * len(new & old) >= len(new | old) > 0)


def _alignment(subjects: range, first: int, targets: range, second: int) -> int:
    """Two lists of one length pair off in order."""
    if subjects == targets:
        return 0
    if len(subjects) != len(targets) or len(subjects) == 1:
        return 1
    return 2 + (first - subjects.start == second - targets.start)
