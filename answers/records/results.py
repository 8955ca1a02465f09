"""What `ask`, `trace`, `show`, `list` and `edges` return."""

from dataclasses import dataclass, field

from changegraph.ontology.records import CodeSample, Edge, Evidence, Node
from changegraph.ontology.vocabulary import Basis, NodeType, Status

# The unshipped changes at the ends of a record's edges: a key, and "still open" or "never merged".
Fates = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Result:
    keys: tuple[str, ...]  # one node, the PRs of one entry, or a change with its merge and backports
    title: str
    evidence: tuple[Evidence, ...] = ()  # the first is the passage that describes it
    via: tuple[Edge, ...] = ()  # the path from a search hit to it
    status: Status | None = None
    date: str | None = None
    releases: tuple[str, ...] = ()
    url: str | None = None
    later: tuple[Edge, ...] = ()  # what fixed, reverted or superseded it afterwards
    why: tuple[str, ...] = ()  # the reasons for its rank
    basis: Basis | None = None  # in a thread: whether a text puts it there, or only its likeness does
    confidence: float | None = None
    type: NodeType | None = None
    fates: Fates = field(default=(), kw_only=True)


@dataclass(frozen=True, slots=True)
class Answer:
    question: str
    answer: str | None = None
    total: int = 0
    results: tuple[Result, ...] = ()
    near: tuple[Result, ...] = ()
    notes: tuple[str, ...] = ()
    reading: tuple[str, ...] = ()  # how the question was understood


@dataclass(frozen=True, slots=True)
class Trace:
    steps: tuple[Result, ...] = ()  # oldest first
    edges: tuple[Edge, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    results: tuple[Result, ...]


@dataclass(frozen=True, slots=True)
class Overview:
    """One node, its edges, and what a reader wants to know of a node of its type."""

    node: Node
    edges: tuple[Edge, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    code: tuple[CodeSample, ...] = ()
    sections: tuple[Section, ...] = ()
    notes: tuple[str, ...] = ()
    fates: Fates = ()


@dataclass(frozen=True, slots=True)
class NodeList:
    total: int
    nodes: tuple[Node, ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class EdgeList:
    total: int
    edges: tuple[Edge, ...]
    notes: tuple[str, ...] = ()
