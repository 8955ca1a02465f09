"""`list`: its order, and what it says of the sources' gaps."""

import pytest

from changegraph import Filters


@pytest.mark.parametrize("release", ["3.2", "3.0..3.3"])
def test_a_release_without_notes_does_not_look_empty(mill, command, release):
    assert "No notes for mill 3.2." in mill.list(filters=Filters(releases=(release,))).notes
    assert "! No notes for mill 3.2." in command("list", "--release", release).stdout


def test_a_release_with_notes_carries_no_gap(mill):
    assert mill.list(filters=Filters(releases=("3.1",))).notes == ("mill is known up to 2026-05-31.",)


def test_what_is_only_cited_comes_last(graph_of):
    knowledge = graph_of(
        {"a.md": "# mill 1.0.0\n\n- Keep the page, lost since #3, as in north/barn#1 (#9)\n"}
    )
    listed = [node.key for node in knowledge.list(types=["pull-request"]).nodes]
    assert (listed[0], len(listed)) == ("mill#9", 3)


def test_releases_go_by_version(graph_of):
    notes = "".join(f"## mill {version}\n\n- Grind for {version}\n\n" for version in ("1.10.0", "1.9.0"))
    listed = graph_of({"a.md": notes}).list(types=["release"]).nodes
    assert [node.key for node in listed] == ["mill@v1.9.0", "mill@v1.10.0"]


def test_changes_listed_in_a_sentence_are_not_titled_with_the_first_number(graph_of):
    review = "# mill review\n\nThree further pull requests are still open: #11, #12 and #13.\n"
    nodes = graph_of({"a.md": review}, project="mill").list(types=["pull-request"]).nodes
    assert len(nodes) == 3
    assert not any("#11" in node.title for node in nodes[1:])
