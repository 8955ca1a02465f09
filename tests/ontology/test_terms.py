from pathlib import Path

import pytest
from rdflib import OWL, RDF, RDFS, SH, Graph, URIRef

from changegraph.ontology import terms
from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation, Status

RELATIONS = {terms.relation_iri(relation) for relation in Relation}
GROUP = terms.expand("cg:relation")


@pytest.fixture(scope="module")
def vocabulary():
    return Graph().parse(terms.VOCABULARY_FILE)


def instances(graph, *classes):
    return {str(term) for name in classes for term in graph.subjects(RDF.type, name)}


def test_classes_equal_the_turtle(vocabulary):
    assert instances(vocabulary, OWL.Class) == set(terms.Class)
    assert len({terms.class_of(node_type) for node_type in NodeType}) == len(NodeType)


def test_relations_and_properties_equal_the_turtle(vocabulary):
    assert {str(term) for term in vocabulary.subjects(RDFS.subPropertyOf, URIRef(GROUP))} == RELATIONS
    declared = instances(vocabulary, OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty)
    assert declared == RELATIONS | set(terms.Property) | {GROUP}


def test_every_term_is_explained(vocabulary):
    manual = (Path(__file__).parents[2] / "docs" / "ontology.md").read_text(encoding="utf-8")
    for term in (*terms.Class, *terms.Property, *RELATIONS):
        assert vocabulary.value(URIRef(str(term)), RDFS.comment), term
        assert f"`cg:{term.removeprefix(terms.CG)}`" in manual


@pytest.mark.parametrize(
    ("path", "values"),
    [("cg:status", Status), ("cg:kind", Kind), ("cg:basis", Basis), ("rdf:predicate", RELATIONS)],
)
def test_the_shapes_allow_exactly_the_enumerations(path, values):
    shapes = Graph().parse(terms.SHAPES_FILE)
    (allowed,) = (
        members
        for shape in shapes.subjects(SH.path, URIRef(terms.expand(path)))
        if (shape, SH.message, None) in shapes  # the others are branches of a choice
        for members in shapes.objects(shape, SH["in"])
    )
    assert {str(member) for member in shapes.items(allowed)} == set(values)
