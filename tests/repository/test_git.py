import pytest

from changegraph.repository.git import GitError, Repository


def test_a_rev_is_never_an_option(clone, ingested, tmp_path):
    clone.commit("Start the mill")
    with pytest.raises(GitError, match="has no commit '--output"):
        ingested(clone, revs=[f"--output={tmp_path}/written"])
    assert not (tmp_path / "written").exists()


def test_names_are_found_in_one_go(clone):
    first, second = clone.commit("Start"), clone.commit("Go on")
    clone.git("tag", "-a", "-m", "First", "v1.0", first)
    found = Repository(clone.path).find(["v1.0", second[:7], "absent", "two\nlines", "a commit b"])
    assert found == {"v1.0": first, second[:7]: second}


def test_without_git_the_error_says_so(clone, monkeypatch):
    monkeypatch.setenv("PATH", str(clone.path))
    with pytest.raises(GitError, match="needs the `git` program"):
        Repository(clone.path).resolve("HEAD")


def test_a_repository_without_commits(clone, ingested):
    with pytest.raises(GitError, match="no commit at HEAD"):
        ingested(clone)


def test_settings_change_nothing_and_run_nothing(clone, ingested, snapshot, tmp_path, monkeypatch):
    files = {"docs/übersicht.md": "Übersicht\n", "grind.c": b"/* f\xfcr */\nint sacks = 1;\n"}
    clone.commit("Start the mill", files | {".gitattributes": "* diff=own\n"})
    clone.commit("Count sacks twice", {"grind.c": b"/* f\xfcr */\nint sacks = 2;\n"})
    clone.commit("Fix the count of sacks", {"grind.c": b"/* f\xfcr */\nint sacks = 3;\n"})
    plain = ingested(clone, blame=True, workspace="plain")

    script = tmp_path / "script"
    script.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    script.chmod(0o755)
    programs = ("core.fsmonitor", "core.pager", "diff.external", "diff.own.textconv", "gpg.program")
    settings = dict.fromkeys(programs, script) | {
        "log.showSignature": "true",
        "color.ui": "always",
        "core.quotePath": "true",
        "i18n.logOutputEncoding": "ISO-8859-1",
        "diff.orderFile": "absent",
        "diff.noprefix": "true",
        "log.showRoot": "false",
        "blame.ignoreRevsFile": "absent",
    }
    for name, value in settings.items():
        clone.git("config", name, value)
    (clone.path / ".git/info/attributes").write_text("* diff=own\n")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    configured = ingested(clone, blame=True, workspace="configured")

    assert snapshot(configured.knowledge) == snapshot(plain.knowledge)
    assert "docs/übersicht.md" in configured.node(clone.git("rev-parse", "HEAD~2")).files
    assert not (tmp_path / "ran").exists()


def test_a_partial_clone_fetches_nothing(clone, ingested, tmp_path):
    start = clone.commit("Start the mill", {"CHANGELOG.md": "# 1.0\n\n- Start.\n"})
    clone.git("config", "uploadpack.allowFilter", "true")
    partial = clone.copy(tmp_path / "partial/mill.git", "--bare", "--filter=blob:none")
    held = partial.git("count-objects", "-v")
    graph = ingested(partial)
    assert graph.node(start).files == ("CHANGELOG.md",)
    assert any("lacks its content" in warning for warning in graph.warnings)
    assert partial.git("count-objects", "-v") == held


def test_a_linked_work_tree(clone, ingested, tmp_path):
    start = clone.commit("Start the mill")
    clone.git("worktree", "add", tmp_path / "linked/mill")
    assert ingested(tmp_path / "linked/mill").node(start).title == "Start the mill"
