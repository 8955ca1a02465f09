"""A passage as word pieces, with a marker in place of each candidate, so that no name can be learnt."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from changegraph.ingest.extraction.reader.candidates import Candidate, Proposal
from changegraph.language.records import Sort
from changegraph.ontology import keys, versions
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import NodeType

# Each marker takes one of the vocabulary's unused ids, in this order. Training starts it from the word given.
MARKERS = {
    "entry": "change",
    "prose": "paragraph",
    "message": "commit",
    "heading": "section",
    "line": ";",
    "opaque": "code",
    "flag": "option",
    "private": "internal",
    "call": "method",
    "path": "function",
    "constant": "variable",
    "type": "class",
    "word": "name",
    "identifier": "function",
    "loose": "code",
    "commit": "commit",
    "issue": "issue",
    "foreign": "link",
    "release": "version",
    "earlier-release": "version",
    "own-release": "release",
    "later-release": "future",
    "loose-release": "number",
    "hardware": "hardware",
    "platform": "platform",
    **{f"number-{rank}": "patch" for rank in range(6)},
}
IDS = {name: position for position, name in enumerate(MARKERS, 1)}
LONGEST_LINE = 110  # pieces; a longer sentence is cut into several lines

_SHAPES = {
    "flag": re.compile(r"-"),
    "private": re.compile(r"(?:.*[.:])?_[^_]"),
    "call": re.compile(r".*\("),
    "path": re.compile(r".*\w(?:\.|::|#)\w"),
    "constant": re.compile(r"[A-Z][A-Z\d_]+$"),
    "type": re.compile(r"[A-Z]"),
    "word": re.compile(r"[a-z]+$"),
    "identifier": re.compile(r""),
}
_HANDLE = re.compile(r"(?<![\w@])@[\w-]{2,40}(?:\[bot\])?")


class Line(NamedTuple):
    """A sentence, or a part of a long one."""

    passage: int  # its number among the passages that are read together
    sentence: int  # its number in that passage
    ids: tuple[int, ...]
    candidates: tuple[tuple[int, Candidate], ...]  # each with its marker's place in `ids`
    introduces: bool  # it ends in a colon

    @property
    def names_a_change(self) -> bool:
        return any(candidate.sort is Sort.CHANGE for _, candidate in self.candidates)


class _Piece(NamedTuple):
    start: int
    id: int
    candidate: Candidate | None = None


def lines_of(proposal: Proposal, number: int, tokenizer: Any) -> Iterator[Line]:
    pieces, at, text = _pieces(proposal, tokenizer), 0, proposal.passage.text
    ends = [sentence.start for sentence in proposal.sentences[1:]] + [len(text) + 1]
    for index, (sentence, end) in enumerate(zip(proposal.sentences, ends, strict=True)):
        first = at
        while at < len(pieces) and pieces[at].start < end:
            at += 1
        own = pieces[first:at]
        if index and "\n" in text[proposal.sentences[index - 1].end : sentence.start]:
            own.insert(0, _Piece(sentence.start, IDS["line"]))
        for start in range(0, len(own), LONGEST_LINE):
            part = own[start : start + LONGEST_LINE]
            held = tuple((place, piece.candidate) for place, piece in enumerate(part) if piece.candidate)
            yield Line(number, index, tuple(piece.id for piece in part), held, sentence.words[-1] == ":")


def _pieces(proposal: Proposal, tokenizer: Any) -> list[_Piece]:
    passage = proposal.passage
    letters = list(passage.text)
    markers = [_Piece(each.start, IDS[_marker(each, passage)], each) for each in proposal.candidates]
    starts = {candidate.start for candidate in proposal.candidates}
    markers += (_Piece(start, IDS["opaque"]) for start, _ in proposal.opaque if start not in starts)
    hidden = [(each.start, each.end) for each in proposal.candidates if not _keeps_words(each, passage)]
    handles = [(match.start() + 1, match.end()) for match in _HANDLE.finditer(passage.text)]
    for start, end in (*hidden, *proposal.opaque, *handles):
        letters[start:end] = " " * (end - start)
    # The tokenizer would read "[SEP]" in the text as its own separator.
    words = tokenizer.encode("".join(letters).replace("[", "(").replace("]", ")"), add_special_tokens=False)
    plain = (_Piece(start, piece) for piece, (start, _) in zip(words.ids, words.offsets, strict=True))
    return sorted((*markers, *plain), key=lambda piece: piece.start)


def _keeps_words(candidate: Candidate, passage: Passage) -> bool:
    """It matters which card or platform is named, and a plain word may be no name at all."""
    if candidate.sort is Sort.API:
        return passage.text[candidate.start : candidate.end].isalpha() and candidate.is_loose
    return candidate.sort in (Sort.HARDWARE, Sort.PLATFORM)


def _marker(candidate: Candidate, passage: Passage) -> str:
    mention = candidate.mentions[0]
    if candidate.sort is Sort.API:
        written = passage.text[candidate.start : candidate.end]
        shape = next(name for name, pattern in _SHAPES.items() if pattern.match(written))
        return "loose" if candidate.is_loose and shape != "flag" else shape
    if candidate.sort is Sort.RELEASE:
        return "loose-release" if candidate.is_loose else _release_marker(mention.key, passage.release)
    if candidate.sort is not Sort.CHANGE:
        return candidate.sort.value
    if mention.foreign:
        return "foreign"
    # A window gives each number the marker of its rank.
    return {NodeType.COMMIT: "commit", NodeType.ISSUE: "issue"}.get(
        mention.type or NodeType.ENTRY, "number-0"
    )


def _release_marker(key: str, own_key: str | None) -> str:
    if not own_key:
        return "release"
    named, own = (versions.order(keys.parts_of(each).name)[0] for each in (key, own_key))
    return "own-release" if named == own else "earlier-release" if named < own else "later-release"
