"""A workspace stored by a release opens, whole, in every later one. Never replace an archive; add one."""

import json
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

from changegraph import KnowledgeBase, as_json
from changegraph.errors import WorkspaceError
from changegraph.workspace.manifest import FORMAT

HERE = Path(__file__).parent


@pytest.fixture(params=range(1, FORMAT + 1))
def folder(request, tmp_path):
    """The workspace, without the sources that it was made from, and `expected.json`: what it held."""
    with tarfile.open(HERE / f"format-{request.param}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def only_fields_of(expected, found):
    """Later releases may add fields."""
    if isinstance(expected, dict):
        return {name: only_fields_of(value, found[name]) for name, value in expected.items()}
    if isinstance(expected, list) and len(expected) == len(found):
        return [only_fields_of(*pair) for pair in zip(expected, found, strict=True)]
    return found


def test_it_opens_whole_and_answers(folder):
    knowledge = KnowledgeBase(folder / ".changegraph")
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    found = as_json({"list": knowledge.list(), "edges": knowledge.edges(), "sources": knowledge.sources()})
    assert only_fields_of(expected, found) == expected
    assert knowledge.validate().problems == ()
    answer = knowledge.ask("the final sheet of the accounts book goes missing", limit=3)
    assert not any("keywords alone" in note for note in answer.notes)
    assert ("mill#415",) in [result.keys for result in answer.results + answer.near]
    assert json.loads(knowledge.sparql("ASK { ?a cg:fixesRegressionOf ?b }").text)["boolean"]


def test_the_date_of_a_release_needs_no_rebuild(folder):
    knowledge = KnowledgeBase(folder / ".changegraph")
    answer = knowledge.ask("when was mill 3.0.0 released?")
    assert answer.answer.startswith("mill 3.0.0 was released on")
    assert knowledge.stats().format == 1 or "3.0.0" in answer.results[0].evidence[0].quote


def test_it_takes_a_new_source_and_keeps_its_own_and_its_corrections(folder):
    knowledge = KnowledgeBase(folder / ".changegraph")
    before = {source.name for source in knowledge.sources()}
    (folder / "new.md").write_text("# mill 3.4.0\n\n- Revert #440 (#470)\n")
    knowledge.ingest(folder / "new.md")
    assert {source.name for source in knowledge.sources()} == before | {"new.md"}
    assert [step.keys for step in knowledge.trace("470").steps][-2:] == [("mill#440",), ("mill#470",)]
    assert "manual" in {edge.basis for edge in knowledge.edges().edges}


def test_its_first_write_moves_it_to_the_newest_format_without_embedding_again(folder, monkeypatch):
    knowledge = KnowledgeBase(folder / ".changegraph")
    before = knowledge.stats()
    monkeypatch.setattr("changegraph.embeddings.vectors.load_encoder", None)
    after = knowledge.link("437", "follows-up", "433", reason="same scales").stats
    assert (after.format, after.sources, after.vectors, after.pending) == (
        FORMAT,
        before.sources,
        before.vectors,
        0,
    )
    assert sum(edge.basis == "manual" for edge in knowledge.edges().edges) > 1


def test_it_opens_where_nothing_can_be_written(folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "expected.json"))
    before = sorted(folder.rglob("*"))
    assert KnowledgeBase(folder / ".changegraph").show("415").node.passages
    assert sorted(folder.rglob("*")) == before


def test_its_upgrade_report_needs_no_rebuild(folder):
    def told(change):
        """The edges of format 1 have no release or date of their own."""
        return replace(change, via=len(change.via), later=len(change.later))

    knowledge = KnowledgeBase(folder / ".changegraph")
    before = sorted(folder.rglob("*"))
    report = knowledge.upgrade("mill", "3.0", "unreleased")
    assert sorted(folder.rglob("*")) == before
    assert any(change.deadline or change.why for change in report.changes)
    knowledge.rebuild(rules_only=True)
    rebuilt = knowledge.upgrade("mill", "3.0", "unreleased")
    assert list(map(told, rebuilt.changes)) == list(map(told, report.changes))


@pytest.mark.parametrize("method", ["stats", "rebuild"])
def test_a_newer_format_is_refused_and_left_alone(own_mill, method):
    manifest = max((own_mill / ".changegraph/generations").iterdir()) / "manifest.json"
    manifest.write_text(json.dumps({"format": FORMAT + 1}))
    before = sorted(own_mill.rglob("*"))
    with pytest.raises(WorkspaceError, match="Upgrade changegraph"):
        getattr(KnowledgeBase(own_mill / ".changegraph"), method)()
    assert sorted(own_mill.rglob("*")) == before
