"""An extraction as JSON and a list of its texts. Decoded, it holds the texts' addresses in their place."""

import hashlib
import json
import zlib
from dataclasses import fields
from functools import lru_cache
from operator import attrgetter
from sys import intern
from typing import Any

from changegraph.graph.catalog.texts import Span, Stowage, address
from changegraph.ontology.claims import Authority, Claim, Extraction, Facts
from changegraph.ontology.records import CodeSample, Coverage, Evidence, Excerpt
from changegraph.ontology.remarks import Remark
from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation, Role, Status

_VALUES_OF = {
    record: attrgetter(*(field.name for field in fields(record))) for record in (Coverage, Facts, Claim)
}
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_AUTHORITIES = {int(authority): authority for authority in Authority}


def encode(extraction: Extraction, piece: str = "", first_line: int = 0) -> tuple[str, list[str]]:
    """An excerpt's anchor comes from its content, the name of its piece, and its line within that."""
    stowage, quote_at = Stowage(), {}
    checksums: dict[Span, int] = {}

    def quoted(evidence: Evidence, around: str = "") -> tuple[object, ...]:
        span = stowage.span(evidence.quote, around)
        if span not in checksums:
            checksums[span] = zlib.crc32(evidence.quote.encode())
        return evidence.source, evidence.line, evidence.end_line, *span, checksums[span], evidence.rule

    excerpts = []
    for each in extraction.excerpts:
        at = each.evidence
        for line in range(at.line, at.end_line + 1) if extraction.claims else ():
            quote_at[at.source, line] = at.quote
        content = (
            piece,
            at.source,
            at.line - first_line,
            at.quote,
            each.text,
            each.headings,
            each.date,
            each.code,
        )
        anchor = hashlib.blake2b(repr(content).encode(), digest_size=8).hexdigest()
        texts = (
            quoted(at),
            stowage.span(each.text, at.quote),
            [(c.label, stowage.span(c.text)) for c in each.code],
        )
        placed = each.role, each.project, each.keys, each.headings, each.release, each.date
        excerpts.append((*texts, *placed, each.remarks, anchor))
    claims = []
    for claim in extraction.claims:
        values, at = _VALUES_OF[Claim](claim), claim.evidence
        claims.append((*values[:3], quoted(at, quote_at.get((at.source, at.line), "")), *values[4:]))
    facts = list(map(_VALUES_OF[Facts], extraction.facts))
    coverage = _VALUES_OF[Coverage](extraction.coverage)
    return _encode((coverage, facts, claims, excerpts, extraction.warnings)), stowage.texts


def decode(text: str, first_text: int = 0, shift: int = 0) -> Extraction:
    """`first_text` is the id of its first text, and `shift` how many lines it has moved since."""
    coverage, facts, claims, excerpts, warnings = json.loads(text)
    return Extraction(
        _coverage(*[tuple(value) if type(value) is list else value for value in coverage]),
        tuple([_facts(each, shift) for each in facts]),
        tuple([_claim(each, first_text, shift) for each in claims]),
        tuple([_excerpt(each, first_text, shift) for each in excerpts]),
        tuple(warnings),
    )


@lru_cache(maxsize=64)  # the commits of a repository share one
def _coverage(*values: Any) -> Coverage:
    return Coverage(*values)


def _facts(values: list[Any], shift: int) -> Facts:
    key, source, line, authority, node_type, title, status, date = values[:8]
    kinds, releases, components, files, credits, same_as, *rest = values[8:]
    return Facts(
        intern(key),
        intern(source),
        line + shift,
        _AUTHORITIES[authority],
        node_type and NodeType(node_type),
        title,
        status and Status(status),
        date and intern(date),
        tuple(map(Kind, kinds)),
        _shared(releases),
        _shared(components),
        _shared(files),
        _shared(credits),
        _shared(same_as),
        *rest,
    )


def _claim(values: list[Any], first_text: int, shift: int) -> Claim:
    subject, relation, target, evidence, basis, *rest = values
    quote = _evidence(evidence, first_text, shift)
    return Claim(intern(subject), Relation(relation), intern(target), quote, Basis(basis), *rest)


def _excerpt(values: list[Any], first_text: int, shift: int) -> Excerpt:
    evidence, text, code, role, project, described, headings, release, date, remarks, anchor = values
    return Excerpt(
        _evidence(evidence, first_text, shift),
        _address(first_text, *text),
        Role(role),
        intern(project),
        _shared(described),
        _shared(headings),
        release and intern(release),
        date and intern(date),
        tuple([CodeSample(label, _address(first_text, *span)) for label, span in code]),
        tuple(map(Remark.from_json, remarks)),
        (),
        anchor,
    )


def _evidence(values: list[Any], first_text: int, shift: int) -> Evidence:
    source, line, end_line, number, start, end, checksum, rule = values
    quote = address(first_text + number, start, end, checksum)
    return Evidence(intern(source), line + shift, end_line + shift, quote, intern(rule))


def _address(first_text: int, number: int, start: int, end: int) -> str:
    return address(first_text + number, start, end)


def _shared(texts: list[str]) -> tuple[str, ...]:
    """A long history repeats the same few paths and names."""
    return tuple(map(intern, texts)) if texts else ()
