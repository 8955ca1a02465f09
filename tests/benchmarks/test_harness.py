import sys

import pytest

from benchmarks import growth, run, warm
from benchmarks.harness import processes
from benchmarks.harness.corpus import Corpus, catalog_of
from benchmarks.harness.processes import Cost, in_turns, timed
from benchmarks.harness.tables import Row, table
from changegraph import KnowledgeBase


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path_factory):
    monkeypatch.setattr(processes, "CACHE", tmp_path_factory.getbasetemp() / "benchmark-cache")


def test_a_table_says_which_targets_are_missed():
    lines = table(
        [
            Row("Grind", 2, "a floor", 1, at_most=1.5),
            Row("Sift", 0.5, "a peer", 5, faster=8),
            Row("Store", 1200, "before", 400, unit="MB"),
        ]
    ).splitlines()
    assert lines[2:] == [
        "| Grind | 2 s | a floor: 1 s | 2× | at most 1.5×: **missed** |",
        "| Sift | 0.5 s | a peer: 5 s | 10× faster | 8× faster: met |",
        "| Store | 1,200 MB | before: 400 MB | 3× |  |",
    ]


def test_contenders_take_turns_and_get_their_medians():
    costs = (Cost(number, 0, 0) for number in (1, 10, 9, 30, 2, 20))
    medians = in_turns({"ours": costs.__next__, "theirs": costs.__next__}, 3)
    assert {name: cost.seconds for name, cost in medians.items()} == {"ours": 2, "theirs": 20}


def test_a_failed_command_is_not_a_fast_one():
    with pytest.raises(SystemExit, match="exited with 1:\nthe stone broke"):
        timed([sys.executable, "-c", "raise SystemExit('the stone ' + 'broke')"])


def test_a_contender_keeps_its_bytecode_and_has_its_memory_measured(monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    program = "import sys; assert not sys.dont_write_bytecode; held = b'x' * 200 * 2**20"
    assert 200 < timed([sys.executable, "-c", program]).megabytes < 20_000


def test_a_copy_has_its_own_changes():
    assert growth.renumbered("Fix 12 gears (#12, /pull/7)", 2) == "Fix 12 gears (#2000012, /pull/2000007)"


def test_each_part_is_handed_only_its_own_options():
    given = run.parsed(["--documents", "notes", "--clone", "mill"])
    assert "stages" not in given.parts
    assert run.arguments_for("warm", given) == ["--documents=notes"]
    assert run.arguments_for("history", given) == ["--clone=mill"]


@pytest.mark.slow
def test_a_grown_workspace_has_its_size_and_a_vector_for_every_passage(tmp_path):
    documents, grown = tmp_path / "documents", tmp_path / "grown"
    documents.mkdir()
    (documents / "CHANGELOG.md").write_text(
        "# mill changelog\n\n## 1.0.0\n\n"
        "- Keep the upper stone from slipping when the wheel turns backwards (#1)\n"
        "- Weigh each sack of flour twice before the cart leaves the yard (#2)\n"
    )
    warm.grow(Corpus(tmp_path, documents, None), grown, 60)
    assert len(catalog_of(grown).excerpts()) == 60
    assert KnowledgeBase(grown).show("filler#58")
    assert warm.recall_at_ten(grown, ["the wheel slips", "weighing flour"]) == 1
