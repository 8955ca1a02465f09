"""Who may ask. Nothing here listens on any address but loopback."""

import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from starlette.testclient import TestClient

from changegraph.errors import InputError
from changegraph.server.app import create_app
from changegraph.server.settings import Access, Limits

TOKEN = "the-millers-own-secret"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "mill.example", "localhost.example"])
def test_any_address_but_loopback_needs_a_token(host):
    with pytest.raises(InputError, match="CHANGEGRAPH_TOKEN"):
        Access(host)
    assert TOKEN not in repr(Access(host, TOKEN))


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_loopback_needs_none(host):
    assert Access(host).answers_to("localhost")


def test_a_short_token_stops_the_command_and_is_not_shown(command):
    done = command("serve", "--port", "0", env={"CHANGEGRAPH_TOKEN": "tiny-secret"})
    assert (done.returncode, "shorter" in done.stderr, "tiny-secret" in done.stderr) == (2, True, False)


@pytest.mark.parametrize(
    ("host", "status"),
    [("192.0.2.7:80", 200), ("[2001:db8::7]:80", 200), ("Mill.example", 200), ("other.example", 403)],
)
def test_the_names_of_a_shared_server(mill, host, status):
    """The application is called in this process, with no socket."""
    client = TestClient(create_app(mill, Access("0.0.0.0", TOKEN, ("mill.example",))))
    assert client.get("/api/stats", headers=BEARER | {"Host": host}).status_code == status
    assert client.get("/api/stats", headers={"Host": host}).status_code == max(status, 401)


def test_a_token_guards_all_data_and_is_never_logged(serving, mill_folder):
    with serving(mill_folder / ".changegraph", env={"CHANGEGRAPH_TOKEN": TOKEN}) as server:
        client = server.client
        for path in ("/api/stats", "/sparql?query=ASK{}", "/openapi.json"):
            assert client.get(path).headers["www-authenticate"] == "Bearer"
            assert client.get(path, headers=BEARER).status_code == 200
        assert client.get("/api/stats", auth=("anyone", TOKEN)).status_code == 200
        for wrong in (f"Bearer {TOKEN}x", TOKEN, "Basic ?", "Basic a", "Bearer", "Bearer ü".encode()):
            assert client.get("/api/stats", headers={"Authorization": wrong}).status_code == 401
        assert client.get(f"/api/stats?token={TOKEN}").status_code == 401
        assert client.get("/explorer/%2e%2e/api/stats").status_code == 404
        assert client.get("/").status_code == 200
    assert TOKEN not in server.url + server.log.read_text()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "[::1]:9000"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "other.example@localhost"}, 403),
        ({"Host": "[broken"}, 403),
        ({"Host": "localhost", "Origin": "http://localhost"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_other_hosts_and_sites_are_refused(mill_server, headers, status):
    assert mill_server.client.get("/api/stats", headers=headers).status_code == status


@pytest.mark.parametrize("path", ["/", "/api/stats", "/nowhere"])
def test_every_reply_carries_the_policy(mill_server, path):
    headers = mill_server.client.get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"
    assert "access-control-allow-origin" not in headers


def test_urls_and_results_are_bounded(mill):
    limits = Limits(request_bytes=200, result_bytes=1000)
    client = TestClient(create_app(mill, limits=limits), base_url="http://localhost")
    assert client.get("/api/ask", params={"question": "why " * 100}).status_code == 414
    assert "Add a LIMIT" in client.get("/sparql", params={"query": "SELECT * { ?s ?p ?o }"}).text


def test_a_port_in_use_is_named(mill_server, command):
    done = command("serve", "--port", urlsplit(mill_server.url).port)
    assert (done.returncode, "--port" in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["serve", "mcp"])
def test_a_missing_workspace_is_reported_at_the_start(command, tmp_path, name):
    done = command(name, "--workspace", tmp_path / "none")
    assert (done.returncode, done.stdout, "does not exist" in done.stderr) == (2, "", True)


@pytest.mark.parametrize(("name", "extra"), [("serve", "server"), ("mcp", "mcp")])
def test_a_missing_extra_prints_the_line_that_installs_it(name, extra):
    hidden = "dict.fromkeys(['fastapi', 'starlette', 'uvicorn', 'mcp'])"
    program = f"import sys; sys.modules.update({hidden}); from changegraph.cli.main import run; run()"
    done = subprocess.run([sys.executable, "-c", program, name], capture_output=True, text=True)
    assert (done.returncode, f"pip install '.[{extra}]'" in done.stderr) == (2, True)
