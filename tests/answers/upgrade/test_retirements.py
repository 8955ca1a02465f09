"""From notes alone: what a deprecation comes to, and what a doubtful reading may claim."""

from dataclasses import replace

import pytest

from changegraph import Basis, Relation
from changegraph.graph.catalog import Catalog

NOTES = """# mill changelog

## 3.0.0

- Remove previously deprecated code (#5)

## 2.0.0

- Remove deprecated support for tin sacks (#4)
- Remove `mill.soak`; use `mill.wet.soak` instead (#6)

## 1.1.0

### Deprecations

- Deprecate `mill.stir`. It will be removed in 2.0 (#1)
- Deprecate `mill.rinse`. It will be removed in 4.0 (#2)

## 2.1.0

### Deprecations

- Deprecate `mill.dust` (#3)
"""


@pytest.fixture
def failing(graph_of, tmp_path):
    knowledge = graph_of({"CHANGELOG.md": NOTES}, rules_only=True)
    (tmp_path / "app.py").write_text("from mill import stir, rinse, dust, soak")

    def run(after, up_to):
        report = knowledge.upgrade("mill", after, up_to, uses=[tmp_path / "app.py"])
        return report, {use.name for change in report.changes for use in change.uses if use.fails}

    return run


def test_a_deprecation_is_followed_to_its_removal(failing):
    assert failing("1.0", "1.1")[1] == set()
    assert failing("1.1", "2.1")[1] == {"mill.stir", "mill.soak"}
    assert failing("2.1", "3.0")[1] >= {"mill.dust"}
    assert "mill.rinse" not in failing("1.0", "3.0")[1]


def test_an_inferred_edge_is_marked_and_makes_nothing_fail(failing, monkeypatch):
    def doubting(method):
        def edges(*arguments):
            doubted = (Relation.REMOVES, Relation.SUPERSEDES)
            found = method(*arguments)
            return [
                replace(e, basis=Basis.INFERRED, confidence=0.6) if e.relation in doubted else e
                for e in found
            ]

        return edges

    for name in ("edges_from", "edges_to"):
        monkeypatch.setattr(Catalog, name, doubting(getattr(Catalog, name)))
    report, names = failing("1.1", "2.0")
    (change,) = (change for change in report.changes if change.keys == ("mill#6",))
    assert (change.basis, change.confidence, change.uses[0].certainty) == (Basis.INFERRED, 0.6, "possible")
    assert change.replacements[0].basis is Basis.INFERRED
    assert "mill.soak" not in names
