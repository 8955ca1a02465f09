"""One pass through every library. `.ci/lowest` runs it on the lowest versions that pyproject.toml allows."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

DIALECTS = {
    "CHANGES.rst": "2.0.0-next.1\n============\n\n- Oil the ``wheel``, caf\xe9 style\n".encode("cp1252"),
    "note.yaml": b"fixes:\n  - Oil the sieve\n",
    "NEWS.md": b"## 1.0a1.dev1\n\n- Add the sieve\n",
}


def test_the_commands(command, tmp_path):
    for name, content in DIALECTS.items():
        (tmp_path / name).write_bytes(content)
    assert "2.0.0-next.1" in command("ingest", *DIALECTS, "--no-embed", "--rules-only", cwd=tmp_path).stdout
    assert "ingest" in command("--help").stdout
    assert command("show").returncode == 2
    assert "mill.rinse" in command("ask", "what replaced mill.soak?").stdout
    assert "mill#415" in command("export", "415", "--format", "graphml").stdout
    assert command("validate").returncode == 0


def test_the_server(mill_server):
    report = mill_server.client.get("/api/upgrade?project=mill&from=3.0&to=3.3")
    assert (report.status_code, bool(report.json()["changes"])) == (200, True)
    assert mill_server.client.get("/sparql", params={"query": "ASK { ?s ?p ?o }"}).json()["boolean"]


def test_the_assistant(mill_folder):
    launch = StdioServerParameters(
        command=sys.executable, args=["-m", "changegraph", "mcp"], env=dict(os.environ), cwd=mill_folder
    )

    async def sources():
        async with Client(launch) as client:
            return await client.call_tool("sources", {})

    assert "CHANGELOG.md" in asyncio.run(sources()).content[0].text
