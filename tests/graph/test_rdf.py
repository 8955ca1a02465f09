import pytest
from rdflib import RDF, RDFS, Graph, Literal, URIRef

from changegraph.graph.rdf import record_triples, triples
from changegraph.graph.store import to_rdflib
from changegraph.ontology.terms import PREFIXES, expand, node_iri


@pytest.fixture(scope="module")
def graph(mill_store):
    return to_rdflib(mill_store)


def holds(graph, pattern):
    return graph.query(f"ASK {{ {pattern} }}", initNs=PREFIXES).askAnswer


def test_a_change_with_its_claim_and_evidence(graph):
    assert holds(
        graph,
        """<urn:changegraph:node:mill%23415> a cg:Change, cg:PullRequest, cg:FollowUpFix ;
            cg:key "mill#415" ; cg:alias "mill@9e8d7c6b5a" ; rdfs:label "Keep the last page" ; cg:number 415 ;
            cg:status "merged" ; cg:kind "fix" ; cg:date "2026-03-02"^^xsd:date ;
            cg:project <urn:changegraph:node:project%3Amill> ; cg:releasedIn ?release ;
            cg:touches/cg:key "file:mill:docs/über sicht.md" ; foaf:page ?page ; cg:fixesRegressionOf ?cause .
        ?cause cg:key "mill#398" . ?project doap:release ?release . ?release doap:revision "3.10.0" .
        ?claim a cg:Claim ; rdf:subject node:mill%23415 ; rdf:predicate cg:fixesRegressionOf ;
            rdf:object ?cause ; cg:basis "stated" ; cg:evidence ?evidence .
        ?evidence cg:line 12 ; cg:rule "a-rule" ; cg:quote ?quote ;
            prov:wasQuotedFrom <urn:changegraph:node:source%3ACHANGELOG.md> .""",
    )


def test_an_inferred_edge_is_only_a_claim(graph):
    assert holds(
        graph, '?c rdf:subject/cg:key "mill@1a2b3c4d5e6f" ; cg:basis "inferred" ; cg:confidence 0.00004'
    )
    assert not holds(graph, '?s cg:key "mill@1a2b3c4d5e6f" ; cg:fixesRegressionOf ?o')
    assert not holds(graph, '?s cg:key "mill@1a2b3c4d5e6f" ; a cg:FollowUpFix')
    assert holds(graph, "node:mill%23420 cg:followsUp node:mill%23398")


def test_every_superclass_is_stated(graph):
    for narrow, broad in graph.subject_objects(RDFS.subClassOf):
        members = set(graph.subjects(RDF.type, narrow))
        assert members, narrow
        assert members <= set(graph.subjects(RDF.type, broad))


def test_any_name_and_text_survives_both_parsers(graph, mill_graph):
    from pyoxigraph import RdfFormat, parse

    text = "".join(triples(*mill_graph))
    assert len(set(parse(text, RdfFormat.N_TRIPLES))) == len(Graph().parse(data=text, format="nt"))
    for node in mill_graph[0]:
        subject = URIRef(node_iri(node.key))
        assert graph.value(subject, URIRef(expand("cg:key"))) == Literal(node.key)
        assert not node.title or graph.value(subject, RDFS.label) == Literal(node.title)
    assert "/home/zoe" not in text


def test_the_graph_is_the_sum_of_its_parts_in_any_order(mill_graph):
    nodes, edges, taxonomy = mill_graph
    parts = set(triples([], [], taxonomy))
    parts.update(*(record_triples([node], [], taxonomy) for node in nodes))
    parts.update(*(record_triples([], [edge], taxonomy) for edge in edges))
    assert parts == set(triples(reversed(nodes), reversed(edges), taxonomy))


def test_unlisted_and_unnamed_hardware_has_its_place(graph):
    assert holds(graph, "hw:sm130 a cg:Hardware ; skos:broader hw:nvidia ; cg:rank ?r FILTER (?r = 13)")
    assert holds(graph, "hw:h200 skos:broader+ hw:hopper")
    assert not holds(graph, "hw:h200 a cg:Hardware")
