"""/sparql by the letter of the protocol, and through two real clients."""

from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
import rdflib
import SPARQLWrapper
from rdflib.plugins.stores.sparqlstore import SPARQLStore

from changegraph.server.negotiation import choose

CG = rdflib.Namespace("urn:changegraph:term:")
SELECT = "SELECT ?fix WHERE { ?a cg:fixesRegressionOf ?b ; cg:key ?fix } ORDER BY ?fix"
CONSTRUCT = "CONSTRUCT WHERE { ?a cg:fixesRegressionOf ?b }"
FIXES = ["mill#415", "mill#418", "mill#452"]
DIRECT = {"Content-Type": "application/sparql-query"}


@pytest.fixture
def endpoint(mill_server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return mill_server.url + "sparql"


@pytest.mark.parametrize(
    ("method", "encoding"), [("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly")]
)
def test_sparqlwrapper_selects_in_all_three_ways(endpoint, method, encoding):
    client = SPARQLWrapper.SPARQLWrapper(endpoint, returnFormat=SPARQLWrapper.JSON)
    client.setMethod(method)
    client.setRequestMethod(encoding)
    client.setQuery(SELECT.replace("?fix WHERE", '?fix ("Zoë + 100%" AS ?text) WHERE'))
    rows = client.queryAndConvert()["results"]["bindings"]
    assert [(row["fix"]["value"], row["text"]["value"]) for row in rows] == [(k, "Zoë + 100%") for k in FIXES]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("form", [SPARQLWrapper.XML, SPARQLWrapper.JSONLD])
def test_sparqlwrapper_builds_a_graph(endpoint, form):
    client = SPARQLWrapper.SPARQLWrapper(endpoint, returnFormat=form)
    client.setQuery(CONSTRUCT)
    assert len(client.queryAndConvert()) == len(FIXES)


def test_sparqlwrapper_recognises_a_bad_query(endpoint):
    client = SPARQLWrapper.SPARQLWrapper(endpoint)
    client.setQuery("SELECT * WHERE {")
    with pytest.raises(SPARQLWrapper.SPARQLExceptions.QueryBadFormed, match="line 1"):
        client.query()


@pytest.mark.parametrize(("method", "form"), [("GET", "xml"), ("POST", "json"), ("POST_FORM", "xml")])
def test_rdflib_uses_it_as_a_store(endpoint, method, form):
    graph = rdflib.Graph(SPARQLStore(endpoint, method=method, returnFormat=form), bind_namespaces="none")
    assert [str(row.fix) for row in graph.query(SELECT)] == FIXES
    fix = graph.value(predicate=CG.key, object=rdflib.Literal("mill#452"))
    assert list(graph.objects(fix, CG.fixesRegressionOf)) == [
        rdflib.URIRef("urn:changegraph:node:mill%23450")
    ]


def test_rdflib_counts_and_constructs(endpoint, mill):
    graph = rdflib.Graph(SPARQLStore(endpoint))
    assert len(graph) == mill.stats().triples
    assert len(graph.query(CONSTRUCT).graph) == len(FIXES)


@pytest.mark.parametrize(
    ("query", "accept", "media_type", "words"),
    [
        (SELECT, "*/*", "application/sparql-results+json", '"mill#415"'),
        (SELECT, "text/turtle, text/csv;q=0.2", "text/csv", "fix\r\nmill#415"),
        ("ASK {}", "application/sparql-results+xml", "application/sparql-results+xml", "<boolean>true"),
        (CONSTRUCT, "*/*", "text/turtle", "cg:fixesRegressionOf"),
        (CONSTRUCT, "application/n-triples, */*;q=0.1", "application/n-triples", "%23398> ."),
        (SELECT, "text/turtle", "application/json", "not-acceptable"),
        (CONSTRUCT, "application/sparql-results+xml", "application/json", "not-acceptable"),
    ],
)
def test_the_accept_header_chooses_the_format(mill_server, query, accept, media_type, words):
    reply = mill_server.client.get("/sparql", params={"query": query}, headers={"Accept": accept})
    assert reply.status_code == (406 if words == "not-acceptable" else 200)
    assert reply.headers["content-type"].partition(";")[0] == media_type
    assert words in reply.text


@pytest.mark.parametrize(
    ("accept", "formats"),
    [
        ("", ("json", "turtle")),
        ("text/*", ("csv", "turtle")),
        ("*/*, TEXT/CSV", ("csv", "csv")),
        ("*/*, application/sparql-results+json;q=0, text/turtle; q=0", ("xml", "ntriples")),
        ("text/csv;charset=utf-8;q=0.4, application/json;q=0.5", ("json", "jsonld")),
        ("text/csv;q=high, image/png", (None, None)),
    ],
)
def test_weights_and_wildcards(accept, formats):
    assert choose(accept) == formats


@pytest.mark.parametrize(
    ("method", "sent", "status", "words"),
    [
        ("GET", {}, 400, "exactly one"),
        ("GET", {"params": {"query": ["ASK {}", "ASK {}"]}}, 400, "exactly one"),
        ("GET", {"params": {"query": "ASK {}", "default-graph-uri": "urn:x:g"}}, 400, "default graph"),
        ("GET", {"params": {"query": "ASK {}", "timeout": "soon"}}, 400, "no number"),
        ("GET", {"params": {"query": "ASK {}", "timeout": "nan"}}, 400, "above 0"),
        ("GET", {"params": {"query": "ASK { SERVICE <urn:x:s> { ?s ?p ?o } }"}}, 400, "SERVICE"),
        ("GET", {"params": {"query": "ASK FROM <urn:x:g> {}"}}, 400, "FROM"),
        ("POST", {"data": {"query": "CLEAR ALL"}}, 400, "updates are not allowed"),
        ("POST", {"data": {"update": "CLEAR ALL"}}, 400, "Updates are not allowed"),
        (
            "POST",
            {"content": "CLEAR ALL", "headers": {"Content-Type": "application/sparql-update"}},
            400,
            "Updates",
        ),
        ("POST", {"content": "ASK {}"}, 415, "application/sparql-query"),
        ("POST", {"content": "ASK {}".encode("utf-16"), "headers": DIRECT}, 400, "UTF-8"),
        ("POST", {"content": "ASK {}" + " " * 70_000, "headers": DIRECT}, 413, "Shorten"),
        ("POST", {"content": iter([b" " * 40_000] * 2), "headers": DIRECT}, 413, "Shorten"),
        ("PUT", {"params": {"query": "ASK {}"}}, 405, "only reads"),
    ],
)
def test_what_is_refused(mill_server, method, sent, status, words):
    reply = mill_server.client.request(method, "/sparql", **sent)
    assert reply.status_code == status
    assert words in reply.json()["error"]["message"]


def test_others_are_answered_while_a_runaway_query_runs(mill_server, runaway):
    client = mill_server.client
    with ThreadPoolExecutor(1) as pool:
        stuck = pool.submit(client.post, "/sparql", data={"query": runaway, "timeout": "8"})
        assert client.get("/sparql", params={"query": "ASK {}"}).json()["boolean"]
        assert client.get("/api/show?key=415").status_code == 200
        assert not stuck.done()
    assert (stuck.result().status_code, stuck.result().json()["error"]["code"]) == (504, "timeout")


def test_a_client_cannot_raise_the_time_limit(serving, mill_folder, runaway):
    with serving(mill_folder / ".changegraph", "--timeout", "1") as server:
        reply = server.client.post("/sparql", data={"query": runaway, "timeout": "600"})
    assert reply.json()["error"]["message"] == "The query was stopped after 1 seconds. Narrow it."


def test_a_client_that_gives_up_frees_its_place(serving, mill_folder, runaway):
    with serving(mill_folder / ".changegraph", "--queries", "1", "--timeout", "600") as server:
        with pytest.raises(httpx2.ReadTimeout):
            server.client.post("/sparql", data={"query": runaway}, timeout=1)
        assert server.client.get("/sparql", params={"query": "ASK {}"}).json()["boolean"]
    assert "Traceback" not in server.log.read_text()
