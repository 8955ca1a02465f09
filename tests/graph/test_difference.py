"""Patches of made-up extractions, sparse enough that most sources lie outside what an edit reaches."""

import random
import sqlite3
from contextlib import closing

import pytest

from changegraph.graph.archive import Archive, Filed, codec
from changegraph.graph.archive.difference import Side, find_difference
from changegraph.graph.catalog.patching import patch_catalog
from changegraph.graph.catalog.writing import write_catalog
from changegraph.graph.resolution import resolve
from changegraph.graph.store import open_store
from changegraph.graph.store_patching import patch_store
from changegraph.ontology.claims import Authority, Claim, Correction, Extraction, Facts
from changegraph.ontology.records import CodeSample, Coverage, Evidence, Excerpt
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation, Role, Status

SOURCES = 50
STEPS = 40


class Author:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.pick = self.dice.choice

    def some(self, make, *counts):
        return tuple(make() for _ in range(self.pick(counts)))

    def project(self):
        return self.pick(["mill"] * 30 + ["acme/mill", "oven", "acme/oven"])

    def number(self):
        return f"{self.project()}#{self.dice.randint(1, 90)}"

    def commit(self):
        digits = f"{self.dice.randint(1, 60):07}{self.pick('aaab')}{'c' * 32}"
        return f"{self.project()}@{digits[: self.pick([7, 9, 12, 40])]}"

    def change(self):
        return self.pick([self.number, self.number, self.commit, self.differential])()

    def differential(self):
        return f"mill@D{self.dice.randint(1, 9)}"

    def release(self):
        return f"mill@v1.{self.dice.randint(0, 25)}{self.pick(['', '.0'])}"

    def api(self):
        return f"api:{self.project()}:f{self.dice.randint(1, 4)}"

    def date(self):
        return self.pick([None, "2026-01-01", "2026-02-02"])

    def statement(self, subject):
        subject, relation, target = self.pick(
            [
                (subject, Relation.REFERENCES, self.change()),
                (subject, Relation.CLOSES, self.number()),
                (subject, Relation.FIXES_REGRESSION_OF, self.pick([self.change, self.release])()),
                (self.change(), Relation.REVERTS, self.change()),
                (subject, self.pick([Relation.MENTIONS, Relation.REMOVES]), self.api()),
                (
                    subject,
                    Relation.AFFECTS_HARDWARE,
                    self.pick(["hw:h100", "hw:sm_90", "hw:sm130", "hw:a100"]),
                ),
                (self.api(), Relation.SUPERSEDES, self.api()),
            ]
        )
        return subject, relation, target

    def extraction(self, name):
        def evidence():
            source = self.pick([name] * 6 + ["mill@abcdefabcdef", "https://example.org/1"])
            return Evidence(source, 1, 1, f"quote {self.dice.randint(1, 3)}", "rule")

        is_entry = self.dice.random() < 0.4
        key = f"entry:mill:{self.dice.randint(1, 30)}" if is_entry else self.change()
        own = Facts(
            key,
            name,
            1,
            self.pick(list(Authority)),
            title=f"Title of {name}",
            status=self.pick([None, *Status]),
            date=self.date(),
            kinds=self.some(lambda: self.pick(list(Kind)), 0, 1),
            releases=self.some(self.release, 0, 1),
            components=self.some(lambda: f"part{self.dice.randint(1, 20)}", 0, 1),
            files=self.some(lambda: f"{self.dice.randint(1, 30)}.c", 0, 2),
            credits=self.some(self.change, 0, 1, 2) if is_entry else (),
            same_as=() if is_entry else self.some(self.change, 0, 1),
        )
        facts = (
            own,
            *self.some(
                lambda: Facts(self.number(), name, 2, self.pick(list(Authority)), NodeType.ISSUE), 0, 1
            ),
            *self.some(lambda: Facts(self.release(), name, 3, date=self.date()), 0, 0, 1),
            *self.some(
                lambda: Facts("project:mill", name, 4, url="https://example.org/acme/mill"), *[0] * 40, 1
            ),
        )
        claims = self.some(lambda: Claim(*self.statement(key), evidence(), self.pick(list(Basis))), 0, 1, 3)
        described = (key, *self.some(self.release, 0, 0, 0, 1))
        at, release = Evidence(name, 1, 1, "all", "entry"), self.pick([None, self.release()])
        excerpt = Excerpt(
            at, "text", Role.ENTRY, "mill", described, (), release, None, (CodeSample("", "x"),)
        )
        covered = self.some(self.release, 0, 0, 1)
        coverage = Coverage(self.pick([name, "clone"]), "made up", ("mill",), covered, self.date())
        return Extraction(coverage, facts, claims, self.some(lambda: excerpt, 0, 1, 1))

    def corrections(self):
        def correction():
            line = self.dice.randint(1, 3)
            return Correction(
                self.pick([True, False]), *self.statement(self.change()), "why", "ours.txt", line
            )

        return self.some(correction, 0, 1, 3)


def tables(folder):
    with closing(sqlite3.connect(folder / "catalog.sqlite")) as database:
        names = ("nodes", "facets", "edges", "excerpts", "descriptions", "coverage")
        return {(name, *row) for name in names for row in database.execute(f"SELECT * FROM {name}")}


def rewrite(folder, graph):
    folder.mkdir(exist_ok=True)
    (folder / "catalog.sqlite").unlink(missing_ok=True)
    write_catalog(folder, graph)


def steps(seed, folder, taxonomy, count):
    """Each edit's graph, with its difference and what that did to the catalog in `folder`, if it had one."""
    author, corrections = Author(seed), ()
    held = {f"s{number:02}": author.extraction(f"s{number:02}") for number in range(SOURCES)}
    with closing(Archive(folder)) as archive:
        for name, extraction in held.items():
            archive.add(name, Filed.of(extraction))
        rewrite(folder, graph := resolve(list(held.values()), taxonomy))
        yield graph, None, None
        for _ in range(count):
            names = sorted(set(author.some(lambda: f"s{author.dice.randrange(SOURCES):02}", 0, 1, 1, 2)))
            before = Side(archive.extractions(names), archive.summaries(), corrections)
            for name, extraction in before.edited.items():
                assert held.pop(name) == extraction
                archive.remove(name, extraction)
            edited = {name: author.extraction(name) for name in names if author.dice.random() < 0.7}
            for name, extraction in edited.items():
                archive.add(name, Filed.of(extraction))
            held |= edited
            corrections = corrections if names else author.corrections()
            after = Side(edited, archive.summaries(), corrections)
            graph = resolve([held[name] for name in sorted(held)], taxonomy, corrections)
            if difference := find_difference(archive, before, after, taxonomy, SOURCES):
                yield graph, difference, patch_catalog(folder, difference)
            else:
                rewrite(folder, graph)
                yield graph, None, None


@pytest.fixture(scope="module")
def taxonomy():
    return Taxonomy.load()


@pytest.mark.parametrize("seed", range(4))
def test_a_patched_catalog_equals_a_fresh_one(seed, tmp_path, taxonomy):
    partial = 0
    for graph, difference, _ in steps(seed, tmp_path, taxonomy, STEPS):
        if difference:
            rewrite(tmp_path / "fresh", graph)
            assert tables(tmp_path) ^ tables(tmp_path / "fresh") == set()
            assert difference.after.warnings == graph.warnings
            partial += len(difference.after.edges) < len(graph.edges)
    assert partial > STEPS // 4


@pytest.mark.parametrize("seed", range(2))
def test_a_patched_store_equals_a_fresh_one(seed, tmp_path, taxonomy, write_store):
    for number, (graph, difference, patched) in enumerate(steps(seed, tmp_path, taxonomy, 15)):
        if difference:
            gone, new = (patched.gone_nodes, difference.gone_edges), (patched.new_nodes, difference.new_edges)
            count += patch_store(store, gone, new, taxonomy)  # noqa: F821 - the first step sets both
        else:
            count = write_store(store := tmp_path / f"rdf{number}", graph.nodes, graph.edges, taxonomy)
    assert count == write_store(tmp_path / "fresh", graph.nodes, graph.edges, taxonomy)
    patched, fresh = (
        {str(q) for q in open_store(f) if "_:" not in str(q)} for f in (store, tmp_path / "fresh")
    )
    assert patched ^ fresh == set()


def test_an_extraction_survives_its_encoding():
    for extraction in map(Author(0).extraction, ["a\tb", "Zoë\n", "\udc80"] * 10):
        text = codec.encode(extraction)
        assert repr(codec.decode(text)) == repr(extraction)
        assert text.isascii() and text.isprintable()
