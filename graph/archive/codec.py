"""An extraction as one line of JSON, for the archive and for the pipe from a worker process."""

import json
from dataclasses import fields
from operator import attrgetter
from sys import intern
from typing import Any

from changegraph.ontology.claims import Authority, Claim, Extraction, Facts
from changegraph.ontology.records import CodeSample, Coverage, Evidence, Excerpt
from changegraph.ontology.remarks import Remark
from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation, Role, Status

_VALUES_OF = {
    record: attrgetter(*(field.name for field in fields(record)))
    for record in (Extraction, Coverage, Facts, Claim, Evidence, Excerpt, CodeSample)
}
_ENCODER = json.JSONEncoder(
    separators=(",", ":"), check_circular=False, default=lambda record: _VALUES_OF[type(record)](record)
)
_AUTHORITIES = {int(authority): authority for authority in Authority}


def encode(extraction: Extraction) -> str:
    """ASCII, with no tab and no line end."""
    return _ENCODER.encode(extraction)


def decode(text: str) -> Extraction:
    coverage, facts, claims, excerpts, warnings = json.loads(text)
    return Extraction(
        _coverage(coverage),
        tuple(map(_facts, facts)),
        tuple(map(_claim, claims)),
        tuple(map(_excerpt, excerpts)),
        tuple(warnings),
    )


def _coverage(values: list[Any]) -> Coverage:
    source, form, projects, releases, known_until, cut_off, missing, known_from = values
    return Coverage(
        intern(source),
        form,
        _shared(projects),
        tuple(releases),
        known_until,
        cut_off,
        tuple(missing),
        known_from,
    )


def _facts(values: list[Any]) -> Facts:
    key, source, line, authority, node_type, title, status, date = values[:8]
    kinds, releases, components, files, credits, same_as, url, as_of = values[8:]
    return Facts(
        intern(key),
        intern(source),
        line,
        _AUTHORITIES[authority],
        node_type and NodeType(node_type),
        title,
        status and Status(status),
        date,
        tuple(map(Kind, kinds)),
        _shared(releases),
        _shared(components),
        _shared(files),
        tuple(credits),
        tuple(same_as),
        url,
        as_of,
    )


def _claim(values: list[Any]) -> Claim:
    subject, relation, target, evidence, basis, *rest = values
    return Claim(intern(subject), Relation(relation), target, _evidence(evidence), Basis(basis), *rest)


def _excerpt(values: list[Any]) -> Excerpt:
    evidence, text, role, project, described, headings, release, date, code, remarks = values[:10]
    return Excerpt(
        _evidence(evidence),
        text,
        Role(role),
        project,
        _shared(described),
        _shared(headings),
        release,
        date,
        tuple(CodeSample(*sample) for sample in code),
        tuple(map(Remark.from_json, remarks)),
    )


def _evidence(values: list[Any]) -> Evidence:
    source, line, end_line, quote, rule = values
    return Evidence(intern(source), line, end_line, quote, intern(rule))


def _shared(texts: list[str]) -> tuple[str, ...]:
    """A long history repeats the same few paths and names."""
    return tuple(map(intern, texts)) if texts else ()
