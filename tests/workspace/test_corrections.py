import pytest

from changegraph import KnowledgeBase
from changegraph.errors import InputError


@pytest.fixture
def knowledge(own_mill):
    return KnowledgeBase(own_mill / ".changegraph")


def edges(knowledge, relation):
    return {(edge.subject, edge.object): edge for edge in knowledge.edges(relations=[relation]).edges}


def test_corrections_survive_ingest_and_rebuild(knowledge, own_mill):
    knowledge.link("436", "fixes-regression-of", "431", reason="found by bisecting")
    knowledge.unlink("418", "fixes-regression-of", "415", reason="it was older")
    with (own_mill / "CHANGELOG.md").open("a") as changelog:
        changelog.write("- Oil the door (#389)\n")
    knowledge.ingest(own_mill, embed=False)
    knowledge.rebuild(embed=False)
    found = edges(knowledge, "fixes-regression-of")
    assert ("mill#418", "mill#415") not in found
    linked = found["mill#436", "mill#431"]
    assert (linked.basis, linked.evidence[0].quote) == ("manual", "found by bisecting")
    assert knowledge.validate().problems == ()


def test_a_later_correction_replaces_an_earlier_one(knowledge, own_mill):
    knowledge.link("436", "follows-up", "431", reason="a guess")
    knowledge.unlink("436", "follows-up", "431", reason="a wrong guess")
    assert ("mill#436", "mill#431") not in edges(knowledge, "follows-up")
    saved = (own_mill / ".changegraph/corrections.txt").read_text().splitlines()
    assert saved[1:] == ["unlink mill#436 follows-up mill#431 a wrong guess"]


def test_a_committed_file_applies_in_a_fresh_workspace_and_follows_a_former_key(own_mill):
    (own_mill / "fresh").mkdir()
    line = "link mill#460 follows-up mill@1a2b3c4 the author's own words\r\n"
    (own_mill / "fresh/corrections.txt").write_text(line, encoding="utf-16")
    knowledge = KnowledgeBase(own_mill / "fresh")
    knowledge.ingest(own_mill / "review.md", embed=False)
    assert edges(knowledge, "follows-up")["mill#460", "mill#450"].basis == "manual"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("lnk a b c", "write it as"),
        ("link 12 reverts mill#1", "no key"),
        ("link mill#2 undoes mill#1", "reverts"),
    ],
)
def test_a_bad_line_is_named(knowledge, own_mill, line, message):
    (own_mill / ".changegraph/corrections.txt").write_text(f"\n{line}\n")
    with pytest.raises(InputError, match=rf"corrections\.txt:2: .*{message}"):
        knowledge.rebuild()


def test_an_edge_that_the_vocabulary_forbids_is_refused(knowledge):
    with pytest.raises(InputError, match="cannot have the relation"):
        knowledge.link("436", "removes", "431", reason="a slip")


def test_an_absent_edge_cannot_be_denied(knowledge):
    with pytest.raises(InputError, match="no edge"):
        knowledge.unlink("398", "fixes-regression-of", "415", reason="the wrong way round")


def test_explain_leads_from_an_edge_to_its_rule(mill):
    evidence = edges(mill, "fixes-regression-of")["mill#415", "mill#398"].evidence[0]
    (explanation,) = mill.explain(evidence.source, evidence.line)
    claims = {(claim.subject, claim.object): claim.evidence.rule for claim in explanation.claims}
    assert claims["mill#415", "mill#398"] == evidence.rule
    assert "#398" in [mention.text for mention in explanation.mentions]


def test_a_users_taxonomy_is_a_source(graph_of):
    turtle = """
        @prefix cg: <urn:changegraph:term:> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        <urn:changegraph:node:hw%3Aquern9> a cg:Hardware ; skos:prefLabel "Quern9" .
    """
    knowledge = graph_of(
        {"a.md": "# mill 1.0.0\n\n- Add a sieve, which requires a Quern9 (#1)\n", "hw.ttl": turtle}
    )
    assert list(edges(knowledge, "requires-hardware")) == [("mill#1", "hw:quern9")]
