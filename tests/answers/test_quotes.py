import runpy
from pathlib import Path

import pytest

from changegraph import KnowledgeBase

Clone = runpy.run_path(str(Path(__file__).parents[1] / "conftest.py"))["Clone"]


@pytest.fixture
def committed(tmp_path):
    def ingest(message):
        clone = Clone(tmp_path / "mill")
        clone.path.mkdir()
        clone.git("init", "--initial-branch=main")
        digits = clone.commit(message, {"sieve.c": "mesh\n"})
        knowledge = KnowledgeBase(tmp_path / ".changegraph")
        knowledge.ingest(clone.path, embed=False)
        return knowledge, digits

    return ingest


@pytest.mark.parametrize(
    "subject",
    [
        "Widen the mesh",
        "Merge pull request #7 from miller/mesh\nWiden the mesh",
        "sieve: widen the `mesh` (#7)",
        "Widen it, as https://example.org/a asks",
    ],
)
def test_a_commit_is_quoted_with_a_break_after_its_subject(committed, subject):
    knowledge, digits = committed(
        subject.replace("\n", "\n\n") + "\n\nthe bran got stuck\nin the old one.\n\nNow it falls.\n"
    )
    quote = f"{subject}\nthe bran got stuck in the old one. Now it falls."
    assert knowledge.show(digits).evidence[0].quote == quote
    assert knowledge.ask("stuck bran").results[0].evidence[0].quote == quote


def test_the_terminal_gives_the_subject_once_on_a_line_of_its_own(committed, command, tmp_path):
    committed(f"Widen the mesh\n\n{'The bran got stuck. ' * 5}\n")
    printed = command("ask", "stuck bran", cwd=tmp_path).stdout
    assert "    “Widen the mesh\n     The bran got stuck." in printed
    assert printed.count("Widen the mesh") == 1
