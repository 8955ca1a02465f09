"""How records are laid out in the catalog's tables. Part of the workspace format.

A record that is written holds addresses in place of its texts (see `texts`); one that is read has the texts.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from changegraph.graph.catalog.texts import Texts, span_of
from changegraph.ontology import keys
from changegraph.ontology.records import CodeSample, Coverage, Edge, Evidence, Excerpt, Node, Place, Report
from changegraph.ontology.remarks import Remark
from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation, Role, Status

FILE_NAME = "catalog.sqlite"

TEXTS = "CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, text TEXT);"
_QUOTE = "source TEXT, line INT, end_line INT, quote_id INT, quote_start INT, quote_end INT, rule TEXT"
TABLES = {
    "nodes": """(key TEXT PRIMARY KEY, type TEXT, project TEXT, status TEXT, date TEXT, opened TEXT,
                 title TEXT, url TEXT, lists TEXT)""",
    "facets": "(facet TEXT, value TEXT, key TEXT, PRIMARY KEY (facet, value, key)) WITHOUT ROWID",
    "edges": """(id INTEGER PRIMARY KEY, subject TEXT, relation TEXT, object TEXT, basis TEXT,
                 confidence REAL, bound TEXT, releases TEXT, date TEXT,
                 UNIQUE (subject, relation, object))""",
    "evidence": f"(edge INT, position INT, {_QUOTE}, PRIMARY KEY (edge, position)) WITHOUT ROWID",
    "excerpts": f"""(id INTEGER PRIMARY KEY, {_QUOTE}, text_id INT, text_start INT, text_end INT, role TEXT,
                     project TEXT, release TEXT, date TEXT, lists TEXT)""",
    "descriptions": "(key TEXT, excerpt INT, PRIMARY KEY (key, excerpt)) WITHOUT ROWID",
    "coverage": "(source TEXT PRIMARY KEY, details TEXT)",
    "taxonomies": "(source TEXT PRIMARY KEY, turtle TEXT)",
}
INDEXES = """
CREATE INDEX nodes_by_type ON nodes (type, project, date);
CREATE INDEX edges_by_object ON edges (object, relation);
CREATE INDEX prose_by_place ON excerpts (source, line) WHERE role = 'prose';
"""
DISPUTE = "dispute"  # a facet: the sources that a node's disagreements point into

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
    """Its passages are the places of the excerpts that describe it."""
    reports = [(r.field, r.value, r.source, r.line, r.as_of) for r in node.disagreements]
    lists = (node.aliases, node.kinds, node.releases, node.components, node.files, node.commits, node.broader)
    plain = node.key, node.type.value, node.project, node.status and node.status.value, node.date, node.opened
    return *plain, node.title, node.url, _encode((*lists, reports, *node.authors))


def read_node(row: Row, passages: tuple[Place, ...] = ()) -> Node:
    key, node_type, project, status, date, opened, title, url, lists = row
    aliases, kinds, releases, components, files, commits, broader, reports, *authors = json.loads(lists)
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
        passages,
        tuple(components),
        tuple(files),
        tuple(commits),
        tuple(broader),
        url,
        tuple(Report(*report) for report in reports),
        opened,
        tuple(authors),
    )


def facet_rows(node: Node) -> Iterator[Row]:
    """The values by which a node can be found."""
    for facet, values in (
        ("alias", node.aliases),
        ("hash", node.commits),
        ("kind", map(str, node.kinds)),
        ("release", node.releases),
        ("component", node.components),
        ("file", node.files),
    ):
        for value in values:
            yield facet, value, node.key
    for report in node.disagreements:
        yield DISPUTE, report.source, node.key
    if node.type in (NodeType.PULL_REQUEST, NodeType.ISSUE):
        yield "number", node.key.rpartition("#")[2], node.key
    elif node.type is NodeType.API:
        leaf = api_path(keys.parts_of(node.key).name)[-1]
        yield "leaf", leaf.lower(), node.key
        if letters := acronym(leaf):
            yield "acronym", letters, node.key


def quote_row(evidence: Evidence) -> Row:
    return evidence.source, evidence.line, evidence.end_line, *span_of(evidence.quote), evidence.rule


def read_quote(row: Row, texts: Texts) -> Evidence:
    return Evidence(row[0], row[1], row[2], texts[row[3:6]], row[6])


def edge_row(number: int, edge: Edge) -> Row:
    triple = edge.subject, edge.relation.value, edge.object
    return number, *triple, edge.basis.value, edge.confidence, edge.bound, _listed(edge.releases), edge.date


@lru_cache(maxsize=256)
def _listed(releases: tuple[str, ...]) -> str | None:
    return _encode(releases) if releases else None


def read_edge(row: Row, evidence: tuple[Evidence, ...]) -> Edge:
    _, subject, relation, target, basis, confidence, bound, releases, date = row
    stated_in = tuple(json.loads(releases)) if releases else ()
    return Edge(
        subject, Relation(relation), target, Basis(basis), confidence, bound, evidence, stated_in, date
    )


def excerpt_id(excerpt: Excerpt) -> int:
    """A hash of the content, so it depends neither on what else was ingested nor on lines added above."""
    content = f"{excerpt.anchor} {excerpt.project} {excerpt.release} {' '.join(excerpt.keys)}"
    return int.from_bytes(hashlib.blake2b(content.encode(), digest_size=8).digest()) >> 1


def excerpt_row(number: int, excerpt: Excerpt) -> Row:
    code = [(sample.label, *map(int, span_of(sample.text))) for sample in excerpt.code]
    lists = _encode((excerpt.keys, excerpt.headings, code, excerpt.kinds, excerpt.remarks))
    placed = excerpt.role.value, excerpt.project, excerpt.release, excerpt.date
    return number, *quote_row(excerpt.evidence), *span_of(excerpt.text), *placed, lists


def texts_of_excerpt(row: Row, lists: list[Any]) -> list[int]:
    return [row[4], row[8], *(sample[1] for sample in lists[2])]


def read_excerpt(row: Row, lists: list[Any], texts: Texts, *, with_remarks: bool) -> Excerpt:
    """`lists` is the row's last column, decoded."""
    role, project, release, date = row[11:15]
    described, headings, code, kinds, remarks = lists
    return Excerpt(
        read_quote(row[1:8], texts),
        texts[row[8:11]],
        Role(role),
        project,
        tuple(described),
        tuple(headings),
        release,
        date,
        tuple(CodeSample(label, texts[number, start, end]) for label, number, start, end in code)
        if code
        else (),
        tuple(map(Remark.from_json, remarks)) if with_remarks else (),
        tuple(map(Kind, kinds)),
    )


def coverage_row(c: Coverage) -> Row:
    details = (c.format, c.projects, c.releases, c.known_until, c.cut_off, c.missing_sections, c.known_from)
    return c.source, _encode((*details, c.entries))


def read_coverage(row: Row) -> Coverage:
    form, projects, releases, until, cut_off, missing, *rest = json.loads(row[1])
    return Coverage(row[0], form, tuple(projects), tuple(releases), until, cut_off, tuple(missing), *rest)
