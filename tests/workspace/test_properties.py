"""Seeded properties of the whole pipeline, on mill's documents and the bundled sample."""

import random
import textwrap
from importlib import resources

import pytest

from changegraph import KnowledgeBase

pytestmark = pytest.mark.slow

SEEDS = range(3)
PARAGRAPHS = [
    "#71 stores the ledger in one file. It supersedes #64, which was closed without merging. "
    "The new reader requires SM80 or newer.",
    "Totals had been wrong since #71, because the last row was skipped. #75 fixes that regression "
    "and closes issue #73.",
    "#78 deprecates `mill.tally`; callers should use `mill.count` instead. It follows up on #75.",
]


@pytest.fixture
def documents(mill_folder):
    summaries = resources.files("changegraph.data") / "rocm-summaries.md"
    files = {path.name: path.read_text(encoding="utf-8") for path in mill_folder.glob("*.md")}
    later = "# mill 3.4.0\n\n- Cool the stones (#460)\n- Revert 6f7a8b9c0d1e2f (#461)\n- Fix labels (#451)\n"
    return dict(sorted(files.items())) | {"later.md": later, "summaries.md": summaries.read_text("utf-8")}


@pytest.mark.parametrize("seed", SEEDS)
def test_any_order_and_any_steps_give_the_graph_of_a_fresh_build(seed, documents, graph_of, snapshot):
    dice = random.Random(seed)
    for name in dice.sample(list(documents), len(documents)):
        if dice.random() < 0.5:
            graph_of({name: "# mill 0.1.0\n\n- An earlier draft, broken since #450 (#452)\n"})
        stepwise = graph_of({name: documents[name]})
    assert snapshot(stepwise) == snapshot(graph_of(documents, "fresh"))


@pytest.mark.parametrize("seed", SEEDS)
def test_wrapping_prose_changes_no_edge(seed, graph_of):
    def edges(width, workspace):
        wrapped = (textwrap.fill(text, width, break_on_hyphens=False) for text in PARAGRAPHS)
        knowledge = graph_of({"review.txt": "\n\n".join(wrapped) + "\n"}, workspace, project="mill")
        return {(e.subject, e.relation, e.object, e.evidence[0].quote) for e in knowledge.edges().edges}

    unwrapped = edges(1000, "whole")
    assert {"supersedes", "fixes-regression-of", "deprecates"} <= {edge[1] for edge in unwrapped}
    assert edges(random.Random(seed).randint(40, 100), "wrapped") == unwrapped


def test_every_quote_of_the_sample_stands_at_its_lines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    knowledge = KnowledgeBase()
    folder = resources.files("changegraph.data")
    lines = {
        s.name: (folder / s.name.split("/")[1]).read_text("utf-8").split("\n") for s in knowledge.sources()
    }
    quotes = {evidence for edge in knowledge.edges().edges for evidence in edge.evidence}
    assert len(quotes) > 500
    for at in quotes:
        assert at.quote in " ".join(" ".join(lines[at.source][at.line - 1 : at.end_line]).split())
