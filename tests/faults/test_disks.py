"""A disk that is full, and one that cannot be written."""

import json
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs mounts or resource limits")

FILLING = Path(__file__).parent / "filling.py"
READING = [
    ["ask", "the final sheet of the ledger is missing"],
    ["trace", "415"],
    ["show", "415"],
    ["list"],
    ["edges"],
    ["upgrade", "mill", "3.0.0", "3.3.0"],
    ["backport", "398"],
    ["sparql", "ASK { ?fix cg:fixesRegressionOf ?cause }"],
    ["explain", "CHANGELOG.md:9"],
    ["export", "--format", "turtle"],
    ["sources"],
    ["stats"],
    ["validate"],
]
WRITING = [["ingest", "news.md"], ["rebuild"], ["link", "437", "follows-up", "433", "--reason", "scales"]]
EACH_COMMAND = """
import json, sys
from changegraph.cli.main import run
codes = []
for sys.argv[1:] in json.loads(sys.argv[1]):
    try:
        run()
    except SystemExit as ending:
        codes.append(ending.code)
print("\\n", codes)
"""


def test_a_full_disk_refuses_each_kind_of_write_and_loses_nothing(folder, with_mount, start, tmp_path):
    (tmp_path / "disk").mkdir()
    done = with_mount(
        "mount -t tmpfs -o size=12m small disk", FILLING, folder, tmp_path / "disk", cwd=tmp_path
    )
    printed, errors = (done.stdout, done.stderr) if done else start(FILLING, folder, cwd=folder).communicate()
    assert errors == ""
    ending = json.loads(printed)
    assert {refusal["write"] for refusal in ending["refusals"]} == {"graph", "vectors", "correction"}
    for refusal in ending["refusals"]:
        assert ("disk has room" in refusal["said"], refusal["same"], refusal["drafts"]) == (True, True, [])
    assert (ending["problems"], ending["pending"]) == ([], 0)
    assert {"mill#436", "mill#437", "mill#470"} <= set(ending["subjects"])


def test_a_read_only_workspace_answers_every_reading_command_and_refuses_writes(folder, with_mount):
    mount = "mount --bind .changegraph .changegraph && mount -o remount,bind,ro .changegraph"
    done = with_mount(mount, "-c", EACH_COMMAND, json.dumps(READING + WRITING), cwd=folder)
    if not done:
        pytest.skip("mounting is not allowed")
    assert json.loads(done.stdout.splitlines()[-1]) == [0] * len(READING) + [3] * len(WRITING), done.stderr
    assert done.stderr.count("Make it writable") == len(WRITING)
