"""Tags of every form, monorepos, and what a clone's reverts and filters mean."""

import json

import pytest

from changegraph.errors import SourceError


@pytest.mark.parametrize(
    ("tag", "release"),
    [
        ("v1.1.0+e4f5a6b", "1.1.0"),
        ("1.1.0+42", "1.1.0"),
        ("go1.22.0", "1.22.0"),
        ("2024-01-15", "2024-01-15"),
    ],
)
def test_a_tag_is_a_release(clone, ingested, tag, release):
    start = clone.commit("Start")
    clone.git("tag", tag)
    graph = ingested(clone, rules_only=True)
    assert (graph.node(start).releases, graph.warnings) == ((f"mill@v{release}",), ())


@pytest.mark.parametrize(
    ("tags", "folders", "releases"),
    [
        ("mill-core-v2.0.1 mill-cli-v1.1.0", "libs/core libs/cli", "mill-core@v2.0.1 mill-cli@v1.1.0"),
        ("core==0.3.1 cli==0.1.0", "libs/core libs/mill-cli", "core@v0.3.1 cli@v0.1.0"),
        ("@wind/core@1.0.0 @water/core@3.0.0", "wind/core water/core", "wind/core@v1.0.0 water/core@v3.0.0"),
        ("@wind/core@1.0.0 @water/core@3.0.0", "sails wheels", "wind/core@v1.0.0 water/core@v3.0.0"),
    ],
)
def test_each_package_has_its_releases_commits_and_changelog(clone, ingested, tags, folders, releases):
    commits = []
    for tag, folder, release in zip(tags.split(), folders.split(), releases.split(), strict=True):
        files = {f"{folder}/CHANGELOG.md": f"## {release.partition('@v')[2]}\n\n- Oil it\n"}
        if "/" not in folder:
            files[f"{folder}/package.json"] = json.dumps({"name": tag.rpartition("@")[0]})
        commits.append(clone.commit(f"Start {folder}", files))
    for tag in tags.split():
        clone.git("tag", tag)
    graph = ingested(clone, rules_only=True)
    wanted = [f"mill/{release}" for release in releases.split()]
    assert [graph.node(commit).releases for commit in commits] == [(key,) for key in wanted]
    assert {node.key for node in graph.knowledge.list().nodes if node.type == "release"} == set(wanted)


def test_tags_that_are_passed_over_are_named(clone, ingested):
    clone.commit("Start")
    for tag in ("v0.9.0", "v1.0.0", "v1.0.0-book", "debian/1.0.0", "nightly", "v1.1.0.dev0", "oats==2.0.0"):
        clone.git("tag", tag)
    graph = ingested(clone, rules_only=True)
    passed_over, homeless = graph.warnings
    assert "2 tags that may name a version: v1.0.0-book, debian/1.0.0." in passed_over
    assert "the name of oats" in homeless
    assert graph.knowledge.show("mill/oats@v2.0.0").node.type == "release"


def test_a_reverted_merge_takes_its_commits_along(clone, ingested):
    clone.commit("Start")
    clone.git("tag", "v1.0.0")
    clone.git("switch", "-c", "dry")
    inner = clone.commit("feat!: remove `mill.soak`")
    clone.git("switch", "main")
    merge = clone.merge("dry", "Merge pull request #7 from acme/dry")
    for tag in ("v1.1.0", "v1.2.0"):
        clone.git("revert", "--no-edit", *(("-m", "1", merge) if tag == "v1.1.0" else ("HEAD",)))
        clone.git("tag", tag)
    graph = ingested(clone, rules_only=True)
    assert "breaking" not in {c.section for c in graph.knowledge.upgrade("mill", "1.0.0", "1.1.0").changes}
    assert graph.key(inner) in {
        key for c in graph.knowledge.upgrade("mill", "1.0.0", "1.2.0").changes for key in c.keys
    }


@pytest.mark.parametrize("is_known", [True, False])
def test_a_revert_of_a_revert_reverts_it(clone, ingested, is_known):
    clone.commit("Cache (#70)")
    if is_known:
        clone.commit('Revert "Cache (#70)" (#72)')
    clone.commit('Revert "Revert "Cache (#70)" (#72)" (#75)')
    assert ingested(clone, rules_only=True).edges("#75") == {("relands", "mill#70"), ("reverts", "mill#72")}


def test_a_clone_without_trees_is_refused_with_the_remedy(clone, ingested, tmp_path):
    clone.commit("Start")
    clone.commit("Go on")
    clone.git("config", "uploadpack.allowFilter", "true")
    with pytest.raises(SourceError, match=r"--filter=tree:0.*blob:none"):
        ingested(clone.copy(tmp_path / "copy/mill", "--filter=tree:0"), rules_only=True)


def test_guides_and_notes_are_read_for_their_releases(clone, ingested):
    note = "releasenotes/notes/{}-0123456789abcdef.yaml".format
    files = {
        "docs/migration.md": "# Migrating to 2.0\n\n- Soaking is gone (#1)\n",
        "docs/database-migration.md": "# Migrating your tables\n\n- Run it (#2)\n",
        note("oats"): "---\nfixes:\n  - Oil it (#3)\n",
    }
    clone.commit("Start", files)
    clone.git("tag", "1.0")
    clone.commit("Rename", {note("oats"): None, note("oil"): files[note("oats")]})
    clone.git("tag", "2.0")
    nodes = ingested(clone, rules_only=True).knowledge.list().nodes
    assert {n.key: n.releases for n in nodes if "#" in n.key} == {
        "mill#1": ("mill@v2.0",),
        "mill#3": ("mill@v1.0",),
    }


def test_a_backport_warns_of_a_merge_by_rebase(clone, ingested, tmp_path):
    clone.commit("Start (#1)")
    first, last = clone.commit("Add the hopper"), clone.commit("Feed the hopper")
    url = "https://github.com/acme/mill/pull/2"
    saved = tmp_path / "pulls.json"
    saved.write_text(json.dumps([{"number": 2, "title": "Hopper", "url": url, "mergeCommit": {"oid": last}}]))
    knowledge = ingested(clone, saved, rules_only=True).knowledge
    assert f"claims {first[:12]}, just before it" in " ".join(knowledge.backport("2").notes)
    assert "rebase" not in " ".join(knowledge.backport("1").notes)
