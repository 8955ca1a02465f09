"""Patches of made-up extractions, sparse enough that most sources lie outside what an edit reaches."""

import random
from contextlib import closing
from dataclasses import replace

import pytest

from changegraph.graph.archive import Archive, Filed, codec, in_order
from changegraph.graph.archive.difference import find_difference
from changegraph.graph.catalog import Catalog
from changegraph.graph.catalog.patching import disputed_in, patch_catalog
from changegraph.graph.catalog.writing import numbered, open_draft, write_catalog
from changegraph.graph.rdf_size import count_triples
from changegraph.graph.resolution import resolve
from changegraph.ontology.claims import Authority, Claim, Correction, Extraction, Facts, Piece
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
        owner = self.pick(["mill"] * 8 + ["oven", "mill/core"])
        return f"{owner}@v1.{self.dice.randint(0, 25)}{self.pick(['', '.0'])}"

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
        claims = self.some(
            lambda: Claim(
                *self.statement(key),
                evidence(),
                self.pick(list(Basis)),
                release=self.pick([None, *own.releases]),
            ),
            0,
            1,
            3,
        )
        described = (key, *self.some(self.release, 0, 0, 0, 1))
        at, release = Evidence(name, 1, 1, "all", "entry"), self.pick([None, self.release()])
        excerpt = Excerpt(
            at, "text", Role.ENTRY, "mill", described, (), release, None, (CodeSample("", "x"),)
        )
        covered = self.some(self.release, 0, 0, 1)
        coverage = Coverage(
            self.pick([name, "clone"]), "made up", (self.pick(["mill"] * 5 + ["oven"]),), covered, self.date()
        )
        return Extraction(coverage, facts, claims, self.some(lambda: excerpt, 0, 1, 1))

    def corrections(self):
        def correction():
            line = self.dice.randint(1, 3)
            return Correction(
                self.pick([True, False]), *self.statement(self.change()), "why", "ours.txt", line
            )

        return self.some(correction, 0, 1, 3)


def contents(folder):
    with closing(Catalog(folder)) as catalog:
        excerpts = catalog.excerpts(with_remarks=True).items()
        rows = (row for name in ("facets", "descriptions") for row in catalog.query(f"SELECT * FROM {name}"))
        return {*catalog.each_node(), *catalog.each_edge(), *excerpts, *catalog.coverage, *rows}


def edit(folder, edited, corrections, taxonomy, *, may_patch):
    """Returns the difference, if it was applied as a patch."""
    folder.mkdir(exist_ok=True)
    with closing(open_draft(folder)) as database, database:
        archive = Archive(database)
        for name, extraction in edited.items():
            archive.replace(name, [Filed.of(Piece(extraction))] if extraction else [])
        archive.settle()
        sides = archive.swap_corrections(corrections)
        difference = may_patch and find_difference(
            archive, sides, disputed_in(database, edited), taxonomy, SOURCES
        )
        archive.tidy()
        if difference:
            patch_catalog(database, difference)
        else:
            graph = resolve(in_order(archive.extractions()), taxonomy, sides[1])
            write_catalog(database, graph.nodes, graph.edges, numbered(graph.excerpts), graph.coverage)
    return difference


@pytest.fixture(scope="module")
def taxonomy():
    return Taxonomy.load()


@pytest.mark.parametrize("seed", range(4))
def test_a_patched_catalog_equals_a_fresh_one(seed, tmp_path, taxonomy):
    author, corrections, partial = Author(seed), (), 0
    held = {f"s{number:02}": author.extraction(f"s{number:02}") for number in range(SOURCES)}
    edit(tmp_path, held, corrections, taxonomy, may_patch=False)
    for step in range(STEPS):
        names = sorted(set(author.some(lambda: f"s{author.dice.randrange(SOURCES):02}", 0, 1, 1, 2)))
        edited = {name: author.extraction(name) if author.dice.random() < 0.7 else None for name in names}
        held |= edited
        corrections = corrections if names else author.corrections()
        if difference := edit(tmp_path, edited, corrections, taxonomy, may_patch=True):
            edit(fresh := tmp_path / str(step), held, corrections, taxonomy, may_patch=False)
            assert contents(tmp_path) ^ contents(fresh) == set()
            graph = resolve([held[name] for name in sorted(held) if held[name]], taxonomy, corrections)
            assert difference.after.warnings == graph.warnings
            partial += len(difference.after.edges) < len(graph.edges)
    assert partial > STEPS // 4


def test_the_catalog_gives_back_the_graph_and_counts_its_triples(tmp_path, taxonomy, write_store):
    author = Author(7)
    held = {f"s{number:02}": author.extraction(f"s{number:02}") for number in range(SOURCES)}
    edit(tmp_path, held, corrections := author.corrections(), taxonomy, may_patch=False)
    graph, catalog = resolve(list(held.values()), taxonomy, corrections), Catalog(tmp_path)
    assert (list(catalog.each_node()), list(catalog.each_edge())) == (graph.nodes, graph.edges)
    assert set(catalog.excerpts().values()) == set(graph.excerpts)
    assert count_triples(catalog, taxonomy) == write_store(
        tmp_path / "rdf", graph.nodes, graph.edges, taxonomy
    )


def test_a_text_is_filed_once():
    extraction = Author(0).extraction("a")
    entry = Excerpt(
        Evidence("a", 1, 2, "- Oil it. Fix #1, #2.", "entry"), "Oil it. Fix #1, #2.", Role.ENTRY, "mill"
    )
    sentence = Evidence("a", 2, 2, "Fix #1, #2.", "rule")
    claims = tuple(Claim("mill#3", Relation.CLOSES, f"mill#{number}", sentence) for number in (1, 2))
    encoded, texts = codec.encode(replace(extraction, claims=claims, excerpts=(entry,)))
    assert (texts, "Fix" in encoded) == ([entry.evidence.quote], False)
    assert codec.decode(encoded).facts == extraction.facts
