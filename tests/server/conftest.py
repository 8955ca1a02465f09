"""Real servers on loopback, each in a process of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
import pytest

from changegraph import KnowledgeBase


@dataclass
class Running:
    url: str  # it ends in "/"
    client: httpx2.Client
    process: subprocess.Popen
    log: Path


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """`changegraph serve` on a free port. With no workspace it serves the bundled sample."""

    @contextmanager
    def start(workspace=None, *options, env=None):
        folder = tmp_path_factory.mktemp("server")
        named = ["--workspace", str(workspace)] if workspace else []
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "changegraph", "serve", "--port", "0", *named, *options],
                cwd=folder,
                env=os.environ | {"CHANGEGRAPH_TOKEN": ""} | (env or {}),
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        with process:
            try:
                url = process.stdout.readline().strip()
                assert url, (folder / "log").read_text()
                with httpx2.Client(base_url=url, timeout=120, trust_env=False) as client:
                    yield Running(url, client, process, folder / "log")
            finally:
                process.terminate()

    return start


@pytest.fixture(scope="session")
def mill_server(serving, mill_folder):
    with serving(mill_folder / ".changegraph") as running:
        yield running


@pytest.fixture(scope="session")
def runaway():
    """A query that never ends, and needs no memory."""
    return "SELECT (COUNT(*) AS ?n) WHERE { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"


@pytest.fixture(scope="session")
def history(tmp_path_factory):
    """The workspace of a clone whose branch `stable` has a flawed change (#2) and lacks its fix (#3)."""
    clone = tmp_path_factory.mktemp("history") / "a folder" / "mill"
    clone.mkdir(parents=True)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

    def git(*arguments):
        miller = ["-c", "user.name=Miller", "-c", "user.email=miller@example.org"]
        done = subprocess.run(["git", *miller, *arguments], cwd=clone, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().strip()

    def commit(message, weight):
        (clone / "scale.py").write_text(f"def weigh(sack):\n    return {weight}\n")
        git("add", ".")
        git("commit", "-m", message)
        return git("rev-parse", "--short=12", "HEAD")

    git("init", "--initial-branch=main")
    commit("Add a scale (#1)", "sack.mass")
    flawed = commit("Allow for the tare (#2)", "sack.mass + sack.tare")
    git("branch", "stable")
    commit(
        f'Fix the sign of the tare (#3)\n\nFixes: {flawed} ("Allow for the tare")', "sack.mass - sack.tare"
    )
    KnowledgeBase(clone.parent / ".changegraph").ingest(clone, embed=False)
    return clone.parent / ".changegraph"
