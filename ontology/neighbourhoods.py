"""What `neighbourhood` returns."""

from dataclasses import dataclass, field

from changegraph.ontology.records import Edge, Node


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    """A piece of the graph. Both ends of each edge are among its nodes."""

    keys: tuple[str, ...] = ()  # where it starts
    nodes: tuple[Node, ...] = ()  # nearest first
    edges: tuple[Edge, ...] = ()
    hidden: dict[str, int] = field(default_factory=dict)  # by key: how many of its edges are not here
    notes: tuple[str, ...] = ()
