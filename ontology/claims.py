"""What extraction finds in one source, before its names are resolved against all the others."""

from dataclasses import dataclass
from enum import IntEnum

from changegraph.ontology.records import Coverage, Evidence, Excerpt
from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation, Status


class Authority(IntEnum):
    """Where sources give different titles or dates, the highest wins."""

    PASSING = 0  # a sentence that only cites it
    PROSE = 1
    ENTRY = 2
    RECORD = 3  # a table's column, a release heading, a commit
    FORGE = 4


@dataclass(frozen=True, slots=True)
class Facts:
    """What one place says of one node. Unset fields say nothing.

    An entry always goes by its `entry:` key, here and in claims, and lists its numbers and hashes under
    `credits`. Resolution hands its facts to those, or keeps the entry where all of them are issues.
    """

    key: str
    source: str
    line: int
    authority: Authority = Authority.PASSING
    type: NodeType | None = None  # only where the text shows that a number is an issue or a PR
    title: str | None = None
    status: Status | None = None
    date: str | None = None
    kinds: tuple[Kind, ...] = ()
    releases: tuple[str, ...] = ()  # keys
    components: tuple[str, ...] = ()  # names
    files: tuple[str, ...] = ()  # paths
    credits: tuple[str, ...] = ()
    same_as: tuple[str, ...] = ()  # other keys of the same change, such as a PR's squash commit
    url: str | None = None  # for a project, its repository's page
    as_of: str | None = None  # when this was so, if not the source's `known_until`
    opened: str | None = None  # the day on which a pull request or an issue was opened
    author: str | None = None  # git's name for a person, or "@" and a forge's login
    tag: str | None = None  # of a release, as git or the forge spells it


@dataclass(frozen=True, slots=True)
class Claim:
    subject: str
    relation: Relation
    object: str
    evidence: Evidence
    basis: Basis = Basis.STATED
    confidence: float | None = None
    bound: str | None = None
    release: str | None = None  # the key of the release under which it is stated
    date: str | None = None  # of the passage that states it


@dataclass(frozen=True, slots=True)
class Extraction:
    coverage: Coverage
    facts: tuple[Facts, ...] = ()
    claims: tuple[Claim, ...] = ()
    excerpts: tuple[Excerpt, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Piece:
    """What a source states; or, under a name that its content gives it, one stretch of a long document."""

    extraction: Extraction | None  # None where an earlier reading of the same stretch holds
    name: str = ""
    line: int = 0
    end_line: int = 0
    memo: str = ""  # what the next reading needs, in order to pass it over


@dataclass(frozen=True, slots=True)
class Correction:
    """An edge that the user adds or denies."""

    denies: bool
    subject: str
    relation: Relation
    object: str
    reason: str
    source: str = ""
    line: int = 0


@dataclass(frozen=True, slots=True)
class Sighting:
    """A mention, a cue or a candidate, as `explain` shows it."""

    text: str
    kind: str  # a node type, "cue", "candidate" or "demand"
    meaning: str  # the key; for a cue, its rule and what became of it; else its score and fate


@dataclass(frozen=True, slots=True)
class Explanation:
    """How one passage was read."""

    passage: Evidence
    headings: tuple[str, ...]
    mentions: tuple[Sighting, ...]
    cues: tuple[Sighting, ...]
    claims: tuple[Claim, ...]
    candidates: tuple[Sighting, ...] = ()  # what the fitted reader weighed, the likeliest first
