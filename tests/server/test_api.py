"""The JSON API, against a real server."""

import shlex
import shutil

import pytest

from changegraph import KnowledgeBase

MIRRORS = {
    "edges?as_of=2026-03-31": "edges --as-of 2026-03-31",
    "ask?question=what replaced mill.soak": "ask 'what replaced mill.soak'",
    "ask?question=ledger&release=3.1&kind=fix&limit=1": "ask ledger --release 3.1 --kind fix --limit 1",
    "trace?topic=415&depth=1": "trace 415 --depth 1",
    "show?key=mill%23450": "show mill#450",
    "list?type=api&type=release&limit=4": "list --type api --type release --limit 4",
    "list?hardware=h100&status=merged": "list --hardware h100 --status merged",
    "edges?relation=supersedes": "edges --relation supersedes",
    "upgrade?project=mill&from=3.0&to=3.3&backend=rocm": "upgrade mill 3.0 3.3 --backend rocm",
    "backport?key=450&key=398": "backport 450 398",
    "explain?source=CHANGELOG.md&line=9": "explain CHANGELOG.md:9",
    "sources": "sources",
    "examples": "sparql --examples",
}
ODD_VALUES = ("\x00", "a\x00b", " ", "%", "'\"", "../..", "~x", "-1", "9" * 30, "²", "#", "::", "@", "a\nb")


@pytest.mark.parametrize("route", MIRRORS)
def test_a_route_replies_what_its_command_prints(mill_server, command, route):
    reply = mill_server.client.get(f"/api/{route}")
    assert reply.status_code == 200
    assert reply.json() == command(*shlex.split(MIRRORS[route]), "--json").json


def test_a_question_without_an_answer_is_no_error(mill_server):
    reply = mill_server.client.get("/api/ask", params={"question": "what replaced mill.xylophone?"})
    assert (reply.status_code, reply.json()["results"]) == (200, [])


def test_a_neighbourhood_has_its_records(mill_server):
    found = mill_server.client.get("/api/neighbourhood?key=452&key=418").json()
    assert found["keys"] == ["mill#452", "mill#418"]
    assert {node["key"] for node in found["nodes"]} == {f"mill#{n}" for n in (452, 418, 450, 451, 415)}
    assert all(edge["evidence"][0]["quote"] for edge in found["edges"])


@pytest.mark.parametrize(
    ("request_line", "status", "code", "words"),
    [
        ("GET /api/show?key=mill.soakk", 404, "unknown-key", "api:mill:mill.soak"),
        ("GET /api/show", 400, "bad-request", "'key'"),
        ("GET /api/list?kinds=fix", 400, "bad-request", "'kinds'"),
        ("GET /api/list?kind=repair", 400, "bad-request", "'breaking'"),
        ("GET /api/list?since=May", 400, "bad-request", "YYYY-MM-DD"),
        ("GET /api/edges?limit=-1", 400, "bad-request", "'limit'"),
        ("GET /api/neighbourhood?key=415&limit=9999", 400, "bad-request", "'limit'"),
        ("GET /api/upgrade?project=mill&from=3.0&to=3.3&uses=.", 400, "bad-request", "'uses'"),
        ("GET /api/explain?source=/CHANGELOG.md&line=9", 400, "bad-request", "'source'"),
        ("GET /api/ingest", 404, "not-found", "/openapi.json"),
        ("GET /docs", 404, "not-found", "/openapi.json"),
        ("GET /explorer/%2e%2e/app.py", 404, "not-found", "/openapi.json"),
        ("DELETE /api/sources", 405, "method-not-allowed", "only reads"),
    ],
)
def test_errors_have_one_shape(mill_server, request_line, status, code, words):
    reply = mill_server.client.request(*request_line.split())
    error = reply.json()["error"]
    assert (reply.status_code, error["code"]) == (status, code)
    assert error.keys() == {"code", "message", "candidates"}
    assert words in error["message"]


def test_no_odd_value_makes_a_route_fail(mill_server):
    sound = {"source": "CHANGELOG.md", "line": "9", "project": "mill", "from": "3.0", "to": "3.3"}
    failures = []
    for path, operations in mill_server.client.get("/openapi.json").json()["paths"].items():
        parameters = operations["get"].get("parameters", ()) if path.startswith("/api/") else ()
        required = {p["name"]: sound.get(p["name"], "415") for p in parameters if p["required"]}
        for given in (required | {p["name"]: odd} for p in parameters for odd in ODD_VALUES):
            if mill_server.client.get(path, params=given).status_code >= 500:
                failures.append((path, given))
    assert failures == []


def test_openapi_describes_replies_and_errors(mill_server):
    described = mill_server.client.get("/openapi.json").json()
    replies = described["paths"]["/api/ask"]["get"]["responses"]
    schemas = {
        status: reply["content"]["application/json"]["schema"]["$ref"] for status, reply in replies.items()
    }
    assert schemas == {"200": "#/components/schemas/Answer", "default": "#/components/schemas/Failure"}
    answer = mill_server.client.get("/api/ask?question=ledger").json()
    assert answer.keys() == described["components"]["schemas"]["Answer"]["properties"].keys()


def test_a_new_generation_is_served_without_a_restart(serving, own_mill):
    with serving(own_mill / ".changegraph") as server:
        assert server.client.get("/api/show?key=901").status_code == 404
        (own_mill / "news.md").write_text("# mill changelog\n\n## 4.0.0\n\n- Oil the gears (#901)\n")
        KnowledgeBase(own_mill / ".changegraph").ingest(own_mill / "news.md", embed=False)
        assert server.client.get("/api/show?key=901").json()["node"]["title"] == "Oil the gears"
        assert server.client.get("/sparql", params={"query": "ASK { ?c cg:number 901 }"}).json()["boolean"]


def test_routes_that_read_a_clone(serving, history):
    with serving(history) as server:
        audit, plan, cause = (
            server.client.get(f"/api/{route}").json()
            for route in ("audit?rev=stable", "backport?key=2&onto=stable", "suspects?key=3")
        )
    assert [pick["keys"] for pick in audit["required"]] == [["mill#3"]]
    assert [pick["keys"] for pick in plan["required"]] == [["mill#3"]]
    assert cause["suspects"][0]["key"] == "mill#2"


def test_git_is_stopped_at_the_time_limit(serving, history):
    with serving(history, "--timeout", "0.001") as server:
        reply = server.client.get("/api/audit?rev=stable")
    assert reply.status_code == 504
    assert "Git was stopped" in reply.json()["error"]["message"]


def test_no_reply_names_a_folder_of_this_machine(serving, history, tmp_path):
    folder = shutil.copytree(history.parent, tmp_path / "private place")
    routes = [
        "stats",
        "sources",
        "audit?rev=nowhere",
        "suspects?key=3",
        "backport?key=2",
        "ask?question=tare",
    ]
    with serving(folder / ".changegraph") as server:
        replies = []
        for doomed in ("mill", ".changegraph", "."):
            replies += [server.client.get(f"/api/{route}") for route in routes]
            replies.append(server.client.get("/sparql", params={"query": "SELECT * { ?s ?p ?o }"}))
            shutil.rmtree(folder / doomed)
    assert {reply.status_code for reply in replies} == {200, 400, 500}
    assert [r.text for r in replies if "private" in r.text or tmp_path.name in r.text] == []


def test_a_question_may_be_as_long_as_the_command_takes(mill_server):
    replies = [mill_server.client.get("/api/ask", params={"question": "x" * n}) for n in (10_000, 10_001)]
    assert [reply.status_code for reply in replies] == [200, 400]


def test_a_misspelt_term_is_warned_of_beside_the_result(mill_server, command):
    query = "ASK { ?a cg:fixesRegresionOf ?b }"
    reply, done = (
        mill_server.client.get("/sparql", params={"query": query}),
        command("sparql", query, "--json"),
    )
    assert reply.json() == done.json
    assert "cg:fixesRegressionOf?" in reply.headers["Changegraph-Warnings"]
    assert "cg:fixesRegressionOf?" in done.stderr
