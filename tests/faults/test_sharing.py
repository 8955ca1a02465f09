"""Two writers, and readers beside a writer."""

import shutil
import signal
import sys

import pytest

from changegraph import KnowledgeBase
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")

PUBLISHING = r"os\.rename .*/draft$"
COUNT = "SELECT (COUNT(*) AS ?n) WHERE { ?fix cg:fixesRegressionOf ?cause }"


def waiting(start, *arguments, cwd):
    second = start("-m", "changegraph", *arguments, cwd=cwd)
    assert "Waiting for another writer" in second.stderr.readline()
    return second


def test_a_second_writer_waits_and_both_changes_land(folder, stopped_at, start):
    first = stopped_at(PUBLISHING, "ingest", "news.md", "--no-embed", cwd=folder)
    second = waiting(start, "link", "437", "follows-up", "433", "--reason", "same scales", cwd=folder)
    assert (first.finish()[0], second.wait(timeout=120)) == (0, 0)
    edges = KnowledgeBase(folder / ".changegraph").edges(relations=["follows-up", "fixes-regression-of"])
    assert {"mill#436", "mill#437", "mill#470"} <= {edge.subject for edge in edges.edges}


def test_a_waiting_writer_survives_the_first_taking_its_new_workspace_away(folder, stopped_at, start):
    shutil.rmtree(folder / ".changegraph")
    first = stopped_at(PUBLISHING, "ingest", "review.md", "--no-embed", cwd=folder)
    second = waiting(start, "ingest", "news.md", "--no-embed", cwd=folder)
    first.finish(signal.SIGINT)
    assert second.wait(timeout=120) == 0, second.stderr.read()
    assert [source.name for source in KnowledgeBase(folder / ".changegraph").sources()] == ["news.md"]


def test_a_reader_sees_the_old_state_until_the_new_is_whole(folder, stopped_at, snapshot, before, after):
    knowledge = KnowledgeBase(folder / ".changegraph")
    counted = knowledge.sparql(COUNT).text
    writer = stopped_at(PUBLISHING, "ingest", "news.md", "--no-embed", cwd=folder)
    assert (snapshot(knowledge), knowledge.sparql(COUNT).text) == (before, counted)
    assert writer.finish()[0] == 0
    assert snapshot(knowledge) == after
    assert knowledge.sparql(COUNT).text != counted


def test_readers_never_fail_while_generations_come_and_go(folder, start, snapshot, before, after):
    script = (
        "from changegraph import KnowledgeBase as K\n"
        "for _ in range(3): K().ingest('news.md', embed=False); K().forget('news.md')"
    )
    writer = start("-c", script, cwd=folder)
    while writer.poll() is None:
        knowledge = KnowledgeBase(folder / ".changegraph")
        nodes, edges = snapshot(knowledge)
        assert nodes in (before[0], after[0])
        assert edges in (before[1], after[1])
        assert knowledge.stats().sources in (2, 3)
    assert writer.returncode == 0, writer.stderr.read()


def test_an_open_generation_is_cleared_away_only_after_its_reader(folder, leftovers):
    held = Generation.newest(Layout(folder / ".changegraph"))
    knowledge = KnowledgeBase(folder / ".changegraph")
    knowledge.ingest(folder / "news.md", embed=False)
    knowledge.forget(folder / "news.md")
    assert (leftovers(folder), held.damage(thorough=True)) == ([held.folder.name], [])
    del held
    knowledge.ingest(folder / "review.md", embed=False)
    assert leftovers(folder) == []


def test_a_writer_does_not_keep_the_generation_that_it_built_on(folder, leftovers):
    KnowledgeBase(folder / ".changegraph").ingest(folder / "news.md")
    assert leftovers(folder) == []
