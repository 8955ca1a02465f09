import os
import subprocess
from datetime import date, timedelta
from pathlib import Path

import pytest

from changegraph import KnowledgeBase


class Clone:
    """A real repository. Each commit is a day after the last, so hashes are the same on every run."""

    def __init__(self, path: Path, day=date(2026, 1, 1)):
        self.path = path
        self.day = day

    def git(self, *arguments, stdin=None):
        moment = f"{self.day}T12:00:00+0000"
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            environment |= {
                f"GIT_{role}_NAME": "Miller",
                f"GIT_{role}_EMAIL": "miller@example.org",
                f"GIT_{role}_DATE": moment,
            }
        done = subprocess.run(
            ["git", *map(str, arguments)], cwd=self.path, env=environment, input=stdin, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode(errors="replace").strip()

    def commit(self, message, files=None, on=None):
        """Commit {path: text, bytes, or None to delete}, on the day given or the next. Returns the hash."""
        self.day = date.fromisoformat(on) if on else self.day + timedelta(days=1)
        for name, content in ({f"src/{self.day}.c": message} if files is None else files).items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.git("add", "--all")
        text = message if isinstance(message, bytes) else message.encode()
        self.git("commit", "--allow-empty", "--allow-empty-message", "--cleanup=verbatim", "-F-", stdin=text)
        return self.git("rev-parse", "HEAD")

    def merge(self, branch, message):
        self.day += timedelta(days=1)
        self.git("merge", "--no-ff", "-m", message, branch)
        return self.git("rev-parse", "HEAD")

    def copy(self, path, *options):
        """A clone of this one, made with options such as --bare or --depth=2."""
        self.git("clone", *options, self.path.as_uri(), path)
        return Clone(path, self.day)


@pytest.fixture
def new_clone(tmp_path):
    def build(name="mill"):
        clone = Clone(tmp_path / name)
        clone.path.mkdir(parents=True)
        clone.git("init", "--initial-branch=main")
        return clone

    return build


@pytest.fixture
def clone(new_clone):
    """An empty repository of the project "mill"."""
    return new_clone()


class Graph:
    """A workspace, with nodes and edges spelt briefly: a commit by its full hash, a number as "#7"."""

    def __init__(self, folder):
        self.knowledge = KnowledgeBase(folder)

    def ingest(self, *sources, **options):
        paths = (getattr(source, "path", source) for source in sources)
        self.warnings = self.knowledge.ingest(*paths, embed=False, **options).warnings
        return self

    def node(self, name):
        return self.knowledge.show(f"mill{name}" if name[0] == "#" else f"mill@{name}").node

    def edges(self, name, *relations):
        key = self.node(name).key
        found = (edge for edge in self.knowledge.edges().edges if edge.subject == key)
        return {(str(e.relation), e.object) for e in found if not relations or e.relation in relations}

    def key(self, name):
        return self.node(name).key


@pytest.fixture
def ingested(tmp_path):
    """Ingest into the workspace of that name, which stands beside the clones."""
    return lambda *sources, workspace=".changegraph", **options: Graph(tmp_path / workspace).ingest(
        *sources, **options
    )
