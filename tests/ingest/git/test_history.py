"""Pull requests, merges, releases and changelogs."""

import pytest


def test_a_squash_merge_is_its_pull_request(clone, ingested):
    squashed = clone.commit("feat(sieve)!: widen the mesh (#7)", {"sieve.c": "wide"}, on="2026-03-02")
    node = ingested(clone).node(squashed)
    assert (node.key, node.title, node.date, node.status) == (
        "mill#7",
        "widen the mesh",
        "2026-03-02",
        "merged",
    )
    assert (node.kinds, node.files) == (("breaking", "feature"), ("sieve.c",))
    assert node.components == ("component:mill:sieve",)


@pytest.mark.parametrize(
    "message",
    [
        "Merge pull request #7 from someone/mesh\n\nWiden the mesh",
        "Merge branch 'mesh' into 'main'\n\nWiden the mesh\n\nSee merge request grain/mill!7",
        "Merged PR 7: Widen the mesh",
        "Merge pull request 'Widen the mesh' (#7) from mesh into main",
    ],
)
def test_a_merge_is_its_pull_request_and_has_parts(clone, ingested, message):
    clone.commit("Start")
    clone.git("switch", "-c", "mesh")
    part = clone.commit("Measure the mesh (#3)", {"mesh.c": "1"})
    clone.git("switch", "main")
    trunk = clone.commit("Oil the wheel")
    clone.git("switch", "mesh")
    clone.merge("main", "Merge branch 'main' into mesh")
    clone.git("switch", "main")
    merge = clone.merge("mesh", message)
    graph = ingested(clone)
    assert (graph.key(merge), graph.node(merge).title) == ("mill#7", "Widen the mesh")
    assert graph.node(merge).files == ("mesh.c",)
    assert graph.edges(part) == {("part-of", "mill#7"), ("references", "mill#3")}
    assert not graph.edges(trunk)


def test_closes_names_the_pull_request_only_where_that_is_the_custom(new_clone, ingested):
    by_hand, usual = new_clone("a/mill"), new_clone("b/mill")
    by_hand.commit("Oil the wheel\n\nFixes #3\nCloses #4")
    landed, closing = (each.commit("Widen the mesh\n\nCloses #7") for each in (by_hand, usual))
    graph = ingested(by_hand, workspace="first")
    assert (graph.key(landed), graph.edges("#4")) == ("mill#7", {("closes", "mill#3")})
    graph = ingested(usual, workspace="second")
    assert (graph.edges(closing), graph.node("#7").type) == ({("closes", "mill#7")}, "issue")


def test_a_bot_names_the_pull_request_and_the_review(clone, ingested):
    clone.commit(
        "Widen the mesh\n\nSummary:\nX-link: https://github.com/twin/mill/pull/90\n"
        "Pull Request resolved: https://github.com/grain/mill/pull/7\n\nDifferential Revision: D1234567"
    )
    undone = clone.commit(
        "Revert D1234567: Widen the mesh\n\nDifferential Revision:\nD1234567", on="2026-06-01"
    )
    for since in (None, "2026-05-01"):
        graph = ingested(clone, since=since, workspace=f"since-{since}")
        assert graph.edges(undone) == {("reverts", "mill#7")}


def test_an_imported_history_keeps_its_numbers_to_itself(clone, ingested):
    ours = clone.commit("Widen the mesh (#7)")
    clone.git("switch", "--orphan", "oven")
    theirs = clone.commit("Merged PR 7: Heat the oven")
    clone.git("switch", "main")
    clone.git("merge", "--allow-unrelated-histories", "-m", "Take in the oven", "oven")
    graph = ingested(clone)
    assert graph.key(ours) == "mill#7" != graph.key(theirs)


def test_a_draft_reverted_within_a_pull_request_is_no_lineage(clone, ingested):
    clone.commit("Start")
    clone.git("switch", "-c", "mesh")
    draft = clone.commit("Try a net")
    clone.git("switch", "main")
    clone.commit(f'Widen the mesh (#7)\n\n* Revert "Try a net"\n\nThis reverts commit {draft}.')
    assert not ingested(clone).edges("#7", "reverts")


def test_written_before_a_tag_and_merged_after(clone, ingested):
    start = clone.commit("Start")
    clone.git("switch", "-c", "mesh")
    side = clone.commit("Widen the mesh")
    clone.git("switch", "main")
    clone.commit("Oil the wheel")
    clone.git("tag", "-a", "-m", "Release", "v1.4.0")
    clone.day = clone.day.replace(month=6)
    clone.merge("mesh", "Merge branch 'mesh'")
    clone.git("tag", "v1.5.0-rc1")
    clone.git("tag", "v1.5.0")
    unreleased = clone.commit("Sweep")
    graph = ingested(clone)
    assert graph.node(start).releases == ("mill@v1.4.0",)
    assert graph.node(side).releases == ("mill@v1.5.0-rc1", "mill@v1.5.0")
    assert graph.node(unreleased).releases == ()
    assert graph.node("v1.4.0").date == "2026-01-04"
    assert ingested(clone, since="2026-05-01", workspace="late").node(side).title == "Widen the mesh"


def test_a_stable_branch(clone, ingested):
    start = clone.commit("Start")
    clone.git("branch", "stable")
    fix = clone.commit("Fix the stall (#7)")
    clone.git("tag", "v2.0.0")
    clone.git("switch", "stable")
    clone.commit("Prepare the branch")
    clone.git("tag", "v1.0.0")
    clone.git("cherry-pick", "-x", fix)
    clone.git("tag", "v1.0.1")
    graph, picked = ingested(clone, revs=["stable", "main"]), clone.git("rev-parse", "HEAD")
    assert graph.edges(picked) == {("backports", "mill#7")}
    assert (graph.node(picked).releases, graph.node(fix).releases) == (("mill@v1.0.1",), ("mill@v2.0.0",))
    assert "mill@v1.0.0" in graph.node(start).releases


def test_a_package_release_holds_only_what_touches_the_package(clone, ingested):
    core = clone.commit("Start the core", {"packages/core/a.js": "1"})
    sieve = clone.commit("Start the sieve", {"packages/sieve/a.js": "1"})
    clone.git("tag", "@mill/core@1.2.0")
    graph = ingested(clone)
    assert (graph.node(core).releases, graph.node(sieve).releases) == (("mill/core@v1.2.0",), ())


@pytest.mark.parametrize("options", [(), ("--bare",)])
def test_the_changelog_joins_the_commit(clone, ingested, tmp_path, options):
    notes = "# Changelog\n\n## 1.0.0\n\n- The mesh is wider, thanks to a@example.org (#7)\n"
    clone.commit("Widen the mesh (#7)", {"CHANGELOG.md": notes, "vendor/oven/CHANGELOG.md": notes})
    copy = clone.copy(tmp_path / "copy/mill", *options)
    graph = ingested(copy)
    assert {place.source.partition("@")[0] for place in graph.node("#7").passages} == {
        "copy/mill/CHANGELOG.md",
        "mill",
    }
    assert graph.knowledge.validate().valid
    assert len(ingested(copy, docs=False, workspace="history").node("#7").passages) == 1


def test_no_address_or_password_is_stored(clone, ingested, tmp_path):
    clone.git("remote", "add", "origin", "https://user:hunter2@github.com/Grain/Mill.git")
    clone.commit(
        "Widen the mesh (#7)\n\nAs baker+rye@example.org asked.\n\nSigned-off-by: A <miller@localhost>",
        {"NEWS": "Version 1.0\n\n- A wider mesh, by baker+rye@example.org.\n"},
    )
    assert ingested(clone).node("#7").url == "https://github.com/grain/mill/pull/7"
    stored = b"".join(path.read_bytes() for path in (tmp_path / ".changegraph").rglob("*") if path.is_file())
    assert b"asked" in stored
    assert not any(secret in stored for secret in (b"example.org", b"miller@", b"hunter2"))


def test_an_upgrade_passes_over_commits_to_tests_and_ci(clone, ingested):
    clone.commit("Grind rye (#1)")
    clone.git("tag", "v1.0.0")
    clone.commit(
        "Remove the `--fast` option (#2)", {".github/workflows/checks.yml": "a", "tests/run.sh": "a"}
    )
    clone.commit("Remove the `--slow` option (#3)", {"tests/run.sh": "b", "src/tests/options.c": "b"})
    clone.git("tag", "v1.1.0")
    changes = ingested(clone).knowledge.upgrade("mill", "1.0", "1.1").changes
    assert [change.keys for change in changes] == [("mill#3",)]
