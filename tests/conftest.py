"""An invented project, mill, and real workspaces and processes to try it in."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from changegraph import KnowledgeBase, as_json

MILL = Path(__file__).parent / "mill"


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """The bundled sample is built in a cache of the tests' own; the model stays where it is."""
    hub = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "huggingface"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(hub)))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("CHANGEGRAPH_WORKSPACE", raising=False)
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
