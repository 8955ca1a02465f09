"""Exit codes, streams and the choice of workspace, through real processes."""

import json
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("arguments", "code", "remedy"),
    [
        (["ingest"], 2, "--sample"),
        (["ingest", "absent.md"], 2, "absent.md"),
        (["forget", "absent.md"], 2, "changegraph sources"),
        (["show", "mill.rinze"], 1, "Did you mean"),
        (["sparql", "SELECT WHERE"], 2, "line 1"),
        (["sparql", "DELETE WHERE { ?s ?p ?o }"], 2, "pdate"),
        (["sparql", "absent.rq"], 2, "Check the path"),
        (["sparql", "fix-chains"], 2, "--example fix-chains"),
        (["backport", "9999"], 2, "Nothing is known"),
        (["ask"], 2, "--batch"),
        (["show"], 2, "`changegraph show --help`"),
        (["shw", "415"], 2, "error: No such command 'shw'"),
        (["list", "--colour"], 2, "`changegraph list --help`"),
        (["list", "--kind", "oats"], 2, "'breaking'"),
        (["list", "--limit", "-1"], 2, "--limit"),
        (["explain", "CHANGELOG.md"], 2, "SOURCE:LINE"),
        (["stats", "--workspace", "absent"], 2, "changegraph ingest"),
    ],
)
def test_an_error_is_one_line_with_its_remedy(command, arguments, code, remedy):
    done = command(*arguments)
    assert (done.returncode, done.stdout) == (code, "")
    (line,) = (line for line in done.stderr.splitlines() if not line.endswith("…"))  # progress aside
    assert remedy in line


def test_with_no_command_the_help_is_shown(command):
    done = command()
    assert ("backport" in done.stdout, done.stderr) == (True, "")


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        (["ask", "renew a kubernetes certificate"], "results"),
        (["trace", "9999"], "steps"),
        (["show", "9999"], "edges"),
    ],
)
def test_finding_nothing_exits_1_and_still_prints_json(command, arguments, field):
    done = command(*arguments, "--json")
    assert (done.returncode, done.json[field]) == (1, [])


def test_a_batch_prints_one_object_a_line_and_exits_0(command):
    done = command("ask", "--batch", "-", stdin="#415\r\n\r\nrenew a kubernetes certificate\n")
    first, second = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, first["results"][0]["keys"], second["results"]) == (0, ["mill#415"], [])


def test_the_total_ignores_the_limit(command):
    listed = command("list", "--kind", "fix", "--limit", 2, "--json").json
    assert (len(listed["nodes"]), listed["total"]) == (2, 5)
    assert "2 of 5" in command("list", "--kind", "fix", "--limit", 2).stdout


def test_the_workspace_is_the_option_then_the_variable_then_the_nearest(command, own_mill, mill_folder):
    (own_mill / "deep").mkdir()
    other, absent = str(mill_folder / ".changegraph"), {"CHANGEGRAPH_WORKSPACE": "absent"}

    def chosen(*arguments, env=None):
        return command(*arguments, "--json", cwd=own_mill / "deep", env=env).json["workspace"]

    assert chosen("stats") == str(own_mill / ".changegraph")
    assert chosen("stats", env={"CHANGEGRAPH_WORKSPACE": other}) == other
    assert chosen("stats", "-w", other, env=absent) == chosen("-w", other, "stats", env=absent) == other


@pytest.mark.slow
def test_with_no_workspace_the_sample_answers_and_ingest_makes_one(command, tmp_path):
    done = command("show", "torch.cholesky", cwd=tmp_path)
    assert "torch.linalg.cholesky" in done.stdout
    assert "bundled sample" in done.stderr
    assert list(tmp_path.iterdir()) == []
    command("ingest", "-", "--no-embed", cwd=tmp_path, stdin="# mill 1.0.0\n\n- Oil the door (#7)\n")
    assert command("show", "7", "--json", cwd=tmp_path).json["node"]["title"] == "Oil the door"


def test_with_no_model_to_be_had_the_graph_is_built_and_keywords_answer(command, mill_folder, tmp_path):
    offline = {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    done = command("ingest", mill_folder / "CHANGELOG.md", cwd=tmp_path, env=offline)
    assert (done.returncode, "keywords alone" in done.stderr) == (0, True)
    answer = command("ask", "empty ledger page", "--json", cwd=tmp_path, env=offline).json
    assert answer["results"][0]["keys"] == ["mill#418"]
    assert any("keywords alone" in note for note in answer["notes"])


@pytest.mark.parametrize("arguments", [["show", "415"], ["show", "H100"], ["trace", "415"], ["ask", "#415"]])
def test_a_look_up_loads_no_model_and_no_rdflib(mill_folder, arguments):
    traced = [sys.executable, "-X", "importtime", "-m", "changegraph", *arguments]
    done = subprocess.run(traced, cwd=mill_folder, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "sqlite3" in imported
    assert not imported & {"onnxruntime", "faiss", "torch", "rdflib"}


def test_sparql_comes_from_a_string_a_file_or_stdin(command, tmp_path):
    query = "SELECT ?k WHERE { ?c cg:requiresHardware ?h ; cg:key ?k }"
    (tmp_path / "query.rq").write_text(query, encoding="utf-8-sig")
    assert command("sparql", query).stdout.splitlines() == ["k", "mill#431", "1 row."]
    assert command("sparql", tmp_path / "query.rq", "--format", "csv").stdout.split() == ["k", "mill#431"]
    assert (
        command("sparql", "-", "--json", stdin=query).json["results"]["bindings"][0]["k"]["value"]
        == "mill#431"
    )


def test_the_shell_completes_commands(command):
    completing = {"_CHANGEGRAPH_COMPLETE": "complete_bash", "COMP_WORDS": "changegraph tr", "COMP_CWORD": "1"}
    assert command(env=completing).stdout.split() == ["trace"]
