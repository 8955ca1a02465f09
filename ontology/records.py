"""The graph as users see it: nodes, edges, and the text behind them."""

from dataclasses import dataclass, field

from changegraph.ontology import keys
from changegraph.ontology.remarks import Remark
from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation, Role, Status


@dataclass(frozen=True, slots=True, order=True)
class Place:
    source: str
    line: int
    end_line: int


@dataclass(frozen=True, slots=True, order=True)
class Evidence:
    """The source's own words, with whitespace folded, and the rule that read them."""

    source: str
    line: int
    end_line: int
    quote: str
    rule: str

    @property
    def is_record(self) -> bool:
        """From a commit or a forge's page, where a line number helps nobody."""
        return "://" in self.source or keys.parse(self.source) is not None


def starts_within(inner: Evidence | Place, outer: Evidence | Place) -> bool:
    return inner.source == outer.source and outer.line <= inner.line <= outer.end_line


@dataclass(frozen=True, slots=True)
class CodeSample:
    label: str  # as the source has it ("Before", "Version 2.13"), or empty
    text: str


@dataclass(frozen=True, slots=True, order=True)
class Report:
    """What one source says of a field on which the sources disagree."""

    field: str
    value: str
    source: str
    line: int
    as_of: str = ""


@dataclass(frozen=True, slots=True)
class Node:
    key: str
    type: NodeType
    project: str | None = None
    title: str = ""
    aliases: tuple[str, ...] = ()
    status: Status | None = None
    kinds: tuple[Kind, ...] = ()
    date: str | None = None
    releases: tuple[str, ...] = ()  # oldest first
    passages: tuple[Place, ...] = ()
    components: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # paths
    commits: tuple[str, ...] = ()  # hashes, as long as they are known
    broader: tuple[str, ...] = ()  # for hardware, backends and platforms
    url: str | None = None
    disagreements: tuple[Report, ...] = ()
    opened: str | None = None  # the first day on which it is known to have been open, if it is no longer
    authors: tuple[str, ...] = ()  # as git and the forge name them; a login starts with "@"


@dataclass(frozen=True, slots=True)
class Edge:
    subject: str
    relation: Relation
    object: str
    basis: Basis = Basis.STATED
    confidence: float | None = None
    bound: str | None = None  # ">=" for hardware "or newer"; ">=13.3" for a platform
    evidence: tuple[Evidence, ...] = ()
    releases: tuple[str, ...] = ()  # under which it is stated, oldest first; if none, see its subject's
    date: str | None = None  # when it was first stated


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The unit of search: an entry, or the stretch of prose that describes some changes or none."""

    evidence: Evidence  # the whole of it, quoted
    text: str  # without markup
    role: Role
    project: str
    keys: tuple[str, ...] = ()  # the nodes that it describes, not those that it only cites
    headings: tuple[str, ...] = ()
    release: str | None = None
    date: str | None = None
    code: tuple[CodeSample, ...] = ()
    remarks: tuple[Remark, ...] = field(default=(), compare=False)  # they follow from the rest
    kinds: tuple[Kind, ...] = ()  # of this entry alone, where its change has others too
    anchor: str = ""  # from the archive to the catalog: a digest that stands for its texts and its place


HISTORY = "git"  # the format of a clone's coverage


@dataclass(frozen=True, slots=True)
class Coverage:
    """What one source covers, so that an answer can say what is missing."""

    source: str
    format: str  # the reader's name
    projects: tuple[str, ...] = ()
    releases: tuple[str, ...] = ()  # those whose notes it holds
    known_until: str | None = None
    cut_off: bool = False
    missing_sections: tuple[str, ...] = ()  # announced, but absent
    known_from: str | None = None  # the day from which a repository was read, unless it was read whole
    entries: int | None = None  # counted for a file only, since a repository's parts share one coverage

    @property
    def is_partial(self) -> bool:
        return self.cut_off or bool(self.missing_sections)
