"""What the model sees at once: headings, some earlier sentences, and the sentences that it is to read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from changegraph.ingest.extraction.reader.candidates import Candidate, Proposal
from changegraph.ingest.extraction.reader.pieces import IDS, Line, lines_of
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import Role

_START, _SEPARATOR = 101, 102  # the encoder's own ids
_LONGEST_FOCUS = 140  # pieces
_LONGEST_CONTEXT = 90  # pieces
_LONGEST_LEAD = 36  # pieces of an entry's first sentence, or of one that introduces a list
_LONGEST_HEADING = 20  # pieces
_MEMORY = 12  # sentences
_RANKS = 6
_DATED = re.compile(r"\W*(?:\S+ ){0,2}v?\d+\.\d|(?i:change ?log)")


class Slot(NamedTuple):
    """A candidate in a window."""

    at: int
    line: Line
    row: int  # of its line in the window
    candidate: Candidate


@dataclass(frozen=True, slots=True)
class Window:
    ids: tuple[int, ...]
    slots: tuple[Slot, ...]
    focus: int  # where the context ends
    lines: tuple[Line, ...]  # those in focus

    @property
    def passage(self) -> int:
        return self.lines[0].passage

    def sentence_at(self, position: int) -> int:
        """The number of the sentence in focus that holds this piece."""
        for line in self.lines:
            if (position := position - len(line.ids)) < self.focus:
                break
        return line.sentence


def windows_of(proposals: Sequence[Proposal], tokenizer: Any) -> Iterator[Window]:
    """Of one entry, or of the paragraphs of one section. Each sentence is in focus once."""
    before: list[Line] = []
    for number, proposal in enumerate(proposals):
        passage, first = proposal.passage, len(before)
        opening = _opening(passage, tokenizer)
        for focus in _runs(list(lines_of(proposal, number, tokenizer))):
            own = before[first:]
            context = _leads(own) if passage.role is Role.ENTRY else _story(before[-_MEMORY:], own[-_MEMORY:])
            yield _window(opening, context, focus)
            before += focus


def number_of(candidate: Candidate) -> int:
    """Higher for a newer change; 0 for what has no number."""
    digits = candidate.mentions[0].key.rpartition("#")[2]
    return int(digits) if digits.isdecimal() else 0


def _opening(passage: Passage, tokenizer: Any) -> list[int]:
    ids = [_START, IDS["message" if passage.key else passage.role.value]]
    for heading in [each for each in passage.headings if not _DATED.match(each)][-2:]:
        ids += *_heading(heading, tokenizer), IDS["heading"]
    return ids


@lru_cache(maxsize=256)
def _heading(heading: str, tokenizer: Any) -> list[int]:
    ids: list[int] = tokenizer.encode(heading[:400].lower(), add_special_tokens=False).ids
    return (
        ids if len(ids) <= _LONGEST_HEADING else ids[: _LONGEST_HEADING // 2] + ids[-_LONGEST_HEADING // 2 :]
    )


def _runs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    run: list[Line] = []
    for line in lines:
        if run and sum(len(each.ids) for each in (*run, line)) > _LONGEST_FOCUS:
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def _leads(earlier: Sequence[Line]) -> list[Line]:
    """What the rest of a long entry hangs on: its first sentence, the last colon, and the sentence before."""
    if not earlier:
        return []
    last = len(earlier) - 1
    recent = range(last, max(-1, last - 200), -1)
    colon = next((at for at in recent if earlier[at].introduces), 0)
    opening = next((at for at in reversed(recent) if earlier[at].sentence == earlier[last].sentence), last)
    return [_cut(earlier[at], _LONGEST_LEAD) for at in sorted({0, colon, opening})]


def _story(earlier: Sequence[Line], own: Sequence[Line]) -> list[Line]:
    """The last sentences that name a change, which "this fix" may mean, and the sentence before."""
    wanted = [at for at, line in enumerate(earlier) if line.names_a_change][-2:][::-1]
    if not wanted and not own:
        return []
    wanted.insert(1, len(earlier) - 1)
    kept: dict[int, Line] = {}
    for at in wanted:
        room = _LONGEST_CONTEXT - sum(len(line.ids) for line in kept.values())
        if at not in kept and (len(earlier[at].ids) <= room or not kept):
            kept[at] = _cut(earlier[at], room)
    return [kept[at] for at in sorted(kept)]


def _cut(line: Line, length: int) -> Line:
    held = tuple(each for each in line.candidates if each[0] < length)
    return line._replace(ids=line.ids[:length], candidates=held)


def _window(opening: Sequence[int], context: Sequence[Line], focus: Sequence[Line]) -> Window:
    ids, start = list(opening), 0
    slots: list[Slot] = []
    for row, line in enumerate((*context, *focus)):
        if row == len(context):
            ids.append(_SEPARATOR)
            start = len(ids)
        slots += (Slot(len(ids) + at, line, row, candidate) for at, candidate in line.candidates)
        ids += line.ids
    numbered = [slot for slot in slots if ids[slot.at] == IDS["number-0"]]
    ranks = sorted({number_of(slot.candidate) for slot in numbered})
    for slot in numbered:
        ids[slot.at] = IDS[f"number-{ranks.index(number_of(slot.candidate)) % _RANKS}"]
    return Window((*ids, _SEPARATOR), tuple(slots), start, tuple(focus))
