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
CVE = "advisory:CVE-2026-1234"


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


def test_an_id_in_a_link_counts(knowledge):
    assert [edge.subject for edge in knowledge.show("GHSA-AB12-CD34-EF56").edges] == ["mill#9"]


def test_its_trace_holds_the_changes_that_name_it(knowledge):
    assert [step.keys for step in knowledge.trace("CVE-2026-1234").steps] == [("mill#9",), ("mill#12",)]


def test_a_commit_closes_it_from_its_body(clone, ingested):
    fix = clone.commit("Bound the sack count\n\nA long list overflowed it.\n\nCVE-2026-1234")
    assert ("closes", CVE) in ingested(clone).edges(fix)
