"""Control characters, lone surrogates and odd file names, through every command that prints."""

import json
import os
import re
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a terminal and any bytes in names")

# Each would show in the output as itself: a window title, a cleared screen, a bell and reversed text.
NASTY = "\x1b]0;x\x07\x1b[9J\x9b9J\u202e"
LEAKED = re.compile("\x1b\\]0|\x1b\\[9J|[\x07\x9b\u202e]")
BROKEN = "\udcff"
NAME = f"no{NASTY}tes {BROKEN}[b]%41?#.md"
ON_TERMINAL = """
import json, sys
from changegraph.cli.main import run
for sys.argv[1:] in json.loads(sys.argv[1]):
    try:
        run()
    except SystemExit as ending:
        print("\\nexit", ending.code, ascii(sys.argv[1:]), flush=True)
"""
READING = [
    *(["show", key] for key in ("1", "2", "3", "mill@v1.1.0", f"x{NASTY}{BROKEN}")),
    *(["trace", "1", "--format", form] for form in ("mermaid", "dot", "html")),
    ["trace", "1"],
    ["trace", f"door {NASTY}{BROKEN}"],
    ["ask", f"door {NASTY}{BROKEN}"],
    ["list"],
    ["list", "--project", NASTY + BROKEN],
    ["list", "--component", NASTY + BROKEN],
    ["list", "--kind", NASTY],
    ["edges"],
    ["sources"],
    ["stats"],
    ["upgrade", "mill", "1.0.0", "1.1.0"],
    ["upgrade", "mill", "1.0.0", "1.1.0", "--markdown"],
    ["upgrade", BROKEN, "1.0.0", BROKEN],
    ["backport", "1"],
    ["suspects", "2"],
    ["explain", f"{NAME}:5"],
    ["sparql", "SELECT * WHERE { ?s cg:quote|cg:key|rdfs:label ?o }"],
    ["sparql", f'SELECT * WHERE {{ ?s ?p "{BROKEN}" }}'],
    ["export", "--format", "turtle"],
    ["export", "--format", "graphml"],
]


def on_terminal(commands, folder):
    import pty

    screen, terminal = pty.openpty()
    line = [sys.executable, "-c", ON_TERMINAL, json.dumps(commands)]
    env = os.environ | {"TERM": "xterm-256color", "PYTHONUTF8": "1", "CHANGEGRAPH_WORKSPACE": ".changegraph"}
    shown = b""
    with subprocess.Popen(line, cwd=folder, env=env, stdout=terminal, stderr=terminal):
        os.close(terminal)
        try:
            while chunk := os.read(screen, 1 << 16):
                shown += chunk
        except OSError:  # the last writer has left
            os.close(screen)
    return shown.decode()


def test_no_command_crashes_or_passes_a_control_character_on(tmp_path):
    folder = tmp_path / f"mi{NASTY}ll"
    folder.mkdir()
    padding = "The mill stands by the river. " * 60
    (folder / NAME).write_text(
        f"# mill changelog\n\n## 1.1.0\n\n- Remove `mill.so{NASTY}ak` &#27;[9J&#7; door, "
        f"broken since #1 (#2)\n\n### Do{NASTY}or\n\n- Oil [it](https://example.org/\x9b9J) (#4)\n\n"
        f"## 1.0.0\n\n- Add (#1)\n\n{padding}\n"
    )
    (folder / f"{NASTY}.bin").write_bytes(b"\0")
    pull = {"number": 3, "url": "https://github.com/example/mill/pull/3", "state": "OPEN"}
    words = f"{NASTY} \ud83d door"
    pull |= {"title": words, "body": f"Reverts #2 {words}", "labels": [{"name": f"area: {words}"}]}
    (folder / "pulls.json").write_text(json.dumps([pull]))
    (folder / "other.txt").write_text("- Grease the wheel\n")
    writing = [
        ["ingest", ".", "--no-embed"],
        ["ingest", "other.txt", "--no-embed", "--workspace", BROKEN],
        ["ingest", "other.txt", "--no-embed", "--project", BROKEN],
        ["link", "3", "follows-up", "1", "--reason", BROKEN],
        ["ingest", "other.txt", "--no-embed", "--project", f"ki{NASTY}ln"],
        ["link", "3", "follows-up", "1", "--reason", f"so {NASTY}"],
        ["link", "3", "follows-up", "1", "--reason", "so \x9b9J\u202e"],
        ["link", "3", "mentions", f"api:mill:a{NASTY}", "--reason", "so"],
    ]
    commands = [*writing, *READING, ["forget", NAME]]

    pieces = re.split(r"\nexit (\d+) (.*)", on_terminal(commands, folder))
    endings = list(zip(pieces[2::3], pieces[1::3], pieces[0::3], strict=False))
    assert len(endings) == len(commands)
    assert [(typed, shown[-300:]) for typed, code, shown in endings if code == "3"] == []
    assert [typed for typed, _, shown in endings if LEAKED.search(shown)] == []
    codes = {tuple(command): code for command, (_, code, _) in zip(commands, endings, strict=True)}
    for command in (writing[0], ["show", "3"], ["explain", f"{NAME}:5"], ["forget", NAME]):
        assert codes[tuple(command)] == "0", command
