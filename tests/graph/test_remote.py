"""Publishing to a real Oxigraph server on loopback, directly and through a relay that fails on cue."""

import json
import re
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
import pytest

from changegraph.errors import InputError, QueryError, RemoteStoreError

pytestmark = pytest.mark.slow

COUNT = "SELECT (COUNT(*) AS ?n) WHERE { ?s ?p ?o }"
NOTES = {"a.md": "# mill 1.0.0\n\n- Revert #1 (#2)\n"}


@pytest.fixture
def store():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    program = Path(sys.executable).with_name("oxigraph")
    with subprocess.Popen([program, "serve", "--bind", host], stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                try:
                    httpx2.get(f"http://{host}/query", params={"query": "ASK {}"})
                    break
                except httpx2.ConnectError:
                    time.sleep(0.05)
            yield f"http://{host}"
        finally:
            server.kill()


@pytest.fixture
def relay(store):
    """Offers the graph store under any path. `halve` lists the PUTs of which only half arrives."""

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.credentials.add(self.headers.get("Authorization"))
            server.puts += self.command == "PUT"
            fails = self.command == "PUT" and server.puts in server.halve
            if fails:
                body = body[: body.index(b"\n", len(body) // 2) + 1]
            headers = {
                name: self.headers[name] for name in ("Content-Type", "Accept") if name in self.headers
            }
            reply = httpx2.request(
                self.command, store + re.sub("^/plain", "/store", self.path), content=body, headers=headers
            )
            self.send_response(507 if fails else reply.status_code)
            self.send_header("Content-Length", str(len(reply.content)))
            self.end_headers()
            self.wfile.write(reply.content)

        do_GET = do_PUT = do_POST = do_DELETE = forward  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.puts, server.halve, server.credentials = 0, (), set()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def count(knowledge, store, **options):
    result = knowledge.sparql(COUNT, endpoint=f"{store}/query", **options)
    return int(json.loads(result.text)["results"]["bindings"][0]["n"]["value"])


def graphs(store):
    reply = httpx2.get(f"{store}/query", params={"query": "SELECT ?g { GRAPH ?g {} }"})
    return [row["g"]["value"] for row in reply.json()["results"]["bindings"]]


@pytest.mark.parametrize(("path", "atomic"), [("/store", True), ("/plain", False)])
def test_publishing_replaces_its_graph_and_no_other(mill, graph_of, store, relay, path, atomic):
    httpx2.put(
        f"{store}/store?default", content="<urn:a> <urn:b> <urn:c> .", headers={"Content-Type": "text/turtle"}
    )
    smaller = graph_of(NOTES)
    mill.publish(relay.url + path)
    done = smaller.publish(relay.url + path)
    assert (done.atomic, count(mill, store)) == (atomic, smaller.stats().triples)
    assert (graphs(store), count(mill, store, graph="default")) == (["urn:changegraph:graph"], 1)


@pytest.mark.parametrize(("path", "failing"), [("/store", 1), ("/plain", 1), ("/plain", 2)])
def test_a_failed_publish_leaves_the_earlier_graph_whole(mill, graph_of, store, relay, path, failing):
    mill.publish(f"{store}/store")
    relay.halve = (failing,)
    with pytest.raises(RemoteStoreError, match="507"):
        graph_of(NOTES).publish(relay.url + path)
    assert (count(mill, store), graphs(store)) == (mill.stats().triples, ["urn:changegraph:graph"])


def test_an_earlier_graph_that_cannot_be_put_back_is_kept_in_a_file(mill, store, relay):
    mill.publish(f"{store}/store")
    relay.halve = (2, 3)
    with pytest.raises(RemoteStoreError, match="earlier triples are in") as raised:
        mill.publish(f"{relay.url}/plain")
    saved = Path(re.search(r"are in (\S+)\. ", str(raised.value))[1])
    assert len(saved.read_bytes().splitlines()) == mill.stats().triples
    saved.unlink()


@pytest.mark.parametrize("example", ["fix-chains", "hardware-requirements"])
def test_the_endpoint_answers_as_the_workspace_does(command, store, example):
    assert command("publish", f"{store}/store", "--graph", "default").returncode == 0
    local = command("sparql", "--example", example, "--format", "csv")
    remote = command(
        "sparql",
        "--example",
        example,
        "--format",
        "csv",
        "--endpoint",
        f"{store}/query",
        "--graph",
        "default",
    )
    assert "mill#" in local.stdout
    assert sorted(remote.stdout.splitlines()) == sorted(local.stdout.splitlines())


def test_an_endpoint_gives_graphs_and_gets_no_update(mill, store):
    mill.publish(f"{store}/store")
    built = mill.sparql("CONSTRUCT WHERE { ?a cg:supersedes ?b }", endpoint=f"{store}/query")
    assert "cg:supersedes" in built.text
    with pytest.raises(QueryError):
        mill.sparql("DROP ALL", endpoint=f"{store}/update")
    assert count(mill, store) == mill.stats().triples


def test_a_password_is_sent_and_never_printed(command, relay):
    relay.halve = (1,)
    done = command("publish", relay.url.replace("//", "//user:swordfish@") + "/store")
    assert (done.returncode, relay.credentials) == (3, {"Basic dXNlcjpzd29yZGZpc2g="})
    assert "507" in done.stderr
    assert "swordfish" not in done.stderr


def test_a_bad_address_or_graph_name_is_bad_input(mill, store):
    with pytest.raises(InputError, match="no web address"):
        mill.publish("store")
    with pytest.raises(InputError, match="no graph name"):
        mill.publish(f"{store}/store", graph="urn:a> ; DROP ALL")


def test_the_manuals_example_runs(command, shell_example, store):
    for arguments in shell_example("sharing.md", "publish"):
        done = command(*(word.replace("http://localhost:7878", store) for word in arguments))
        assert done.returncode == 0, done.stderr
    assert "mill#415" in done.stdout
