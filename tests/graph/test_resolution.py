"""One node for each thing, whatever the sources call it."""

import pytest

from changegraph.graph.resolution import resolve
from changegraph.ontology.claims import Authority, Claim, Extraction, Facts
from changegraph.ontology.records import Coverage, Evidence, Excerpt
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import Basis, NodeType, Relation, Role, Status

TAXONOMY = Taxonomy.load()


def source(name, *records, project="mill", until=None, releases=()):
    def of(kind):
        return tuple(record for record in records if isinstance(record, kind))

    return Extraction(Coverage(name, "test", (project,), releases, until), of(Facts), of(Claim), of(Excerpt))


def quote(name="a.md", line=1):
    return Evidence(name, line, line, "words", "rule")


def entry(key, *credits):
    return (
        Facts(key, "a.md", 1, Authority.ENTRY, title="Widen the slot", credits=credits),
        Excerpt(quote(), "words", Role.ENTRY, "mill", (key,)),
    )


def resolved(*sources):
    graph = resolve(sources, TAXONOMY)
    assert graph == resolve(sources[::-1], TAXONOMY)
    return {node.key: node for node in graph.nodes}, {
        (e.subject, e.relation, e.object): e for e in graph.edges
    }


def test_an_entry_gives_its_facts_and_edges_to_each_pull_request_that_it_credits():
    removal = Claim("entry:mill:1", Relation.REMOVES, "api:mill:soak", quote())
    nodes, edges = resolved(source("a.md", *entry("entry:mill:1", "mill#1", "mill#2"), removal))
    assert nodes["mill#1"].title == nodes["mill#2"].title == "Widen the slot"
    assert "entry:mill:1" not in nodes
    assert {subject for subject, _, _ in edges} == {"mill#1", "mill#2"}


def test_an_entry_whose_number_proves_to_be_an_issue_becomes_its_own_node_and_closes_it():
    shown = source("b.md", Facts("mill#1", "b.md", 1, type=NodeType.ISSUE))
    nodes, edges = resolved(source("a.md", *entry("entry:mill:1", "mill#1")), shown)
    assert nodes["mill#1"].type is NodeType.ISSUE
    assert nodes["entry:mill:1"].title == "Widen the slot"
    assert list(edges) == [("entry:mill:1", Relation.CLOSES, "mill#1")]


def test_a_short_hash_grows_and_then_turns_out_to_be_a_pull_request():
    blame = source("a.md", Claim("mill#9", Relation.REVERTS, "mill@1a2b3c4", quote()))
    longer = source("b.md", Facts("mill@1a2b3c4d5e6f7a8b", "b.md", 1))
    squash = source("c.md", Facts("mill#5", "c.md", 1, same_as=("mill@1a2b3c4d5e",)))
    assert list(resolved(blame, longer)[1]) == [("mill#9", Relation.REVERTS, "mill@1a2b3c4d5e6f")]
    nodes, edges = resolved(blame, longer, squash)
    assert list(edges) == [("mill#9", Relation.REVERTS, "mill#5")]
    assert nodes["mill#5"].aliases == ("mill@1a2b3c4d5e6f",)


def test_a_prefix_of_two_hashes_joins_neither():
    hashes = ("mill@1a2b3c4", "mill@1a2b3c4aaaaa", "mill@1a2b3c4bbbbb")
    nodes, _ = resolved(source("a.md", *(Facts(key, "a.md", 1) for key in hashes)))
    assert set(hashes) <= nodes.keys()


def test_two_pull_requests_never_become_one_through_a_commit():
    claims = (Facts(key, "a.md", 1, same_as=("mill@1a2b3c4",)) for key in ("mill#1", "mill#2"))
    nodes, _ = resolved(source("a.md", *claims))
    assert (nodes["mill#1"].aliases, nodes["mill#2"].aliases) == (("mill@1a2b3c4",), ())


def test_a_release_is_spelled_as_its_heading_has_it():
    blame = Claim("mill#9", Relation.FIXES_REGRESSION_OF, "mill@v2.9", quote())
    _, edges = resolved(source("a.md", blame), source("b.md", releases=("mill@v2.9.0",)))
    assert [target for _, _, target in edges] == ["mill@v2.9.0"]


def test_two_owners_of_one_name_are_both_spelled_out():
    ours = source("a.md", Facts("north/mill#1", "a.md", 1), project="north/mill")
    theirs = source("b.md", Facts("south/mill#1", "b.md", 1), project="south/mill")
    assert "mill#1" in resolved(ours)[0]
    assert {"north/mill#1", "south/mill#1"} <= resolved(ours, theirs)[0].keys()


def test_citing_a_fork_does_not_rename_the_project():
    citing = Claim("north/mill#1", Relation.REFERENCES, "south/mill#1", quote())
    _, edges = resolved(source("a.md", citing, project="north/mill"))
    assert list(edges) == [("mill#1", Relation.REFERENCES, "south/mill#1")]


@pytest.mark.parametrize(
    ("earlier", "later", "holds"),
    [("open", "merged", "merged"), ("merged", "closed", "merged"), ("closed", "open", "open")],
)
def test_a_merge_is_final_and_otherwise_the_latest_word_holds(earlier, later, holds):
    september = source("z.md", Facts("mill#1", "z.md", 1, status=Status(earlier)), until="2026-09-30")
    october = source("a.md", Facts("mill#1", "a.md", 1, status=Status(later)), until="2026-10-31")
    node = resolved(september, october)[0]["mill#1"]
    assert node.status == holds
    assert {(r.value, r.as_of) for r in node.disagreements} == {
        (earlier, "2026-09-30"),
        (later, "2026-10-31"),
    }


def test_a_stated_edge_carries_no_inferred_evidence():
    stated = Claim("mill#2", Relation.FIXES_REGRESSION_OF, "mill#1", quote("a.md"))
    guessed = Claim("mill#2", Relation.FIXES_REGRESSION_OF, "mill#1", quote("b.md"), Basis.INFERRED, 0.7)
    (edge,) = resolved(source("a.md", stated), source("b.md", guessed))[1].values()
    assert (edge.basis, edge.confidence, edge.evidence) == (Basis.STATED, None, (quote("a.md"),))
