"""An advisory is a node, which its fixes close."""

import pytest

NOTES = """# Changelog

## 2.0.1 - 2026-03-09

- Fix a regression from the fix for CVE-2026-1234, which refused empty paths (#12)

## 2.0.0 - 2026-03-02

- Weigh each sack. Reject paths that leave the yard
  (cve-2026-1234, [advisory](https://forge.example/advisories/GHSA-ab12-cd34-ef56)) (#9)

## 1.0.0 - 2026-01-05

- Add the yard (#1)
"""
CVE, GHSA = "advisory:CVE-2026-1234", "advisory:GHSA-ab12-cd34-ef56"


@pytest.fixture
def knowledge(graph_of):
    return graph_of({"CHANGELOG.md": NOTES}, project="mill")


def test_a_fix_closes_it_and_a_later_repair_only_cites_it(knowledge):
    shown = knowledge.show("cve-2026-1234")
    assert (shown.node.key, shown.node.type) == (CVE, "advisory")
    listed = {each.title: [result.keys for result in each.results] for each in shown.sections}
    assert listed == {"Fixed by": [("mill#9",)], "Cited by": [("mill#12",)]}
    (evidence,) = next(edge.evidence for edge in shown.edges if edge.relation == "closes")
    assert (evidence.line, evidence.end_line) == (9, 10)
    assert evidence.quote.startswith("Reject paths")


def test_an_id_in_a_link_beside_it_is_its_alias(knowledge):
    shown = knowledge.show("GHSA-AB12-CD34-EF56")
    assert (shown.node.key, shown.node.aliases) == (CVE, (GHSA,))
    assert knowledge.ask("which release fixed GHSA-ab12-cd34-ef56?").answer.startswith("Fixed in mill 2.0.0")


@pytest.mark.parametrize(
    ("ids", "count"),
    [
        ("GHSA-ab12-cd34-ef56 / CVE-2026-1234", 1),
        ("GHSA-ab12-cd34-ef56 (also known as CVE-2026-1234)", 1),
        ("[CVE-2026-1234](https://forge.example/GHSA-ab12-cd34-ef56)", 1),
        ("GHSA-ab12-cd34-ef56, CVE-2026-1234", 2),
        ("GHSA-ab12-cd34-ef56 and CVE-2026-1234", 2),
        ("(GHSA-ab12-cd34-ef56, CVE-2026-1234, CVE-2026-1235)", 3),
    ],
)
def test_only_ids_that_a_source_equates_are_one(graph_of, ids, count):
    knowledge = graph_of({"CHANGELOG.md": f"## 1.0.0\n\n- Fix {ids} (#1)\n"}, project="mill")
    assert sum(node.type == "advisory" for node in knowledge.list().nodes) == count


def test_a_former_key_stays_an_alias_until_its_source_goes(tmp_path, ingested):
    first, second = tmp_path / "first.md", tmp_path / "second.md"
    first.write_text("## 1.0.0\n\n- Fix GHSA-ab12-cd34-ef56 (#1)\n")
    second.write_text("## 1.1.0\n\n- Fix CVE-2026-1234 (GHSA-ab12-cd34-ef56) for sacks too (#2)\n")
    graph = ingested(first, project="mill")
    knowledge = graph.ingest(second, project="mill").knowledge
    assert knowledge.show(GHSA).node.key == CVE
    assert graph.edges("#1", "closes") == {("closes", CVE)}
    knowledge.forget(second)
    assert [node.key for node in knowledge.list().nodes if node.type == "advisory"] == [GHSA]


def test_prose_closes_it_for_its_release(graph_of):
    notes = NOTES.replace("- Fix a regression", "This release fixes CVE-2026-77.\n\n- Fix a regression")
    knowledge = graph_of({"CHANGELOG.md": notes}, project="mill")
    assert knowledge.upgrade("mill", "2.0.0", "2.0.1").advisories == ("CVE-2026-77",)
    assert knowledge.upgrade("mill", "1.0.0", "2.0.0").advisories == ("CVE-2026-1234",)
    assert knowledge.ask("which release fixed CVE-2026-77?").answer.startswith("Fixed in mill 2.0.1")
    assert knowledge.validate().problems == ()


def test_its_trace_holds_the_changes_that_name_it(knowledge):
    assert [step.keys for step in knowledge.trace("CVE-2026-1234").steps] == [("mill#9",), ("mill#12",)]


def test_a_commit_closes_it_from_its_body(clone, ingested):
    fix = clone.commit("Bound the sack count\n\nA long list overflowed it.\n\nCVE-2026-1234")
    assert ("closes", CVE) in ingested(clone).edges(fix)
