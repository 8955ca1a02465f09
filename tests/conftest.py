"""An invented project, mill, and real workspaces and processes to try it in."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import pytest

from changegraph import KnowledgeBase, as_json
from changegraph.language import minilm
from changegraph.language.hub import obtain

MILL = Path(__file__).parent / "mill"


def pytest_itemcollected(item):
    if item.path.parent.name == "faults":
        item.add_marker("slow")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """The bundled sample is built once, in a cache of the tests' own; the model stays where it is."""
    hub = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "huggingface"
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(hub)))
        patch.setenv("XDG_CACHE_HOME", str(shared / "cache"))
        patch.delenv("CHANGEGRAPH_WORKSPACE", raising=False)
        for file in (minilm.TOKENIZER, minilm.WEIGHTS):  # an ingest without vectors downloads no reader
            obtain(file, verify=False)
        yield


@pytest.fixture(scope="session")
def mill_folder(tmp_path_factory):
    """mill's documents, ingested with vectors into the `.changegraph` beside them. Only read it."""
    folder = shutil.copytree(MILL, tmp_path_factory.mktemp("project") / "mill")
    KnowledgeBase(folder / ".changegraph").ingest(folder)
    return folder


@pytest.fixture(scope="session")
def mill(mill_folder):
    return KnowledgeBase(mill_folder / ".changegraph")


@pytest.fixture
def own_mill(mill_folder, tmp_path):
    """A copy of that folder for a test to change."""
    return shutil.copytree(mill_folder, tmp_path / "mill")


@pytest.fixture
def graph_of(tmp_path):
    """Ingest texts, given by file name, without vectors."""

    def ingest(files, workspace=".changegraph", **options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        knowledge = KnowledgeBase(tmp_path / workspace)
        knowledge.ingest(*(tmp_path / name for name in files), embed=False, **options)
        return knowledge

    return ingest


@pytest.fixture(scope="session")
def snapshot():
    """All that a workspace's graph holds, for comparing two."""
    return lambda knowledge: as_json((knowledge.list(), knowledge.edges()))


@pytest.fixture(scope="session")
def shell_example():
    """The arguments of each command in the `sh` block of a docs page that shows a given command."""

    def find(page, name):
        text = (MILL.parent.parent / "docs" / page).read_text(encoding="utf-8")
        block = next(
            b for b in re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S) if f"changegraph {name}" in b
        )
        return [
            shlex.split(line, comments=True)[1:]
            for line in block.splitlines()
            if line.startswith("changegraph ")
        ]

    return find


class Finished(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture(scope="session")
def command(mill_folder):
    """Run the command line in a process of its own, by default in mill's folder."""

    def run(*arguments, cwd=mill_folder, stdin="", env=None):
        done = subprocess.run(
            [sys.executable, "-m", "changegraph", *map(str, arguments)],
            cwd=cwd,
            input=stdin,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
        )
        return Finished(done.args, done.returncode, done.stdout, done.stderr)

    return run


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
