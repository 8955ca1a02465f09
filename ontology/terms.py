"""The RDF names of the graph's terms and nodes. A test holds them equal to the Turtle."""

from enum import StrEnum
from pathlib import Path
from urllib.parse import quote

from changegraph.ontology.vocabulary import NodeType, Relation

VOCABULARY_FILE = Path(__file__).with_name("vocabulary.ttl")
SHAPES_FILE = Path(__file__).with_name("shapes.ttl")

CG = "urn:changegraph:term:"
NODE = "urn:changegraph:node:"
CLAIM = "urn:changegraph:claim:"
EVIDENCE = "urn:changegraph:evidence:"

PREFIXES = {
    "cg": CG,
    "node": NODE,
    "hw": f"{NODE}hw%3A",
    "backend": f"{NODE}backend%3A",
    "platform": f"{NODE}platform%3A",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "prov": "http://www.w3.org/ns/prov#",
    "doap": "http://usefulinc.com/ns/doap#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "dcterms": "http://purl.org/dc/terms/",
}


class Class(StrEnum):
    CHANGE = f"{CG}Change"
    PULL_REQUEST = f"{CG}PullRequest"
    COMMIT = f"{CG}Commit"
    ENTRY = f"{CG}Entry"
    FOLLOW_UP_FIX = f"{CG}FollowUpFix"
    ISSUE = f"{CG}Issue"
    RELEASE = f"{CG}Release"
    API = f"{CG}Api"
    HARDWARE = f"{CG}Hardware"
    BACKEND = f"{CG}Backend"
    PLATFORM = f"{CG}Platform"
    PROJECT = f"{CG}Project"
    COMPONENT = f"{CG}Component"
    FILE = f"{CG}File"
    SOURCE = f"{CG}Source"
    ADVISORY = f"{CG}Advisory"
    CLAIM = f"{CG}Claim"
    EVIDENCE = f"{CG}Evidence"


class Property(StrEnum):
    """Every property that is not a relation."""

    KEY = f"{CG}key"
    ALIAS = f"{CG}alias"
    NAME = f"{CG}name"
    NUMBER = f"{CG}number"
    HASH = f"{CG}hash"
    STATUS = f"{CG}status"
    KIND = f"{CG}kind"
    DATE = f"{CG}date"
    PROJECT = f"{CG}project"
    RELEASED_IN = f"{CG}releasedIn"
    IN_COMPONENT = f"{CG}inComponent"
    TOUCHES = f"{CG}touches"
    DESCRIBED_IN = f"{CG}describedIn"
    VERSION_ORDER = f"{CG}versionOrder"
    BASIS = f"{CG}basis"
    CONFIDENCE = f"{CG}confidence"
    BOUND = f"{CG}bound"
    STATED_IN = f"{CG}statedIn"
    STATED_ON = f"{CG}statedOn"
    EVIDENCE = f"{CG}evidence"
    QUOTE = f"{CG}quote"
    LINE = f"{CG}line"
    END_LINE = f"{CG}endLine"
    RULE = f"{CG}rule"
    SERIES = f"{CG}series"
    RANK = f"{CG}rank"
    SUPPORTS = f"{CG}supports"
    IMPLIES_BACKEND = f"{CG}impliesBackend"
    BRAND = f"{CG}brand"
    CASED_LABEL = f"{CG}casedLabel"
    AMBIGUOUS_LABEL = f"{CG}ambiguousLabel"


def class_of(node_type: NodeType) -> Class:
    return Class[node_type.name]


def relation_iri(relation: Relation) -> str:
    """
    >>> relation_iri(Relation.FIXES_REGRESSION_OF)
    'urn:changegraph:term:fixesRegressionOf'
    """
    first, *rest = relation.split("-")
    return CG + first + "".join(word.title() for word in rest)


def node_iri(key: str) -> str:
    """
    >>> node_iri("mill#415")
    'urn:changegraph:node:mill%23415'
    """
    return NODE + quote(key, safe="", errors="replace")


def expand(name: str) -> str:
    """The IRI of a prefixed name such as `skos:broader`."""
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local
