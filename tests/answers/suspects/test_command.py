"""`changegraph suspects`: what a key may be, what is printed, and the exit codes."""

import json
import shutil
from types import SimpleNamespace

import pytest

from changegraph import KnowledgeBase
from changegraph.errors import AmbiguousKeyError, InputError, UnknownKeyError

SOAK = "def soak(grain, hours):\n    water = grain.weight * 2\n    return steep(grain, water, hours + 1)\n"
DRY = "def dry(grain, heat):\n    return kiln(grain, heat * 10)\n"


@pytest.fixture
def mill(clone, tmp_path):
    """Drying and its fix are older than the ingested window; soaking and its fix are inside it."""
    old_culprit = clone.commit("Dry grain", {"dry.py": DRY})
    old_fix = clone.commit("Fix scorching", {"dry.py": DRY.replace("10", "5")})
    culprit = clone.commit("Soak grain (#398)", {"soak.py": SOAK}, on="2026-03-01")
    fix = clone.commit("Stop soaking on time (#415)\n\nCloses #410", {"soak.py": SOAK.replace("+ 1", "")})
    clone.commit("Add a hopper (#420)\n\nSee #7.", {"hopper.py": "depth = 3\n"})
    clone.git("tag", "v1.0.0")
    knowledge = KnowledgeBase(tmp_path / ".changegraph")
    knowledge.ingest(clone.path, since="2026-02-01", embed=False)
    return SimpleNamespace(
        ask=knowledge.suspects,
        knowledge=knowledge,
        old_culprit=old_culprit,
        old_fix=old_fix,
        culprit=culprit,
        fix=fix,
    )


def test_a_fix_may_be_named_in_any_way(mill):
    urls = ["https://example.org/acme/mill/pull/415", f"https://example.org/acme/mill/commit/{mill.fix}"]
    for typed in ("415", "mill#415", mill.fix[:7], f"mill@{mill.fix}", "HEAD~1", "mill@main^", "#410", *urls):
        found = mill.ask(typed)
        first = found.suspects[0]
        assert (found.key, found.commit) == ("mill#415", mill.fix), typed
        assert (first.key, first.commit, first.date) == ("mill#398", mill.culprit, "2026-03-01")


def test_commits_outside_the_window_go_by_their_hashes(mill):
    found = mill.ask(mill.old_fix[:8])
    assert (found.key, found.title) == (f"mill@{mill.old_fix[:12]}", "Fix scorching")
    assert [(s.key, s.title) for s in found.suspects] == [(f"mill@{mill.old_culprit[:12]}", "Dry grain")]


def test_what_is_no_fix_is_explained(mill):
    assert "No commit is known" in mill.ask("7").notes[0]
    with pytest.raises(InputError, match="is no change"):
        mill.ask("v1.0.0")
    for typed in ("9999", "--all", f"other@{mill.old_fix}", "a\nb", ""):
        with pytest.raises(UnknownKeyError):
            mill.ask(typed)


def test_several_clones_are_told_apart(mill, new_clone, clone):
    bakery = new_clone("bakery")
    bakery.commit("Dry loaves", {"dry.py": DRY})
    fix = bakery.commit("Fix crusts", {"dry.py": DRY.replace("10", "7")})
    mill.knowledge.ingest(bakery.path, embed=False)
    with pytest.raises(AmbiguousKeyError):
        mill.ask("HEAD")
    assert mill.ask("bakery@HEAD").commit == fix
    shutil.rmtree(bakery.path)
    assert mill.ask(mill.old_fix).suspects


def test_the_command_prints_quotes_and_marks_them_inferred(mill, command, tmp_path):
    done = command("suspects", "415", cwd=tmp_path)
    assert done.returncode == 0
    assert "mill#398  Soak grain" in done.stdout
    assert "(inferred, 0." in done.stdout
    assert "“return steep(grain, water, hours + 1)”  soak.py:3, changed line" in done.stdout


def test_finding_nothing_exits_1_and_still_prints_json(mill, command, tmp_path):
    for typed in ("420", "9999"):
        done = command("suspects", typed, "--json", cwd=tmp_path)
        assert (done.returncode, done.json["suspects"], len(done.json["notes"])) == (1, [], 1)


def test_a_batch_answers_every_line_and_exits_0(mill, command, tmp_path):
    done = command("suspects", "--batch", "-", cwd=tmp_path, stdin="415\n\n9999\nv1.0.0\n")
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0
    assert [[s["key"] for s in reply["suspects"]] for reply in replies] == [["mill#398"], [], []]


def test_a_clone_that_is_gone_is_named(mill, command, clone, tmp_path):
    shutil.rmtree(clone.path)
    done = command("suspects", "415", cwd=tmp_path)
    assert done.returncode == 2
    assert "'mill', and it is gone" in done.stderr
    assert command("suspects", cwd=tmp_path).returncode == 2


def test_when_nothing_stands_out_the_long_shots_are_kept_apart(mill, clone):
    lines = [f"speed_{number} = 1\n" for number in range(12)]
    for count in range(1, len(lines) + 1):
        clone.commit("Add a speed", {"speeds.py": "".join(lines[:count])})
    fix = clone.commit("Fix speeds", {"speeds.py": "".join(lines).replace("= 1", "= 2")}, on="2027-01-01")
    found = mill.ask(fix, limit=3)
    assert (found.suspects, len(found.near)) == ((), 3)


def test_documents_alone_are_not_enough(graph_of):
    knowledge = graph_of({"CHANGELOG.md": "## 1.0.0\n\n- Stop soaking on time (#415)\n"}, project="mill")
    with pytest.raises(InputError, match="needs the history of mill"):
        knowledge.suspects("415")


def test_ingest_stores_the_same_suspect_as_an_inferred_edge(mill, clone):
    clone.commit("Fix the depth (#430)", {"hopper.py": "depth = 4\n"})
    mill.knowledge.ingest(clone.path, blame=True, embed=False)
    first = mill.ask("430").suspects[0]
    (edge,) = mill.knowledge.edges(relations=["fixes-regression-of"]).edges
    assert (edge.subject, edge.object, edge.basis) == ("mill#430", "mill#420", "inferred")
    assert (first.key, first.confidence) == (edge.object, edge.confidence)
