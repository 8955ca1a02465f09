"""What queries of the graph take and return."""

from dataclasses import dataclass, field
from typing import Literal

from changegraph.ontology.records import Edge, Node
from changegraph.ontology.vocabulary import Kind, Status


@dataclass(frozen=True, slots=True)
class Tie:
    """What the taxonomy, and no source, says of two pieces of hardware."""

    subject: str
    relation: Literal["belongs-to", "meets"]
    object: str


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    """A piece of the graph. Both ends of each edge are among its nodes."""

    keys: tuple[str, ...] = ()  # where it starts
    nodes: tuple[Node, ...] = ()  # nearest first
    edges: tuple[Edge, ...] = ()
    hidden: dict[str, int] = field(default_factory=dict)  # by key: how many of its edges are not here
    notes: tuple[str, ...] = ()
    ties: tuple[Tie, ...] = ()


@dataclass(frozen=True, slots=True)
class Filters:
    """Narrows changes. Values of one field are alternatives; all fields must hold."""

    projects: tuple[str, ...] = ()
    releases: tuple[str, ...] = ()  # "2.14", "unreleased", or a range "2.9..2.14" (after 2.9, up to 2.14)
    kinds: tuple[Kind, ...] = ()
    backends: tuple[str, ...] = ()
    hardware: tuple[str, ...] = ()
    components: tuple[str, ...] = ()
    statuses: tuple[Status, ...] = ()
    since: str | None = None  # YYYY-MM-DD, inclusive
    until: str | None = None


@dataclass(frozen=True, slots=True)
class QueryResult:
    """What a SPARQL query gave, written out."""

    form: Literal["select", "ask", "graph"]  # CONSTRUCT and DESCRIBE give a graph
    format: str
    media_type: str
    text: str
    warnings: tuple[str, ...] = ()  # misspelt terms, and selected variables that nothing binds


@dataclass(frozen=True, slots=True)
class Example:
    name: str
    title: str
    query: str


@dataclass(frozen=True, slots=True)
class Publication:
    url: str
    graph: str
    triples: int
    atomic: bool  # whether the store swapped the graph in one step
