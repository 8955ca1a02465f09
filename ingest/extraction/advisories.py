"""The advisories that an entry or a release closes or only cites, and the ids that stand for the same one."""

import re
from collections.abc import Iterator

from changegraph.ingest.extraction.entries import Entry
from changegraph.ingest.extraction.linking import LONGEST_QUOTE
from changegraph.language.sentences import split_plain
from changegraph.ontology import advisories, keys
from changegraph.ontology.claims import Claim, Facts
from changegraph.ontology.records import Evidence
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import Kind, Relation

_RULE = "advisory"
_WRAP = re.compile(r"(?<=[^\n])\n(?![ \t]*(?:\n|[-*] ))")
_CITING = re.compile(
    r"\b(?:not (?:\w+ )?(?:affected|vulnerable|fix\w*)|unaffected|regression|revert\w*|tests? for|similar to"
    r"|unlike|(?:in|by|from|with|of|after|since) the (?:security )?(?:fix|patch|mitigation))\b",
    re.IGNORECASE,
)
_MENDING = re.compile(r"\b(?:fix|address|resolv|patch|mitigat|secur)", re.IGNORECASE)
_NOT_MENDING = frozenset({Kind.DEPRECATION, Kind.DOCS})
_IDLE = re.compile(r"https?://[^\s<>()]*|\b(?:also known as|a\.?k\.?a\b\.?|alias|advisory)", re.IGNORECASE)
_PARTING = re.compile(r"[^\W_]|[.&+\n]")
_TYING = re.compile(r"[(\[</=]|\w")


def claims(passage: Passage, entry: Entry | None) -> Iterator[Claim]:
    """Prose speaks for its release, and closes an advisory only if it or a heading tells of mending."""
    if not (subject := entry.key if entry else passage.release):
        return
    seen = set()
    for name, evidence, lead in _named(passage):
        if name not in seen:
            seen.add(name)
            is_mending = (
                entry.manner.isdisjoint(_NOT_MENDING)
                if entry
                else any(map(_MENDING.search, (passage.text, *passage.headings)))
            )
            relation = Relation.CLOSES if is_mending and not _CITING.search(lead) else Relation.REFERENCES
            yield Claim(subject, relation, keys.advisory(name), evidence)


def aliases(passage: Passage) -> Iterator[Facts]:
    """Ids side by side, or a link from one to another. Two ids of one database make a list."""
    linked = (f"{passage.text[mark.start : mark.end]} {mark.target}" for mark in passage.marks if mark.target)
    for group in (*_side_by_side(passage.saved), *map(advisories.named_in, linked)):
        if 1 < len(group) == len(set(map(advisories.database, group))):
            first, *others = map(keys.advisory, group)
            yield Facts(first, passage.source, passage.line, same_as=tuple(others))


def _named(passage: Passage) -> Iterator[tuple[str, Evidence, str]]:
    """Each id, its sentence and the words before it. A link or a role may hold what the text does not."""
    text = _WRAP.sub(" ", passage.saved) if advisories.ID.search(passage.saved) else ""
    for sentence in split_plain(text):
        for match in advisories.ID.finditer(text, sentence.start, sentence.end):
            start = max(sentence.start, match.start() - LONGEST_QUOTE)
            end = min(sentence.end, match.end() + LONGEST_QUOTE)
            first, last = (passage.line + passage.saved.count("\n", 0, at) for at in (start, end - 1))
            evidence = Evidence(passage.source, first, last, " ".join(text[start:end].split()), _RULE)
            yield advisories.spelling(match), evidence, text[start : match.start()]
    for mark in passage.marks:
        for name in advisories.named_in(mark.target or ""):
            start = max(mark.start - LONGEST_QUOTE, 0)
            yield name, passage.evidence(start, mark.end, _RULE), passage.text[start : mark.start]


def _side_by_side(saved: str) -> Iterator[list[str]]:
    """Outside brackets, a comma alone parts two advisories."""
    text = _WRAP.sub(" ", saved) if advisories.ID.search(saved) else ""
    run: list[str] = []
    end, is_bracketed = 0, False
    for match in advisories.ID.finditer(text):
        gap, name = text[end : match.start()], advisories.spelling(match)
        is_tied = is_bracketed or _TYING.search(gap) or name in run
        if not (run and is_tied) or _PARTING.search(_IDLE.sub("", gap)):
            yield run
            run, is_bracketed = [], gap.rstrip("[`: ").endswith("(")
        run += [name] * (name not in run)
        end = match.end()
    yield run
