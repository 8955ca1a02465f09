import csv
import io
import json
import os
import select
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from rdflib import Graph
from rdflib.query import Result

from changegraph.errors import QueryError, QueryTimeoutError, WorkspaceError
from changegraph.graph.sparql import examples, run_query
from changegraph.graph.sparql.worker import answer

ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
FIXES = "SELECT ?key { ?fix a cg:FollowUpFix ; cg:key ?key } ORDER BY ?key"


def in_process(store, query, format=None):
    """What the child process does, without the cost of starting one."""
    return answer(store, query, format, 10**6)


def column(result, name):
    return [row[name]["value"] for row in json.loads(result.text)["results"]["bindings"]]


def test_queries_run_from_threads(mill_store):
    queries = [FIXES, "ASK { ?s cg:name 'größe' }", "DESCRIBE hw:sm80"]
    with ThreadPoolExecutor(3) as pool:
        select, ask, graph = pool.map(lambda query: run_query(mill_store, query), queries)
    assert (select.form, select.media_type) == ("select", "application/sparql-results+json")
    assert column(select, "key") == ["mill#415", "mill#420"]
    assert (ask.form, json.loads(ask.text)["boolean"]) == ("ask", True)
    assert (graph.form, graph.format) == ("graph", "turtle")
    assert 'cg:key "hw:sm80"' in graph.text


@pytest.mark.parametrize("format", ["json", "csv", "tsv", "xml"])
def test_table_formats(mill_store, format):
    rows = Result.parse(io.BytesIO(in_process(mill_store, FIXES, format).text.encode()), format=format)
    assert [str(row[0]) for row in rows] == ["mill#415", "mill#420"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("format", ["turtle", "ntriples", "jsonld", "xml"])
def test_graph_formats(mill_store, format):
    result = in_process(mill_store, "CONSTRUCT WHERE { ?a cg:supersedes ?b }", format)
    assert len(Graph().parse(data=result.text, format=result.media_type)) == 2


def test_a_graph_as_rows_has_no_repeats(mill_store):
    result = in_process(mill_store, "CONSTRUCT { cg:a cg:b 'c' } WHERE { ?s cg:key ?o }", "json")
    assert json.loads(result.text)["head"]["vars"] == ["subject", "predicate", "object"]
    assert column(result, "object") == ["c"]


@pytest.mark.parametrize(("format", "complaint"), [("turtle", "only CONSTRUCT"), ("yaml", "no format")])
def test_a_format_that_does_not_fit(mill_store, format, complaint):
    with pytest.raises(QueryError, match=f"{complaint}.*json, csv, tsv, xml"):
        in_process(mill_store, FIXES, format)


def test_a_csv_cell_is_never_a_formula(mill_store):
    query = 'SELECT ?v { VALUES ?v { "=1+1" " @x" "-a" "+b" "-1+1"^^xsd:integer -5 "a, \\"b\\"" } }'
    rows = csv.reader(io.StringIO(in_process(mill_store, query, "csv").text))
    assert [row[0] for row in rows] == ["v", "'=1+1", "' @x", "'-a", "'+b", "'-1+1", "-5", 'a, "b"']


@pytest.mark.parametrize("format", ["json", "csv"])
def test_too_large_a_result_is_an_error(mill_store, format):
    with pytest.raises(QueryError, match="LIMIT"):
        run_query(mill_store, "SELECT * { ?a ?b ?c . ?d ?e ?f }", format=format, most_bytes=10_000)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_too_much_memory_is_an_error(mill_store):
    with pytest.raises(QueryError, match="memory"):
        run_query(mill_store, "SELECT * { ?a ?b ?c . ?d ?e ?f } ORDER BY ?f", most_memory=600 * 2**20)


def test_timeout(mill_store):
    with pytest.raises(QueryTimeoutError, match="--timeout"):
        run_query(mill_store, ENDLESS, timeout=1)
    with pytest.raises(QueryError, match="above 0"):
        run_query(mill_store, FIXES, timeout=0)


def test_ctrl_c_ends_the_child(mill_store, monkeypatch):
    children = []

    class Watched(subprocess.Popen):
        def __enter__(self):
            children.append(self)
            threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
            return self

    monkeypatch.setattr(subprocess, "Popen", Watched)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        with pytest.raises(KeyboardInterrupt):
            run_query(mill_store, ENDLESS, most_memory=2**31)  # no idle child has this limit
    finally:
        signal.signal(signal.SIGINT, previous)
    assert children[0].wait(timeout=20) == -signal.SIGKILL


def test_a_child_is_used_again_until_it_is_stopped_or_dies(mill_store, monkeypatch):
    children, stop = [], threading.Event()

    class Watched(subprocess.Popen):
        def __enter__(self):
            children.append(self)
            return self

    def run(query, **options):
        return run_query(mill_store, query, most_memory=2**31 + 1, **options).text

    monkeypatch.setattr(subprocess, "Popen", Watched)
    first = run(FIXES)
    with pytest.raises(QueryError, match="SERVICE"):
        run("ASK { SERVICE <urn:x:s> { ?s ?p ?o } }")
    assert (run(FIXES), len(children)) == (first, 2)  # from the second query on, there is a spare

    stop.set()
    with pytest.raises(QueryTimeoutError, match="on request"):
        run(ENDLESS, stop=stop)
    assert (run(FIXES), len(children), children[0].poll()) == (first, 3, -signal.SIGKILL)

    for child in children:
        child.kill()
        child.wait()
    assert run(FIXES) == first


def test_a_missing_store_is_a_workspace_error(tmp_path):
    with pytest.raises(WorkspaceError, match="rebuild"):
        run_query(tmp_path / "absent", FIXES)


def test_a_long_query_in_a_folder_with_namesakes_of_modules(mill_store, tmp_path, monkeypatch):
    (tmp_path / "json.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    assert (
        run_query(mill_store, "ASK {" + "node:mill%23415 cg:number 415 . " * 120 + "}", format="csv").text
        == "true"
    )


def test_a_variable_outside_group_by_is_explained(mill_store):
    with pytest.raises(QueryError, match=r"unbound.*GROUP BY"):
        in_process(mill_store, "SELECT ?s (COUNT(?o) AS ?n) { ?s ?p ?o }")


@pytest.mark.parametrize("example", examples().values(), ids=examples())
def test_every_example_has_rows(mill_store, example):
    assert example.query.startswith(f"# {example.title}\n")
    assert json.loads(in_process(mill_store, example.query, "json").text)["results"]["bindings"]


def test_the_examples_order_hardware_and_releases(mill_store):
    runs = in_process(mill_store, examples()["runs-on-h100"].query)
    assert column(runs, "change") == ["entry:mill:3fa9c1d2", "mill#398", "mill#415"]
    releases = column(in_process(mill_store, examples()["releases"].query), "release")
    assert releases == ["mill@v3.9.2", "mill@v3.10.0rc1", "mill@v3.10.0", "mill@v3.10.1"]


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the child through /proc")
def test_a_killed_command_takes_its_query_along(mill_folder):
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
    command = [sys.executable, "-m", "changegraph", "sparql", "--timeout", "3600", endless]
    with subprocess.Popen(command, cwd=mill_folder) as parent:
        children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
        while not (found := children.read_text().split()):
            time.sleep(0.05)
        child = os.pidfd_open(int(found[0]))
        while not any(file.resolve().suffix == ".sst" for file in Path(f"/proc/{found[0]}/fd").iterdir()):
            time.sleep(0.05)
        time.sleep(0.3)
        parent.kill()
    has_ended = select.select([child], [], [], 60)[0]
    with suppress(ProcessLookupError):
        signal.pidfd_send_signal(child, signal.SIGKILL)
    os.close(child)
    assert has_ended
