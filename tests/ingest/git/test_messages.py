"""What commit messages state, and what is searched of them."""

from pathlib import Path

import pytest

from changegraph.ingest.git import reading
from changegraph.ingest.git.records import Commit, Request, State
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.repository.log import LONGEST_MESSAGE, Logged, without_addresses

BLOCKS = (Path(__file__).parent / "fixtures/messages.txt").read_text(encoding="utf-8").split("\n=== ")[1:]
CASES = dict(block.strip().split("\n", 1) for block in BLOCKS)
TAXONOMY = Taxonomy.load()


def extracted(message):
    commit = Commit(Logged("1a" * 20, 0, message), None, (), None, {}, (), False)
    return reading.extract(commit.source(State(Request(), "mill"), "mill"), TAXONOMY, None)


def test_stated_lineage(clone, ingested):
    clone.git("remote", "add", "origin", "https://github.com/grain/mill")
    old = clone.commit("Narrow the mesh of the sieve (#5)")
    clone.git("tag", "v1.0.0")
    oil = clone.commit("Oil the wheel")
    expected, hashes = {}, {}
    for name, case in CASES.items():
        message, _, edges = case.rpartition("\n>")
        edges = edges.replace("LAST", f"@{clone.git('rev-parse', 'HEAD')[:12]}")
        hashes[name] = clone.commit(message.replace("OLD", old[:12]).replace("OIL", oil), on="2026-06-01")
        expected[name] = set(filter(None, edges.strip().replace("OIL", f"@{oil[:12]}").split("; ")))
    graph = ingested(clone, since="2026-06-01")
    found = {
        name: {f"{relation} {target.removeprefix('mill')}" for relation, target in graph.edges(digits)}
        for name, digits in hashes.items()
    }
    assert found == expected
    culprit = graph.node(old)
    assert (culprit.title, culprit.date) == ("Narrow the mesh of the sieve", "2026-01-02")
    assert culprit.releases == ("mill@v1.0.0",)


@pytest.mark.parametrize("before", ["Rye was stuck.", "Rye was stuck, see #3."])
def test_evidence_is_the_line_as_written(before):
    claims = extracted(f"Widen the mesh\n\n{before}\n\nFixes #4\nAcked-by: A Miller").claims
    (at,) = (claim.evidence for claim in claims if claim.relation == "closes")
    assert (at.source, at.line, at.end_line, at.quote) == ("mill@1a1a1a1a1a1a", 5, 5, "Fixes #4")


def test_apis_and_hardware():
    claims = extracted("Deprecate `mill.soak`\n\nThis fixes a stall on H100.").claims
    assert {("deprecates", "api:mill:mill.soak"), ("affects-hardware", "hw:h100")} <= {
        (claim.relation, claim.object) for claim in claims
    }


def test_what_a_cited_change_did_is_not_this_ones_doing():
    claims = extracted("Widen the mesh\n\n`mill.soak` was removed in #3.").claims
    assert {claim.relation for claim in claims} <= {"references", "mentions"}


def test_only_the_authors_words_are_searched():
    (excerpt,) = extracted(
        "Widen the mesh\n\nSummary: Rye was\nstuck.\n\n* Widen the mesh\n\n```\nE: jam\n```\n\n"
        "Test Plan: ran it\n\nFixes #4\nSigned-off-by: A Miller"
    ).excerpts
    assert excerpt.text == "Widen the mesh\nRye was stuck."
    assert [sample.text.strip() for sample in excerpt.code] == ["E: jam"]


def test_odd_messages(clone, ingested):
    empty = clone.commit("")
    clone.git("config", "i18n.commitEncoding", "ISO-8859-1")
    latin = clone.commit("Mühle\r\n\r\nFixes #4\r\n".encode("latin-1"), {"a\nb.c": "1"})
    graph = ingested(clone)
    assert graph.node(empty).date == "2026-01-02"
    assert (graph.node(latin).title, graph.node(latin).files) == ("Mühle", ("a\nb.c",))
    assert graph.edges(latin) == {("closes", "mill#4")}


@pytest.mark.parametrize(
    "unit", ["a@", "```\n", "<!--\n", '1a2b3c4d ("', "Fixes #1\n", " ", 'Revert "', "[1] "]
)
def test_hostile_messages_end(unit):
    filler = unit * (LONGEST_MESSAGE // len(unit) // 4)
    assert extracted(without_addresses(f"{filler}x\n\n{filler}x")).facts
