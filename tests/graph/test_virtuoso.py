"""A real Virtuoso on loopback. It cuts results at a row limit and reports success, and logs in by Digest."""

import json
import shutil
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

from changegraph.errors import RemoteStoreError

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("virtuoso-t"), reason="needs virtuoso-opensource-7-bin"),
]

LOGIN = ("dba", "dba")  # of a new database
GRAPH_STORE = "/sparql-graph-crud-auth"
SETTINGS = """[Database]
DatabaseFile = store.db
[Parameters]
ServerPort = 127.0.0.1:{}
DisableUnixSocket = 1
[HTTPServer]
ServerPort = 127.0.0.1:{}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = 100
"""


@pytest.fixture(scope="module")
def virtuoso(tmp_path_factory):
    folder = tmp_path_factory.mktemp("virtuoso")
    with socket.create_server(("127.0.0.1", 0)) as sql, socket.create_server(("127.0.0.1", 0)) as http:
        ports = sql.getsockname()[1], http.getsockname()[1]
    (folder / "virtuoso.ini").write_text(SETTINGS.format(*ports))
    with subprocess.Popen(["virtuoso-t", "-f"], cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Server online" in line for line in server.stderr)
            yield f"http://{':'.join(LOGIN)}@127.0.0.1:{ports[1]}"
        finally:
            server.kill()


@pytest.fixture(scope="module")
def published(virtuoso, mill):
    mill.publish(virtuoso + GRAPH_STORE)
    return lambda query, **options: mill.sparql(query, endpoint=f"{virtuoso}/sparql-auth", **options).text


@pytest.fixture
def relay(virtuoso):
    """Offers the graph store under any path, and no updates. Uploads fail halfway after `spared` PUTs."""

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.spared -= self.command == "PUT"
            fails = self.command == "PUT" and server.spared == -1
            reply = httpx2.request(
                self.command,
                f"{virtuoso}{GRAPH_STORE}?{self.path.partition('?')[2]}",
                content=body[: body.index(b"\n", len(body) // 2) + 1] if fails else body,
                headers={
                    name: self.headers[name] for name in ("Content-Type", "Accept") if self.headers[name]
                },
                auth=httpx2.DigestAuth(*LOGIN),
            )
            self.send_response(507 if fails else reply.status_code)
            self.end_headers()
            self.wfile.write(reply.content)

        do_GET = do_PUT = do_POST = do_DELETE = forward  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def count(published, **options):
    result = json.loads(published("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", **options))
    return int(result["results"]["bindings"][0]["n"]["value"])


def test_publishing_again_swaps_the_graph(virtuoso, published, mill, graph_of):
    smaller = graph_of({"a.md": "# mill 1.0.0\n\n- Add tiles (#2)\n"}, rules_only=True)
    mill.publish(virtuoso + GRAPH_STORE, graph="urn:swapped")
    assert smaller.publish(virtuoso + GRAPH_STORE, graph="urn:swapped").atomic
    assert count(published, graph="urn:swapped") == smaller.stats().triples
    assert count(published) == mill.stats().triples


@pytest.mark.parametrize(("spared", "complaint"), [(0, "507"), (1, "Nothing was replaced")])
def test_a_graph_is_never_restored_from_a_cut_copy(published, mill, relay, spared, complaint):
    relay.spared = spared
    with pytest.raises(RemoteStoreError, match=complaint):
        mill.publish(f"http://127.0.0.1:{relay.server_port}/plain")
    assert count(published) == mill.stats().triples


@pytest.mark.parametrize("query", ["SELECT * { ?s ?p ?o }", "CONSTRUCT { ?s ?p ?o } { ?s ?p ?o }"])
def test_a_cut_result_is_an_error(published, query):
    with pytest.raises(RemoteStoreError, match="stops at 100 rows"):
        published(query)
    assert "urn:changegraph" in published(f"{query} LIMIT 50")


@pytest.mark.parametrize(("key", "answer"), [("mill#415", True), ("mill#9", False)])
def test_an_ask_gives_yes_or_no(published, key, answer):
    assert json.loads(published(f'ASK {{ ?node cg:key "{key}" }}'))["boolean"] is answer


def test_a_wrong_password_names_the_remedy(virtuoso, mill):
    with pytest.raises(RemoteStoreError, match=r"401.*USER:PASSWORD"):
        mill.publish(virtuoso.replace(":dba@", ":guess@") + GRAPH_STORE)
