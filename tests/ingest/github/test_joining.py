"""GitHub beside a clone and its documents: one node for each change, and both sides of a disagreement."""

import json
import os
import subprocess
from itertools import permutations

import pytest

from changegraph import KnowledgeBase

pytestmark = pytest.mark.slow

CHANGELOG = "# Changelog\n\n## 3.0.0 - 2026-03-05\n\n- Keep the last sack, lost since #398 (#415)\n"
REVIEW = """# mill monthly review

As of 30 September 2026.

| PR | Title | Status |
|---|---|---|
| #501 | Oil the wheel | open |
| #502 | Wax the wheel | open |
"""


class Clone:
    def __init__(self, path):
        self.path = path
        path.mkdir()
        self._git("init", "-q", "-b", "main")
        self._git("remote", "add", "origin", "https://forge.example/acme/mill.git")

    def commit(self, message, day):
        self._git("add", ".")
        self._git("commit", "-q", "--allow-empty", "-m", message, day=day)
        return self._git("rev-parse", "HEAD")

    def tag(self, name):
        self._git("tag", name)

    def _git(self, *arguments, day="2026-01-01"):
        signature = {"NAME": "Miller", "EMAIL": "miller@example.org", "DATE": f"{day}T12:00:00Z"}
        env = {
            f"GIT_{role}_{part}": value
            for role in ("AUTHOR", "COMMITTER")
            for part, value in signature.items()
        }
        env |= {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.devnull}
        return subprocess.check_output(["git", *arguments], cwd=self.path, env=env, text=True).strip()


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path / "mill")


@pytest.fixture
def in_every_order(github, snapshot, tmp_path):
    """Ingest the sources one by one in each order, and return one of the equal results."""

    def ingest(*sources):
        results = []
        for index, order in enumerate(permutations(sources)):
            results.append(KnowledgeBase(tmp_path / f"order-{index}"))
            for source in order:
                results[-1].ingest(source, github_url=github.url, docs=False, embed=False)
        assert all(snapshot(other) == snapshot(results[0]) for other in results[1:])
        return results[0]

    return ingest


def test_a_changelog_a_commit_and_github_describe_one_node(github, clone, in_every_order):
    (clone.path / "CHANGELOG.md").write_text(CHANGELOG)
    squash = clone.commit("Keep the last sack (#415)\n\nIt was broken by #398.", "2026-03-02")
    clone.tag("v3.0.0")
    github.pull(415, "Keep the very last sack", "Fixes a regression from #398.", merge_commit_sha=squash)
    github.release("v3.0.0", None)
    knowledge = in_every_order(clone.path / "CHANGELOG.md", clone.path, "github:acme/mill")
    shown = knowledge.show(squash[:7])
    three = {"mill/CHANGELOG.md", f"mill@{squash[:12]}", f"{github.home}/pull/415"}
    assert (shown.node.key, shown.node.title) == ("mill#415", "Keep the very last sack")
    assert {place.source for place in shown.node.passages} == three
    (edge,) = knowledge.edges(relations=["fixes-regression-of"]).edges
    assert {evidence.source for evidence in edge.evidence} == three
    assert {
        node.key for node in knowledge.list(types=["pull-request", "commit", "entry", "release"]).nodes
    } == {
        "mill#398",
        "mill#415",
        "mill@v3.0.0",
    }
    assert knowledge.validate().problems == ()


def test_github_names_the_pull_request_of_a_commit_without_a_number(github, clone, in_every_order):
    rebased = clone.commit("Sift twice", "2026-03-02")
    github.pull(416, "Sift twice", merge_commit_sha=rebased)
    knowledge = in_every_order(clone.path, "github:acme/mill")
    assert knowledge.show(f"mill@{rebased[:12]}").node.key == "mill#416"
    assert knowledge.list(types=["commit"]).total == 0


def test_a_pull_request_that_a_bot_landed_is_merged(github, clone, in_every_order, tmp_path):
    landed = clone.commit("Widen the slot (#903)", "2026-03-02")
    github.pull(903, "Widen the slot", state="closed", day="2026-03-04")
    saved = {"number": 903, "state": "CLOSED", "mergeCommit": None, "url": f"{github.home}/pull/903"}
    (tmp_path / "pulls.json").write_text(json.dumps([saved]))
    node = in_every_order(clone.path, "github:acme/mill", tmp_path / "pulls.json").show("903").node
    assert (node.status, node.date, node.commits) == ("merged", "2026-03-02", (landed,))
    assert {report.value for report in node.disagreements} == {"closed", "merged"}


def test_a_number_in_a_commit_s_subject_can_turn_out_to_be_an_issue(github, clone, in_every_order):
    fix = clone.commit("Seal the sack (#55)", "2026-03-02")
    github.issue(55, "The sack leaks", state="closed")
    knowledge = in_every_order(clone.path, "github:acme/mill")
    issue = knowledge.show("55").node
    assert (issue.type, issue.title) == ("issue", "The sack leaks")
    (edge,) = knowledge.edges(relations=["closes"]).edges
    assert (edge.subject, edge.object) == (f"mill@{fix[:12]}", "mill#55")


def test_show_gives_both_sides_of_a_disagreement(github, in_every_order, command, tmp_path):
    (tmp_path / "review.md").write_text(REVIEW)
    github.pull(501, "Oil the wheel", day="2026-10-06")
    github.pull(502, "Wax the wheel", state="closed", day="2026-10-07")
    knowledge = in_every_order(tmp_path / "review.md", "github:acme/mill")
    assert [knowledge.show(number).node.status for number in ("501", "502")] == ["merged", "closed"]
    printed = command("show", "501", "--workspace", tmp_path / "order-0").stdout
    assert "open by review.md:7, as of 2026-09-30" in printed
    assert f"merged by {github.home}/pull/501:1, as of 2026-10-06" in printed


def test_an_old_export_gives_way_to_a_later_review(github, in_every_order, tmp_path):
    (tmp_path / "review.md").write_text(REVIEW)
    (tmp_path / "pulls.json").write_text(
        json.dumps([github.pull(502, "Wax", state="closed", day="2026-08-01")])
    )
    assert in_every_order(tmp_path / "review.md", tmp_path / "pulls.json").show("502").node.status == "open"


def test_an_author_has_a_name_from_git_and_a_login_from_github(github, clone, in_every_order):
    squash = clone.commit("Keep the last sack (#415)", "2026-03-02")
    github.pull(415, "Keep the last sack", merge_commit_sha=squash)
    knowledge = in_every_order(clone.path, "github:acme/mill")
    assert knowledge.ask("who wrote #415?").answer.startswith("Miller (@miller) wrote mill#415")
