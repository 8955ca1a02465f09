"""A long document is extracted in pieces, one for each release, so that a new release costs only itself.

The pieces together state exactly what the whole does. One is passed over if an earlier reading had the same
passages, and nothing elsewhere in the document has changed what its numbers are: issues or pull requests.
"""

import hashlib
import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, TypeVar

from changegraph.ingest import pipeline
from changegraph.ingest.extraction import facts, sections
from changegraph.ingest.extraction.analysis import Analysis
from changegraph.ingest.extraction.readings import Reader
from changegraph.ontology import keys
from changegraph.ontology.claims import Extraction, Piece
from changegraph.ontology.sources import Document, Passage, Source
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import CHANGE_TYPES

FEWEST_PASSAGES = 200  # a shorter document is one piece

_WITHOUT_LINES = attrgetter(*(each.name for each in fields(Passage) if each.name not in ("line", "end_line")))

Stated = TypeVar("Stated")


class Numbers(NamedTuple):
    """The keys that a piece shows to be changes, those that it shows to be issues, and all that it names."""

    changes: Sequence[str] = ()
    issues: Sequence[str] = ()
    named: Sequence[str] = ()


@dataclass
class _Stretch:
    name: str
    passages: Sequence[Passage]
    numbers: Numbers = Numbers()  # noqa: RUF009 - a tuple
    found: Extraction | None = None

    @property
    def line(self) -> int:
        return self.passages[0].line


def extract_pieces(
    source: Source, taxonomy: Taxonomy, reader: Reader | None, earlier: Sequence[Piece] = ()
) -> list[Piece]:
    """`earlier` are the named pieces of the last reading, in order."""
    if not pipeline.is_document(source):
        return [Piece(pipeline.extract_source(source, taxonomy, reader))]
    document = pipeline.read_source(source)
    stretches = list(_stretches(document)) if len(document.passages) >= FEWEST_PASSAGES else []
    if len(stretches) < 2:
        return [Piece(pipeline.extract_document(document, taxonomy, reader))]

    memos = {piece.name: json.loads(piece.memo) for piece in earlier}
    before = _kinds_of_numbers(Numbers(*memo[1:]) for memo in memos.values())
    kept = _reusable(stretches, [name for name, memo in memos.items() if memo[0]])
    for stretch in kept.values():
        stretch.numbers = Numbers(*memos[stretch.name][1:])
    reading = _Reading(document, stretches, taxonomy, reader)
    reading.extract([stretch for stretch in stretches if stretch.name not in kept])
    after = _kinds_of_numbers(stretch.numbers for stretch in stretches)
    turned = (before[0] ^ after[0]) | (before[1] ^ after[1])
    reading.extract([stretch for stretch in kept.values() if not turned.isdisjoint(stretch.numbers.named)])

    head = Extraction(document.coverage, tuple(facts.of_document(document)), warnings=tuple(reading.warnings))
    return [Piece(head), *map(_piece, stretches)]


def _stretches(document: Document) -> Iterator[_Stretch]:
    """A piece ends where the release changes, unless the next passage starts on one of its lines."""
    runs: list[list[Passage]] = []
    for _, group in groupby(document.passages, attrgetter("release")):
        run = list(group)
        if runs and run[0].line <= _last_line(runs[-1]):
            runs[-1] += run
        else:
            runs.append(run)
    coverage, seen = document.coverage, Counter[str]()
    shared = repr(
        (replace(coverage, releases=(), known_until=None, entries=None), bool(coverage.known_until))
    )
    for run in runs:
        start = run[0].line
        content = [(each.line - start, each.end_line - start, _WITHOUT_LINES(each)) for each in run]
        digest = hashlib.blake2b(f"{shared}{content}".encode(), digest_size=12).hexdigest()
        seen[digest] += 1
        yield _Stretch(f"{digest}-{seen[digest]}", run)


def _last_line(passages: Iterable[Passage]) -> int:
    return max(max(each.end_line, each.line + each.saved.count("\n")) for each in passages)


def _reusable(stretches: Sequence[_Stretch], earlier: Sequence[str]) -> dict[str, _Stretch]:
    """Only while they keep their order, which decides between two that disagree."""
    positions, last, kept = {name: at for at, name in enumerate(earlier)}, -1, {}
    for stretch in stretches:
        if (position := positions.get(stretch.name, -1)) > last:
            kept[stretch.name], last = stretch, position
    return kept


def _kinds_of_numbers(of_pieces: Iterable[Numbers]) -> tuple[set[str], set[str]]:
    changes: set[str] = set()
    issues: set[str] = set()
    for numbers in of_pieces:
        changes.update(numbers.changes)
        issues.update(numbers.issues)
    return changes, issues - changes


class _Reading:
    def __init__(
        self, document: Document, stretches: Sequence[_Stretch], taxonomy: Taxonomy, reader: Reader | None
    ) -> None:
        self._document = document
        self._stretches = stretches
        self._starts = [stretch.line for stretch in stretches]
        self._taxonomy = taxonomy
        self._reader = reader
        self.warnings = dict.fromkeys(document.warnings)

    def extract(self, wanted: Sequence[_Stretch]) -> None:
        """They are read as one document, whose statements are then dealt out by their lines."""
        if not wanted:
            return
        part = replace(
            self._document, passages=tuple(p for each in wanted for p in each.passages), releases=()
        )
        found = pipeline.extract_document(part, self._taxonomy, self._reader, self._track)
        self.warnings |= dict.fromkeys(found.warnings)
        of_head = set(facts.of_document(part))
        stated = self._dealt((each for each in found.facts if each not in of_head), attrgetter("line"))
        claims, excerpts = (
            self._dealt(each, attrgetter("evidence.line")) for each in (found.claims, found.excerpts)
        )
        coverage = replace(found.coverage, releases=(), known_until=None, entries=None)
        for stretch in wanted:
            own = (tuple(dealt.get(stretch.name, ())) for dealt in (stated, claims, excerpts))
            stretch.found = Extraction(coverage, *own)  # type: ignore[arg-type]

    def _track(self, analyses: Sequence[Analysis]) -> tuple[set[str], set[str]]:
        dealt = self._dealt(analyses, attrgetter("passage.line"))
        for stretch in (each for each in self._stretches if each.name in dealt):
            own = dealt[stretch.name]
            named = {key for each in own for key in (*each.passage.credits, *(m.key for m in each.mentions))}
            changes, issues = sections.tracked(own)
            stretch.numbers = Numbers(sorted(changes), sorted(issues), sorted(named))
        return _kinds_of_numbers(stretch.numbers for stretch in self._stretches)

    def _dealt(self, items: Iterable[Stated], line_of: Callable[[Stated], int]) -> dict[str, list[Stated]]:
        dealt: dict[str, list[Stated]] = {}
        for item in items:
            stretch = self._stretches[bisect_right(self._starts, line_of(item)) - 1]
            dealt.setdefault(stretch.name, []).append(item)
        return dealt


def _piece(stretch: _Stretch) -> Piece:
    """What is said of anything but a change, such as a release's date, may depend on the rest of it."""
    found, memo = stretch.found, ""
    if found:
        is_reusable = all(keys.parts_of(each.key).type in CHANGE_TYPES for each in found.facts)
        memo = json.dumps((is_reusable, *stretch.numbers), separators=(",", ":"))
    return Piece(found, stretch.name, stretch.line, _last_line(stretch.passages), memo)
