"""Ingesting again."""

import pytest

from changegraph.answers.suspects.culprits import confident_culprit
from changegraph.ingest.gathered import Options
from changegraph.ingest.git import gather_repository


@pytest.fixture
def gather(clone, tmp_path):
    """Gather into one store, and give the names of the commits that came and went."""
    stored = {}

    def again(**options):
        gathered = gather_repository(
            clone.path, tmp_path, stored, Options(**options), lambda *_: None, confident_culprit
        )
        for name in gathered.gone:
            del stored[name]
        stored.update((source.name, source) for source in gathered.sources)
        return {source.name for source in gathered.sources if source.kind == "commit"}, set(gathered.gone)

    return again


def names(*hashes):
    return {f"mill@{digits[:12]}" for digits in hashes}


def test_only_what_changed_is_returned(clone, gather):
    first, second = clone.commit("Start"), clone.commit("Go on")
    assert gather() == (names(first, second), set())
    assert gather() == (set(), set())
    third = clone.commit("Sweep")
    assert gather() == (names(third), set())
    clone.git("tag", "v1.0", first)
    assert gather() == (names(first), set())
    clone.git("commit", "--amend", "-m", "Sweep well")
    assert gather() == (names(clone.git("rev-parse", "HEAD")), names(third))


def test_options_hold_until_given_again(clone, gather):
    old = clone.commit("Start", on="2025-01-01")
    clone.git("branch", "stable")
    new = clone.commit("Go on", on="2026-01-01")
    assert gather(since="2025-06-01", revs=("main", "stable")) == (names(new), set())
    assert gather() == (set(), set())
    assert gather(since="2000-01-01") == (names(old), set())
    clone.git("branch", "-D", "stable")
    assert gather() == (set(), set())


def test_incremental_equals_fresh(clone, ingested, snapshot):
    def check(step):
        fresh = ingested(clone, workspace=f"fresh-{step}")
        assert snapshot(ingested(clone).knowledge) == snapshot(fresh.knowledge)

    start = clone.commit("Start (#1)", {"CHANGELOG.md": "## 1.0\n\n- Start (#1)\n"})
    clone.git("switch", "-c", "mesh")
    clone.commit(f"Widen the mesh\n\nFixes: {start[:12]}")
    check("branch")
    clone.git("switch", "main")
    clone.merge("mesh", "Merge pull request #2 from someone/mesh\n\nWiden the mesh")
    clone.git("tag", "v1.0")
    check("merged")
    clone.git("tag", "-d", "v1.0")
    clone.git("reset", "--hard", start)
    clone.commit("Drop the changelog", {"CHANGELOG.md": None})
    clone.git("remote", "add", "origin", "git@github.com:grain/mill.git")
    check("rewritten")


def test_a_moved_clone_leaves_nothing_behind(clone, ingested, snapshot, tmp_path):
    clone.commit("Start (#1)", {"CHANGELOG.md": "## 1.0\n\n- Start (#1)\n"})
    ingested(clone)
    (tmp_path / "moved").mkdir()
    moved = clone.path.rename(tmp_path / "moved/mill")
    assert snapshot(ingested(moved).knowledge) == snapshot(ingested(moved, workspace="fresh").knowledge)


def test_a_shallow_clone(clone, ingested, snapshot, tmp_path):
    culprit = clone.commit("Count sacks", {"count.c": "int sacks = count(1);\n"})
    boundary = clone.commit("Sweep")
    clone.commit("Fix the count of sacks", {"count.c": "int sacks = count(2);\n"})
    clone.git("reset", "--soft", "HEAD~")
    fix = clone.commit(f'Fix the count\n\nSee 0badc0de99.\n\nFixes: {culprit[:12]} ("Count sacks")', {})
    shallow = clone.copy(tmp_path / "shallow/mill", "--depth=2")
    graph = ingested(shallow, blame=True)
    assert ["--unshallow" in warning for warning in graph.warnings] == [True]
    assert graph.edges(fix) == {("fixes-regression-of", f"mill@{culprit[:12]}")}
    assert (graph.node(culprit).date, graph.node(boundary).files) == (None, ())

    shallow.git("fetch", "--unshallow")
    fresh = ingested(shallow, blame=True, workspace="fresh")
    assert snapshot(ingested(shallow).knowledge) == snapshot(fresh.knowledge)
    assert fresh.node(culprit).title == "Count sacks"


def test_blame_infers_edges_and_spares_a_boundary(clone, ingested, tmp_path):
    code = "int weigh(int sacks)\n{{\n    int total = sacks * {};\n    return total;\n}}\n".format
    clone.commit("Start")
    culprit = clone.commit("Weigh in pounds", {"weigh.c": code("pounds")})
    clone.commit("Sweep")
    fix = clone.commit("Fix the weight of sacks", {"weigh.c": code("kilos(pounds)")}, on="2026-02-01")
    graph = ingested(clone, blame=True, since="2026-02-01")
    (edge,) = graph.knowledge.edges(relations=["fixes-regression-of"]).edges
    assert (edge.subject, edge.object, edge.basis) == (graph.key(fix), graph.key(culprit), "inferred")
    assert edge.confidence and "weigh.c:3" in edge.evidence[0].quote
    assert graph.node(culprit).title == "Weigh in pounds"
    shallow = clone.copy(tmp_path / "shallow/mill", "--depth=2")
    assert not ingested(shallow, blame=True, workspace="second").edges(fix)
