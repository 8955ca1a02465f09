"""Ingesting again, forgetting, rebuilding and moving."""

import shutil

import pytest

from changegraph import KnowledgeBase
from changegraph.errors import InputError, MissingWorkspaceError, SourceError

NOTES = "# mill 1.0.0\n\n- Keep the last page, lost since #398 (#415)\n"


def test_ingesting_what_is_unchanged_publishes_nothing(own_mill):
    knowledge = KnowledgeBase(own_mill / ".changegraph")
    before = knowledge.stats().generation
    update = knowledge.ingest(own_mill)
    assert (update.unchanged, update.stats.generation) == (("CHANGELOG.md", "review.md"), before)


def test_an_edited_file_replaces_what_it_said(graph_of):
    graph_of({"a.md": NOTES})
    knowledge = graph_of({"a.md": NOTES.replace("398", "397")})
    assert [edge.object for edge in knowledge.edges(relations=["fixes-regression-of"]).edges] == ["mill#397"]


def test_forgetting_one_of_two_witnesses_equals_a_fresh_build(graph_of, snapshot, tmp_path):
    knowledge = graph_of({"a.md": NOTES, "b.md": NOTES + "- Revert #400 (#416)\n"})
    assert len(knowledge.edges(relations=["fixes-regression-of"]).edges[0].evidence) == 2
    assert knowledge.forget(tmp_path / "b.md").removed == ("b.md",)
    assert snapshot(knowledge) == snapshot(graph_of({"a.md": NOTES}, "fresh"))
    assert len(knowledge.edges(relations=["fixes-regression-of"]).edges[0].evidence) == 1


def test_forgetting_everything_leaves_an_empty_graph_that_answers(own_mill):
    knowledge = KnowledgeBase(own_mill / ".changegraph")
    knowledge.forget(own_mill)
    assert (knowledge.list().total, knowledge.ask("ledger").results) == (0, ())


def test_a_file_deleted_from_an_ingested_folder_leaves_the_graph(own_mill):
    (own_mill / "review.md").unlink()
    assert KnowledgeBase(own_mill / ".changegraph").ingest(own_mill).removed == ("review.md",)


def test_rebuild_needs_no_originals(own_mill, mill, snapshot):
    for document in own_mill.glob("*.md"):
        document.unlink()
    knowledge = KnowledgeBase(own_mill / ".changegraph")
    assert knowledge.rebuild().stats.generation == mill.stats().generation + 1
    assert snapshot(knowledge) == snapshot(mill)


def test_the_workspace_and_its_files_move_together_even_to_a_non_ascii_path(own_mill, tmp_path):
    moved = shutil.move(own_mill, tmp_path / "Zoë")
    knowledge = KnowledgeBase(moved / ".changegraph")
    knowledge.rebuild()
    assert knowledge.ingest(moved).added == ()
    assert knowledge.ask("the final sheet of the ledger is missing").results[0].keys == ("mill#415",)


def test_a_named_project_is_remembered(graph_of):
    graph_of({"a.md": NOTES}, project="Kiln")
    assert graph_of({"a.md": NOTES + "- Oil the door (#416)\n"}).show("416").node.key == "kiln#416"


def test_vectors_fill_in_after_an_ingest_without_them(graph_of):
    knowledge = graph_of({"a.md": NOTES})
    assert any("keywords" in note for note in knowledge.ask("the last page was lost").notes)
    stats = knowledge.rebuild().stats
    assert (stats.pending, stats.vectors > 0) == (0, True)


@pytest.mark.parametrize("content", [None, b"", b"\x7fELF\x00\x00\x01\x02"])
def test_bad_input_leaves_the_workspace_as_it_was(own_mill, content):
    knowledge = KnowledgeBase(own_mill / ".changegraph")
    before = knowledge.stats()
    (own_mill / "good.md").write_text(NOTES)
    if content is not None:
        (own_mill / "bad.md").write_bytes(content)
    with pytest.raises(SourceError, match=r"bad\.md"):
        knowledge.ingest(own_mill / "good.md", own_mill / "bad.md")
    assert knowledge.stats() == before


def test_a_failed_first_ingest_leaves_no_workspace(tmp_path):
    with pytest.raises(SourceError):
        KnowledgeBase(tmp_path / "new" / "space").ingest(tmp_path / "absent.md")
    assert list(tmp_path.iterdir()) == []


def test_a_folder_of_other_files_is_not_made_a_workspace(own_mill):
    with pytest.raises(InputError, match="holds other files"):
        KnowledgeBase(own_mill).ingest(own_mill / "review.md")


def test_a_missing_workspace_is_an_error_for_reading(tmp_path):
    with pytest.raises(MissingWorkspaceError, match="changegraph ingest"):
        KnowledgeBase(tmp_path / "absent").stats()


def test_the_graph_comes_as_rdflib_and_networkx_objects(mill):
    asked = "ASK { ?a <urn:changegraph:term:fixesRegressionOf> ?b }"
    assert mill.to_rdflib().query(asked).askAnswer
    assert mill.to_networkx().has_edge("mill#415", "mill#398", "fixes-regression-of")


def test_rebuild_completes_what_the_rules_read_alone(graph_of, snapshot):
    text = "# mill 1.0.0\n\n### Removed\n- `Bin::FULL` and `Bin::EMPTY` constants\n"
    knowledge = graph_of({"a.md": text}, rules_only=True)
    assert knowledge.stats().rules_only
    assert {edge.confidence for edge in knowledge.edges().edges} <= {None}
    assert not knowledge.rebuild().stats.rules_only
    assert snapshot(knowledge) == snapshot(graph_of({"a.md": text}, "fresh"))
