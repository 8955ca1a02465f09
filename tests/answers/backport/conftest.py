import runpy
import shlex
from pathlib import Path

import pytest

from changegraph import KnowledgeBase

Clone = runpy.run_path(str(Path(__file__).parents[2] / "conftest.py"))["Clone"]


class Project(Clone):
    """A repository whose branch `stable` forks at its first commit."""

    def start(self):
        self.path.mkdir()
        self.git("init", "--initial-branch=main")
        self.first = self.commit("Start the mill", {"sieve.c": "".join(f"line {n}\n" for n in range(40))})
        self.git("branch", "stable")
        return self

    def edit(self, message, line, words, **options):
        rows = (self.path / "sieve.c").read_text().splitlines()
        rows[line] = words
        return self.commit(message, {"sieve.c": "\n".join(rows) + "\n"}, **options)

    def fix(self, cause, line, words, subject=None, **options):
        return self.edit(f"{subject or f'Mend to {words}'}\n\nFixes: {cause[:12]}\n", line, words, **options)

    def revert(self, commit):
        self.git("revert", "--no-commit", commit)
        subject = self.git("log", "-1", "--format=%s", commit)
        return self.commit(f'Revert "{subject}"\n\nThis reverts commit {commit}.\n', {})

    def carry(self, commit, *options, branch="stable"):
        self.git("switch", branch)
        self.commit("Tend the branch", {f"{branch}.txt": commit})
        self.git("cherry-pick", *options, commit)
        copy = self.git("rev-parse", "HEAD")
        self.git("switch", "main")
        return copy

    def ingested(self, *others, **options):
        knowledge = KnowledgeBase(self.path.parent / ".changegraph")
        knowledge.ingest(self.path, *others, embed=False, **options)
        return knowledge

    def applied(self, command):
        """The sieve's lines once the printed command has run on `stable`, in a scratch clone."""
        scratch = self.copy(self.path.with_name("scratch"), "--branch=stable")
        scratch.git(*shlex.split(command)[1:])
        return (scratch.path / "sieve.c").read_text().splitlines()


@pytest.fixture
def new_project(tmp_path):
    return lambda name: Project(tmp_path / name).start()


@pytest.fixture
def project(new_project):
    return new_project("mill")
