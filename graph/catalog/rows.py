"""How records are laid out in the catalog's tables. Part of the workspace format."""

import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any

from changegraph.ontology import keys
from changegraph.ontology.records import CodeSample, Coverage, Edge, Evidence, Excerpt, Node, Place, Report
from changegraph.ontology.remarks import Remark
from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation, Role, Status

FILE_NAME = "catalog.sqlite"

TABLES = """
CREATE TABLE nodes (key TEXT PRIMARY KEY, type TEXT, project TEXT, status TEXT, date TEXT, details TEXT);
CREATE TABLE facets (facet TEXT, value TEXT, key TEXT, PRIMARY KEY (facet, value, key)) WITHOUT ROWID;
CREATE TABLE edges (subject TEXT, relation TEXT, object TEXT, details TEXT,
                    UNIQUE (subject, relation, object));
CREATE TABLE excerpts (id INTEGER PRIMARY KEY, project TEXT, release TEXT, date TEXT, details TEXT);
CREATE TABLE remarks (excerpt INTEGER PRIMARY KEY, details TEXT);
CREATE TABLE descriptions (key TEXT, excerpt INTEGER, PRIMARY KEY (key, excerpt)) WITHOUT ROWID;
CREATE TABLE coverage (source TEXT PRIMARY KEY, details TEXT);
CREATE TABLE taxonomies (source TEXT PRIMARY KEY, turtle TEXT);
"""
INDEXES = """
CREATE INDEX nodes_by_type ON nodes (type, project, date);
CREATE INDEX edges_by_object ON edges (object, relation);
CREATE INDEX prose_by_place ON excerpts (json_extract(details, '$[0][0]'), json_extract(details, '$[0][1]'))
    WHERE json_extract(details, '$[2]') = 'prose';
"""

Row = tuple[Any, ...]

_API_SEPARATOR = re.compile(r"::|\.")
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def api_path(name: str) -> list[str]:
    return _API_SEPARATOR.split(name.removesuffix("!")) if not name.startswith("-") else [name]


def acronym(leaf: str) -> str | None:
    """`scaled_dot_product_attention` gives `sdpa`. Shorter ones would find too much."""
    words = [word for word in leaf.lower().split("_") if word]
    return "".join(word[0] for word in words) if len(words) >= 3 else None


def node_row(node: Node) -> Row:
    details = (
        node.title,
        node.aliases,
        node.kinds,
        node.releases,
        [(place.source, place.line, place.end_line) for place in node.passages],
        node.components,
        node.files,
        node.commits,
        node.broader,
        node.url,
        [(r.field, r.value, r.source, r.line, r.as_of) for r in node.disagreements],
    )
    return node.key, node.type, node.project, node.status, node.date, _encode(details)


def read_node(row: Row) -> Node:
    key, node_type, project, status, date, details = row
    title, aliases, kinds, releases, places, components, files, commits, broader, url, reports = json.loads(
        details
    )
    return Node(
        key,
        NodeType(node_type),
        project,
        title,
        tuple(aliases),
        status and Status(status),
        tuple(map(Kind, kinds)),
        date,
        tuple(releases),
        tuple(Place(*place) for place in places),
        tuple(components),
        tuple(files),
        tuple(commits),
        tuple(broader),
        url,
        tuple(Report(*report) for report in reports),
    )


def facet_rows(node: Node) -> Iterator[Row]:
    """The values by which a node can be found."""
    for facet, values in (
        ("alias", node.aliases),
        ("hash", node.commits),
        ("kind", node.kinds),
        ("release", node.releases),
        ("component", node.components),
        ("file", node.files),
    ):
        for value in values:
            yield facet, value, node.key
    if node.type in (NodeType.PULL_REQUEST, NodeType.ISSUE):
        yield "number", node.key.rpartition("#")[2], node.key
    elif node.type is NodeType.API:
        leaf = api_path(keys.parts_of(node.key).name)[-1]
        yield "leaf", leaf.lower(), node.key
        if letters := acronym(leaf):
            yield "acronym", letters, node.key


def _evidence_row(evidence: Evidence) -> Row:
    return evidence.source, evidence.line, evidence.end_line, evidence.quote, evidence.rule


def edge_row(edge: Edge) -> Row:
    details = (
        edge.basis,
        edge.confidence,
        edge.bound,
        [_evidence_row(item) for item in edge.evidence],
        edge.releases,
        edge.date,
    )
    return edge.subject, edge.relation, edge.object, _encode(details)


def read_edge(row: Row) -> Edge:
    subject, relation, target, details = row
    basis, confidence, bound, evidence, *placed = json.loads(details)
    quotes = tuple(Evidence(*item) for item in evidence)
    releases, date = placed or ((), None)
    return Edge(
        subject, Relation(relation), target, Basis(basis), confidence, bound, quotes, tuple(releases), date
    )


def excerpt_row(excerpt: Excerpt) -> Row:
    """The id is a hash of the content, so it does not depend on what else was ingested."""
    code = [(sample.label, sample.text) for sample in excerpt.code]
    details = _encode(
        (
            _evidence_row(excerpt.evidence),
            excerpt.text,
            excerpt.role,
            excerpt.keys,
            excerpt.headings,
            code,
            excerpt.kinds,
        )
    )
    content = f"{excerpt.project}\0{excerpt.release}\0{excerpt.date}\0{details}"
    number = int.from_bytes(hashlib.blake2b(content.encode(), digest_size=8).digest()) >> 1
    return number, excerpt.project, excerpt.release, excerpt.date, details


def read_excerpt(row: Row) -> Excerpt:
    _, project, release, date, details = row
    evidence, text, role, described, headings, code, *kinds = json.loads(details)
    samples = tuple(CodeSample(*sample) for sample in code)
    return Excerpt(
        Evidence(*evidence),
        text,
        Role(role),
        project,
        tuple(described),
        tuple(headings),
        release,
        date,
        samples,
        kinds=tuple(map(Kind, *kinds)) if kinds else (),
    )


def remarks_row(number: int, excerpt: Excerpt) -> Row:
    return number, _encode(excerpt.remarks)


def read_remarks(details: str) -> tuple[Remark, ...]:
    return tuple(map(Remark.from_json, json.loads(details)))


def coverage_row(c: Coverage) -> Row:
    details = (c.format, c.projects, c.releases, c.known_until, c.cut_off, c.missing_sections, c.known_from)
    return c.source, _encode(details)


def read_coverage(row: Row) -> Coverage:
    form, projects, releases, until, cut_off, missing, since = json.loads(row[1])
    return Coverage(row[0], form, tuple(projects), tuple(releases), until, cut_off, tuple(missing), since)
