"""kill -9 and Ctrl-C."""

import random
import shutil
import signal
import sys
import tarfile
from pathlib import Path

import pytest

from changegraph import KnowledgeBase
from changegraph.embeddings.encoders.onnx import OnnxEncoder
from changegraph.embeddings.vectors import TEXTS_PER_COMMIT
from changegraph.errors import MissingWorkspaceError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")

IN_DRAFT = r"(open|sqlite3\.connect|os\.\w+) .*generations/draft"
SEEDED = random.Random(8).sample(range(1, 40), 3)


@pytest.mark.parametrize(
    ("step", "count", "published"),
    [
        *((IN_DRAFT, count, False) for count in SEEDED),
        (r"os\.rename .*/draft$", 1, False),
        (r"shutil\.rmtree .*/draft-\d+$", 1, True),
    ],
)
def test_a_killed_update_leaves_one_state_or_the_other(
    folder, stopped_at, snapshot, before, after, leftovers, step, count, published
):
    corrections = (folder / ".changegraph/corrections.txt").read_text()
    stopped_at(step, "ingest", "news.md", "--no-embed", count=count, cwd=folder).finish(signal.SIGKILL)
    knowledge = KnowledgeBase(folder / ".changegraph")
    assert snapshot(knowledge) == (after if published else before)
    assert leftovers(folder)
    del knowledge
    knowledge = KnowledgeBase(folder / ".changegraph")
    knowledge.ingest(folder / "news.md", embed=False)
    assert (snapshot(knowledge), leftovers(folder)) == (after, [])
    assert (folder / ".changegraph/corrections.txt").read_text() == corrections


@pytest.mark.parametrize(("step", "count"), [(r"os\.rename .*gitignore", 1), (IN_DRAFT, SEEDED[0])])
def test_a_killed_first_ingest_can_be_run_again(folder, stopped_at, snapshot, mill, leftovers, step, count):
    shutil.rmtree(folder / ".changegraph")
    (folder / "news.md").unlink()
    stopped_at(step, "ingest", ".", "--no-embed", count=count, cwd=folder).finish(signal.SIGKILL)
    knowledge = KnowledgeBase(folder / ".changegraph")
    with pytest.raises(MissingWorkspaceError, match="no graph yet"):
        knowledge.list()
    knowledge.ingest(folder, embed=False)
    assert (snapshot(knowledge), leftovers(folder)) == (snapshot(mill), [])


def test_a_killed_move_from_format_1_leaves_format_1(tmp_path, stopped_at, snapshot):
    with tarfile.open(Path(__file__).parent.parent / "compatibility/format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    knowledge = KnowledgeBase(tmp_path / ".changegraph")
    before = snapshot(knowledge)
    stopped_at(r"os\.rename .*/draft$", "rebuild", "--rules-only", cwd=tmp_path).finish(signal.SIGKILL)
    assert (knowledge.stats().format, snapshot(knowledge)) == (1, before)
    assert knowledge.rebuild(embed=False, rules_only=True).stats.format > 1


def test_a_killed_first_query_leaves_no_half_of_a_store(folder, stopped_at):
    stopped_at(r"open .*unfinished/seals", "sparql", "ASK {}", cwd=folder).finish(signal.SIGKILL)
    knowledge = KnowledgeBase(folder / ".changegraph")
    assert len(knowledge.to_rdflib()) == knowledge.stats().triples
    assert not list(folder.rglob("*.unfinished"))


def test_a_kill_while_a_correction_is_saved_keeps_the_earlier_ones(folder, stopped_at, leftovers):
    corrections = (folder / ".changegraph/corrections.txt").read_text()
    link = ("link", "437", "follows-up", "433", "--reason", "same scales")
    stopped_at(r"os\.rename .*corrections", *link, cwd=folder).finish(signal.SIGKILL)
    KnowledgeBase(folder / ".changegraph").rebuild(embed=False)
    assert ((folder / ".changegraph/corrections.txt").read_text(), leftovers(folder)) == (corrections, [])


def test_a_killed_embedding_resumes_and_embeds_no_text_twice(folder, stopped_at, monkeypatch):
    entries = "".join(f"- Paint sack {n} (#{1000 + n})\n" for n in range(TEXTS_PER_COMMIT + 20))
    (folder / "news.md").write_text(f"# mill 3.4.0\n\n{entries}")
    step = f"progress Embedding {TEXTS_PER_COMMIT}$"
    stopped_at(step, "ingest", "news.md", cwd=folder).finish(signal.SIGKILL)
    knowledge = KnowledgeBase(folder / ".changegraph")
    pending = knowledge.stats().pending
    assert knowledge.show("1007").node.title == "Paint sack 7"

    embedded, encode = [], OnnxEncoder.encode_passages
    monkeypatch.setattr(
        OnnxEncoder, "encode_passages", lambda self, texts: embedded.extend(texts) or encode(self, texts)
    )
    assert knowledge.ingest(folder / "news.md").stats.pending == 0
    assert len(embedded) == pending - TEXTS_PER_COMMIT > 0


@pytest.mark.parametrize(
    "step", ["import typer", "import changegraph.ingest.extraction", r"os\.rename .*/draft$"]
)
def test_ctrl_c_exits_130_in_silence_and_leaves_nothing(
    folder, stopped_at, snapshot, before, leftovers, step
):
    assert stopped_at(step, "ingest", "news.md", cwd=folder).finish(signal.SIGINT) == (130, "")
    assert (snapshot(KnowledgeBase(folder / ".changegraph")), leftovers(folder)) == (before, [])


def test_ctrl_c_in_a_first_ingest_leaves_no_workspace(folder, stopped_at):
    shutil.rmtree(folder / ".changegraph")
    assert stopped_at(r"os\.rename .*/draft$", "ingest", ".", cwd=folder).finish(signal.SIGINT) == (130, "")
    assert not (folder / ".changegraph").exists()


def test_ctrl_c_that_a_loading_library_disguises_still_exits_130(folder, start):
    (folder / "onnxruntime.py").write_text(
        "raise ImportError('initialization failed') from KeyboardInterrupt()"
    )
    process = start("-m", "changegraph", "ingest", "news.md", cwd=folder)
    assert (process.communicate()[1], process.returncode) == ("", 130)
