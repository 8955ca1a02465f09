"""Real servers on loopback, each in a process of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
import pytest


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
