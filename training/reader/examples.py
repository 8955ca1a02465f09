"""Labelled passages as arrays: the product's own windows and pairs, each with what is true of it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from changegraph.ingest.extraction.reader.candidates import Candidate, Proposal
from changegraph.ingest.extraction.reader.pairs import NO_SUBJECT, RELATIONS, pairs_of
from changegraph.ingest.extraction.reader.windows import Window, windows_of
from changegraph.ontology.vocabulary import Demand, Relation

UNKNOWN = -1
_BARRED = -2  # the two ends do not allow the relation
_MOST_WINDOWS = 6

# 1, 0 or UNKNOWN for a passage's number, a subject (None for its own change), a relation and an object.
Truth = Callable[[int, Candidate | None, Relation, Candidate], int]


@dataclass(frozen=True)
class Example:
    """One passage."""

    windows: list[tuple[tuple[int, ...], int]]  # the ids, and where the focus starts
    pairs: NDArray[np.int64]  # window, subject's piece, object's piece, row of `edges`, row of `names`
    features: NDArray[np.int16]
    edges: NDArray[np.int8]
    names: NDArray[np.int8]
    demands: NDArray[np.int8]
    weight: float  # how often it is seen in an epoch

    @property
    def longest(self) -> int:
        return max(len(ids) for ids, _ in self.windows)

    def weighted(self, weight: float) -> "Example":
        return replace(self, weight=weight)


def examples_of(
    proposals: Sequence[Proposal],
    truth: Truth,
    demands: Mapping[str, int] | None,
    weight: float,
    tokenizer: Any,
) -> Iterator[Example]:
    """`demands` is None where they were not labelled."""
    by_passage: dict[int, list[Window]] = defaultdict(list)
    for window in windows_of(proposals, tokenizer):
        by_passage[window.passage].append(window)
    asked = [UNKNOWN if demands is None else demands.get(demand, 0) for demand in Demand]
    for windows in by_passage.values():
        if len(windows) <= _MOST_WINDOWS and (demands is not None or any(window.slots for window in windows)):
            yield _example(windows, truth, asked, weight)


def _example(windows: Sequence[Window], truth: Truth, demands: Sequence[int], weight: float) -> Example:
    edges: dict[object, int] = {}
    names: dict[object, int] = {}
    truths, owners, pairs, features = [], [], [], []
    for number, window in enumerate(windows):
        for pair in pairs_of(window):
            subject, target = pair.subject and pair.subject.candidate, pair.object.candidate
            name = names.setdefault(target.name, len(names))
            edge = edges.setdefault((subject and subject.name, target.name), len(edges))
            if edge == len(truths):
                allowed = pair.relations
                truths.append(
                    [
                        truth(window.passage, subject, r, target) if r in allowed else _BARRED
                        for r in RELATIONS
                    ]
                )
                owners.append(name)
            pairs.append((number, pair.subject.at if pair.subject else 0, pair.object.at, edge, name))
            features.append(pair.features)
    known = np.array(truths, np.int8).reshape(-1, len(RELATIONS))
    return Example(
        [(window.ids, window.focus) for window in windows],
        np.array(pairs, np.int64).reshape(-1, 5),
        np.array(features, np.int16).reshape(-1, len(NO_SUBJECT)),
        np.maximum(known, UNKNOWN),
        _as_objects(known, np.array(owners), len(names)),
        np.array([demands], np.int8),
        weight,
    )


def _as_objects(edges: NDArray[np.int8], owners: NDArray[np.int64], count: int) -> NDArray[np.int8]:
    """A name takes a relation if any subject gives it, and lacks it only if every subject is known not to."""
    names = np.full((count, len(RELATIONS)), UNKNOWN, np.int8)
    for name in range(count):
        own = edges[owners == name]
        names[name, (own == 0).any(axis=0) & ~(own == UNKNOWN).any(axis=0)] = 0
        names[name, (own == 1).any(axis=0)] = 1
    return names
