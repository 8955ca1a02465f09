"""A catalog of format 1, copied into today's tables. Excerpts keep their ids, so its indexes fit."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from changegraph.graph.catalog import rows, writing
from changegraph.graph.catalog.texts import Stowage, address
from changegraph.ontology.records import CodeSample, Edge, Evidence, Excerpt, Node
from changegraph.ontology.remarks import Remark
from changegraph.ontology.sources import Source
from changegraph.ontology.vocabulary import Basis, Relation, Role


def convert(old_folder: Path, folder: Path, annotate: Callable[[Excerpt], Excerpt]) -> None:
    """`annotate` gives an excerpt its remarks, which the first release did not store."""
    uri = f"{(old_folder / rows.FILE_NAME).resolve().as_uri()}?immutable=1"
    with closing(sqlite3.connect(uri, uri=True)) as old, closing(writing.open_draft(folder)) as new, new:
        has_remarks = old.execute("SELECT 1 FROM sqlite_master WHERE name = 'remarks'").fetchone()
        remarks = dict(old.execute("SELECT * FROM remarks")) if has_remarks else {}
        stowage, excerpts = Stowage(), {}
        for row in old.execute("SELECT * FROM excerpts"):
            excerpt = _excerpt(row, remarks.get(row[0], "[]"))
            excerpts[row[0]] = _stowed(excerpt if has_remarks else annotate(excerpt), stowage)
        writing.write_catalog(
            new,
            map(_node, old.execute("SELECT * FROM nodes")),
            [_edge(row, stowage) for row in old.execute("SELECT * FROM edges")],
            excerpts,
            map(rows.read_coverage, old.execute("SELECT * FROM coverage")),
            [Source(name, turtle) for name, turtle in old.execute("SELECT * FROM taxonomies")],
        )
        new.executemany("INSERT INTO texts VALUES (?,?)", enumerate(stowage.texts))


def _node(row: rows.Row) -> Node:
    title, aliases, kinds, releases, _, components, files, commits, broader, url, reports = json.loads(row[5])
    lists = json.dumps((aliases, kinds, releases, components, files, commits, broader, reports))
    return rows.read_node((*row[:5], None, title, url, lists))


def _edge(row: rows.Row, stowage: Stowage) -> Edge:
    subject, relation, target, details = row
    basis, confidence, bound, quotes = json.loads(details)[:4]
    evidence = tuple(
        Evidence(source, line, end_line, address(*stowage.span(quote)), rule)
        for source, line, end_line, quote, rule in quotes
    )
    return Edge(subject, Relation(relation), target, Basis(basis), confidence, bound, evidence)


def _excerpt(row: rows.Row, remarks: str) -> Excerpt:
    _, project, release, date, details = row
    evidence, text, role, described, headings, code = json.loads(details)[:6]
    return Excerpt(
        Evidence(*evidence),
        text,
        Role(role),
        project,
        tuple(described),
        tuple(headings),
        release,
        date,
        tuple(CodeSample(*sample) for sample in code),
        tuple(map(Remark.from_json, json.loads(remarks))),
    )


def _stowed(excerpt: Excerpt, stowage: Stowage) -> Excerpt:
    quote = excerpt.evidence.quote
    return replace(
        excerpt,
        evidence=replace(excerpt.evidence, quote=address(*stowage.span(quote))),
        text=address(*stowage.span(excerpt.text, quote)),
        code=tuple(CodeSample(each.label, address(*stowage.span(each.text))) for each in excerpt.code),
    )
