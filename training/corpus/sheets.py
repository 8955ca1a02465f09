"""Passages laid out for labelling, and the answers read back. sheets.md shows the form."""

import re
from collections.abc import Iterator, Sequence

from changegraph.ingest.extraction import rulebook
from changegraph.ingest.extraction.analysis import analyse
from changegraph.ingest.extraction.reader.candidates import Candidate, propose
from changegraph.ontology import keys
from changegraph.ontology.sources import Passage
from changegraph.ontology.taxonomy import Taxonomy
from training.corpus.labels import DEMANDS, ELSEWHERE, RELATIONS, Label, Span, saved_span

_END = r'\d+|"[^"]+"'
_LABEL = re.compile(rf"(?P<subjects>(?:(?:{_END}) )*)(?P<word>[a-z]{{3,4}}\??)(?P<objects>(?: (?:{_END}))+)")
_LONG_HASH = re.compile(r"\b([0-9a-f]{8})[0-9a-f]{32}\b")
_URL = re.compile(r"https?://[^\s»]{30,}(?=[^\s»]{20})")


def candidates_of(passage: Passage, taxonomy: Taxonomy) -> Sequence[Candidate]:
    return propose(analyse(passage, taxonomy, rulebook.bundled())).candidates


def lay_out(passage: Passage, taxonomy: Taxonomy) -> tuple[str, list[Span]]:
    """The passage with its names numbered from 1, and where each number's name first stands."""
    numbers: dict[object, int] = {}
    spans, pieces, position = [], [], 0
    for candidate in candidates_of(passage, taxonomy):
        if candidate.name not in numbers:
            numbers[candidate.name] = len(numbers) + 1
            spans.append(saved_span(passage, candidate.start, candidate.end))
        name = passage.text[candidate.start : candidate.end] or "link"
        pieces += passage.text[position : candidate.start], f"«{numbers[candidate.name]} {name}»"
        position = candidate.end
    text = _URL.sub("…", _LONG_HASH.sub(r"\1", "".join([*pieces, passage.text[position:]])))
    release = keys.parts_of(passage.release).name if passage.release else "commit" if passage.key else ""
    headings = " > ".join(heading[:120] for heading in passage.headings[-2:])
    lines = "\n".join(filter(str.strip, text.splitlines()))
    return f"{passage.project} {release} | {headings}\n{lines}", spans


def read_answer(answer: str, passage: Passage, spans: Sequence[Span]) -> Iterator[Label]:
    """Raises ValueError for an answer that is not in the sheet's form."""

    def span(end: str) -> Span | None:
        if end.isdigit():
            if int(end) > len(spans):
                raise ValueError(f"no name has the number {end}")
            return spans[int(end) - 1] if int(end) else None
        name = re.escape(end[1:-1])
        found = re.search(rf"(?<!\w){name}(?!\w)", passage.text) or re.search(name, passage.text)
        return saved_span(passage, *found.span()) if found else ELSEWHERE

    for part in map(str.strip, answer.split(";")):
        if all(word.removesuffix("?") in DEMANDS for word in part.split()):
            yield from (Label(None, word, None) for word in part.split())
        elif (label := _LABEL.fullmatch(part)) and label["word"].removesuffix("?") in RELATIONS:
            for subject in re.findall(_END, label["subjects"]) or ["0"]:
                yield from (
                    Label(span(subject), label["word"], span(e)) for e in re.findall(_END, label["objects"])
                )
        elif part != "-":
            raise ValueError(f"'{part}' is no label")
