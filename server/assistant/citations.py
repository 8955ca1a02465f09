"""A result or an edge in few words. Source text is quoted, so that it cannot pass for a line of ours."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from changegraph import wording
from changegraph.ontology.records import CodeSample, Edge, Evidence, starts_within
from changegraph.ontology.vocabulary import Basis, NodeType
from changegraph.records import Result

_LONGEST_QUOTE = 400
_LONGEST_CODE = 12  # lines
_MOST_VALUES = 6
_MOST_EDGES = 12  # of one result


def quoted(words: str, longest: int = _LONGEST_QUOTE) -> str:
    words = "\n".join(" ".join(line.split()) for line in wording.without_links(words).split("\n"))
    return json.dumps(words if len(words) <= longest else f"{words[:longest]} …", ensure_ascii=False)


def place(evidence: Evidence) -> str:
    return f"[{evidence.source}]" if evidence.is_record else f"[{evidence.source}:{evidence.line}]"


def some(values: Sequence[str]) -> str:
    return wording.some(values, _MOST_VALUES)


def basis_mark(basis: Basis | None, confidence: float | None) -> str:
    if basis in (None, Basis.STATED):
        return ""
    return f" ({str(basis).upper()}{'' if confidence is None else f' {confidence:.2f}'})"


def headline(result: Result) -> str:
    fate = wording.fate(result.status, result.type)
    warning = fate if result.type is NodeType.ISSUE else fate.upper()
    releases = f"in {some(result.releases)}" if result.releases else ""
    facts = [fact for fact in (warning, releases, result.date) if fact]
    title = f" {quoted(result.title)}" if result.title and result.title not in result.keys else ""
    standing = f" ({'; '.join(facts)})" if facts else ""
    return some(result.keys) + title + standing + basis_mark(result.basis, result.confidence)


def code_lines(samples: Iterable[CodeSample]) -> Iterator[str]:
    for sample in samples:
        lines = sample.text.splitlines()
        cut = f", first {_LONGEST_CODE} of {len(lines)} lines" if len(lines) > _LONGEST_CODE else ""
        yield f"  code {quoted(sample.label)}{cut}:"
        yield from (f"  | {line[:_LONGEST_QUOTE]}" for line in lines[:_LONGEST_CODE])


class Citations:
    """Within one reply a sentence is quoted once, and after that only its place is given."""

    def __init__(self) -> None:
        self._shown: list[tuple[Evidence, str]] = []

    def cite(self, evidence: Evidence, longest: int = _LONGEST_QUOTE) -> str:
        if self._was_shown(evidence):
            return place(evidence)
        self._shown.append((evidence, wording.without_links(evidence.quote)[:longest]))
        return f"{quoted(evidence.quote, longest)} {place(evidence)}"

    def _was_shown(self, evidence: Evidence) -> bool:
        quote = wording.without_links(evidence.quote)
        return any(starts_within(evidence, earlier) and quote in words for earlier, words in self._shown)

    def edge(self, edge: Edge) -> str:
        mark = basis_mark(edge.basis, edge.confidence)
        words = f"{edge.subject} {edge.relation} {edge.object}{wording.bound(edge)}{mark}"
        return f"{words} {self.cite(edge.evidence[0])}" if edge.evidence else words

    def result(self, result: Result, remark: str = "") -> Iterator[str]:
        if (
            result.evidence
            and not self._was_shown(result.evidence[0])
            and _opens_with(result.evidence[0], result.title)
        ):
            result = replace(result, title="")  # the quote says the same
        yield f"- {headline(result)}{remark}"
        if result.evidence:
            yield f"  {self.cite(result.evidence[0])}"
        # What happened to it later matters more than how it was found.
        edges = list(dict.fromkeys((*result.later, *result.via)))
        yield from (f"  {self.edge(edge)}" for edge in edges[:_MOST_EDGES])
        if len(edges) > _MOST_EDGES:
            yield f"  {len(edges) - _MOST_EDGES} more edges; `show` lists them."


def _opens_with(evidence: Evidence, title: str) -> bool:
    """Whether the title, markup aside, is within the part of the quote that is shown."""
    shown = wording.without_links(evidence.quote)[:_LONGEST_QUOTE]
    return wording.squeezed(title) in wording.squeezed(shown)
