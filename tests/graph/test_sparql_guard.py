import socket

import pytest

from changegraph.errors import QueryError
from changegraph.graph.sparql import check_query, examples, run_query
from changegraph.graph.sparql.guard import review_query


@pytest.fixture
def listener():
    """A loopback port of our own, which keeps any connection waiting to be accepted."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { servicesilent<URL>{ ?s ?p ?o } }",
        "ASK { FILTER NOT EXISTS { { SELECT * { OPTIONAL { SERVICE <URL> {} } } } } }",
        "SELECT (EXISTS { SERVICE <URL> {} } AS ?x) {}",
        "ASK { # a comment\rSERVICE <URL> {}\n}",
        "ASK { \\u0053ERVICE <URL> {} }",
        "PREFIX : <URL> ASK { SERVICE:x {} }",
        "PREFIX : <URL> ASK { OPTIONAL { ?s ?p ?o } ?s ?p :a.b.SERVICE:x {} }",
        "SELECT * FROM <URL> { ?s ?p ?o }",
        "SELECT * FROM NAMED <URL> { ?s ?p ?o }",
        "LOAD <URL>",
    ],
)
def test_nothing_connects(mill_store, listener, query):
    with pytest.raises(QueryError):
        run_query(mill_store, query.replace("URL", f"http://127.0.0.1:{listener.getsockname()[1]}/"))
    with pytest.raises(BlockingIOError):
        listener.accept()


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ("# from where?\nSELECT ?from FROM cg:g {}", "line 2, column 14: FROM is not allowed"),
        ("PREFIX a: <a:>\n  insert data { a:a a:a a:a }", "line 2, column 3: updates are not allowed"),
        ("DELETE WHERE { ?s ?p ?o }", "updates are not allowed"),
        ("ASK {} ; DROP ALL", "not valid SPARQL"),
        ("SELECT * {\n ?s ?p ?o .\n FILTR(?o)\n}", r"line 3, .*FILTR"),
        ("SELECT * { ?s ?p ?o ", "ends inside braces"),
        ("SELEC ?s", "near 'SELEC"),
        ("SELECT * { ?s gc:key ?o }", "column 15: the prefix 'gc:' is unknown"),
        (" # nothing\n", "empty"),
        ("ASK " + "{" * 3000 + "}" * 3000, "nested"),
    ],
    ids=range(10),
)
def test_a_refusal_is_one_line_with_the_place(query, complaint):
    with pytest.raises(QueryError, match=complaint) as refusal:
        check_query(query)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("query", "form"),
    [
        ("SELECT ?service { ?service rdfs:label 'SERVICE <x> {} FROM' } # INSERT", "select"),
        ("\ufeffASK {\r\n\t?s rdfs:label 'Zo\\u00eb \\\\ \\n' }", "ask"),
        ("PREFIX service: <urn:x:> DESCRIBE service:a", "graph"),
    ],
)
def test_harmless_look_alikes_pass(query, form):
    assert check_query(query) == form


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("ASK { ?a cg:fixesRegresionOf+ ?b }", "Did you mean cg:fixesRegressionOf?"),
        ("ASK { ?a a <urn:changegraph:term:change> }", "Did you mean cg:Change?"),
        ("PREFIX x: <urn:changegraph:term:> ASK { ?a x:kee ?b }", "Did you mean cg:key?"),
        ("ASK { FILTER NOT EXISTS { ?a rdfs:lable ?b } }", "Did you mean rdfs:label?"),
        (
            "SELECT ?titel { ?a rdfs:label ?title }",
            "?titel is selected, but nothing binds it. Did you mean ?title?",
        ),
        ("SELECT (COUNT(?b) AS ?n) { ?a ?p ?o FILTER(?b) MINUS { ?a ?p ?b } }", "?b is selected"),
        ("SELECT ?o { { SELECT ?s { ?s ?p ?o } } }", "?o is selected"),
    ],
)
def test_a_slip_is_warned_of(query, words):
    (warning,) = review_query(query)[1]
    assert words in warning


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?a ?b ?c ?g { BIND(1 AS ?a) VALUES ?b { 1 } GRAPH ?g { OPTIONAL { [] ?p [ ?q ?c ] } } }",
        "SELECT ?n ?o { { SELECT (COUNT(*) AS ?n) { ?s ?p [] } } { SELECT * { ?s ?p ?o } } }",
        "SELECT ?k (SUM(?o) AS ?n) (?n + 1 AS ?m) { ?s ?p ?o } GROUP BY (STR(?s) AS ?k)",
        "SELECT ?v (EXISTS { ?x ?y ?z } AS ?e) {} VALUES ?v { 1 }",
        "CONSTRUCT { ?s cg:madeUp ?o } WHERE { ?s a ?o ; ?p 'cg:quoted' FILTER(?p > STR(cg:)) }",
        "PREFIX cg: <urn:other:> ASK { ?s cg:theirs ?o }",
        *(example.query for example in examples().values()),
    ],
)
def test_a_sound_query_gets_no_warning(query):
    assert review_query(query)[1] == ()
