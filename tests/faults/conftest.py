"""Commands in processes that a test can stop at a chosen step, and disks that fill or refuse writes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from changegraph import KnowledgeBase

HERE = Path(__file__).parent
NEWS = "# mill 3.4.0\n\n- Fix the hopper door, broken since #431 (#470)\n"


class Stopped:
    """A command that waits at a step until it is resumed or sent a signal."""

    def __init__(self, process):
        self.process = process
        said = process.stdout.readline()
        assert said == "stopped\n", said + process.stderr.read()

    def finish(self, signal=None):
        if signal:
            self.process.send_signal(signal)
            self.process.wait(timeout=120)
        _, errors = self.process.communicate("\n", timeout=120)
        return self.process.returncode, errors


@pytest.fixture
def start():
    """Start Python; whatever still runs at the end of the test is killed."""
    started = []

    def popen(*arguments, cwd, env=None):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        line = [sys.executable, *map(str, arguments)]
        started.append(subprocess.Popen(line, cwd=cwd, env=os.environ | (env or {}), text=True, **pipes))
        return started[-1]

    yield popen
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def stopped_at(start):
    """See stopping.py for the steps."""
    return lambda step, *arguments, cwd, count=1: Stopped(
        start(HERE / "stopping.py", step, count, *arguments, cwd=cwd)
    )


@pytest.fixture
def with_mount():
    """Run Python after a `mount` that only this process sees."""

    def run(mount, *arguments, cwd):
        script = f'{mount} || exit 77; exec "$0" "$@"'
        line = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, sys.executable]
        try:
            done = subprocess.run([*line, *map(str, arguments)], cwd=cwd, capture_output=True, text=True)
        except FileNotFoundError:
            return None
        return None if done.returncode == 77 or done.stderr.startswith("unshare:") else done

    return run


@pytest.fixture(scope="session")
def corrected_folder(mill_folder, tmp_path_factory):
    folder = shutil.copytree(mill_folder, tmp_path_factory.mktemp("corrected") / "mill")
    KnowledgeBase(folder / ".changegraph").link("436", "follows-up", "431", reason="found by bisecting")
    (folder / "news.md").write_text(NEWS)
    return folder


@pytest.fixture
def folder(corrected_folder, tmp_path):
    """mill with vectors and a correction; beside it news.md, which is not ingested yet."""
    return shutil.copytree(corrected_folder, tmp_path / "mill")


@pytest.fixture(scope="session")
def before(corrected_folder, snapshot):
    return snapshot(KnowledgeBase(corrected_folder / ".changegraph"))


@pytest.fixture(scope="session")
def after(corrected_folder, snapshot, tmp_path_factory):
    """The graph once news.md is in it."""
    folder = shutil.copytree(corrected_folder, tmp_path_factory.mktemp("after") / "mill")
    knowledge = KnowledgeBase(folder / ".changegraph")
    knowledge.ingest(folder / "news.md", embed=False)
    return snapshot(knowledge)


@pytest.fixture(scope="session")
def leftovers():
    """What a workspace holds beyond its two newest generations and its own files."""

    def find(folder):
        root = folder / ".changegraph"
        names = sorted(path.name for path in (root / "generations").iterdir())
        kept = [name for name in names if name.isdecimal()][-2:]
        own = {".gitignore", "corrections.txt", "generations", "vector-cache.sqlite", "writer.lock", *kept}
        return sorted({*names, *(path.name for path in root.iterdir())} - own)

    return find
