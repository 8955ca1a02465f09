import os
import subprocess
import sys

import pytest

LOADED = """
import atexit, sys
from changegraph.cli.main import run
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
run()
"""


@pytest.mark.parametrize("before", [(), ("--traceback", "-w", ".changegraph")])
def test_a_look_up_loads_no_other_command_and_no_model(mill, mill_folder, before):
    arguments = [sys.executable, "-c", LOADED, *before, "show", "H100"]
    done = subprocess.run(arguments, cwd=mill_folder, capture_output=True, text=True, check=True)
    loaded = set(done.stderr.split())
    assert {name for name in loaded if ".cli.commands." in name} == {"changegraph.cli.commands.browsing"}
    assert not loaded & {"numpy", "onnxruntime", "faiss", "rdflib"}


def test_help_before_a_command_lists_all(command):
    assert "publish" in command("--help", "show").stdout


@pytest.mark.parametrize("arguments", [("stats",), ("stats", "--json")])
def test_a_closed_pipe_is_no_failure(mill, mill_folder, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    line = [sys.executable, "-m", "changegraph", *arguments]
    done = subprocess.run(line, cwd=mill_folder, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
