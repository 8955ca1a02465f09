"""The terms of the graph. A test holds them equal to the Turtle."""

from enum import StrEnum
from typing import Self

from changegraph.errors import InputError


class Term(StrEnum):
    @classmethod
    def named(cls, name: str) -> Self:
        """The term that a user typed."""
        try:
            return cls(name.lower())
        except ValueError:
            raise InputError(f"'{name}' is not one of: {', '.join(cls)}.") from None


class NodeType(Term):
    PULL_REQUEST = "pull-request"
    COMMIT = "commit"
    ENTRY = "entry"
    ISSUE = "issue"
    RELEASE = "release"
    API = "api"
    HARDWARE = "hardware"
    BACKEND = "backend"
    PLATFORM = "platform"
    PROJECT = "project"
    COMPONENT = "component"
    FILE = "file"
    SOURCE = "source"
    ADVISORY = "advisory"


class Relation(Term):
    """The subject is the newer or acting thing."""

    FIXES_REGRESSION_OF = "fixes-regression-of"
    SUPERSEDES = "supersedes"
    FOLLOWS_UP = "follows-up"
    REVERTS = "reverts"
    RELANDS = "relands"
    BACKPORTS = "backports"
    PART_OF = "part-of"
    CLOSES = "closes"
    REFERENCES = "references"
    INTRODUCES = "introduces"
    MODIFIES = "modifies"
    DEPRECATES = "deprecates"
    REMOVES = "removes"
    MENTIONS = "mentions"
    REQUIRES_HARDWARE = "requires-hardware"
    AFFECTS_HARDWARE = "affects-hardware"
    UNSUPPORTED_ON = "unsupported-on"
    MEASURED_ON = "measured-on"
    REQUIRES_PLATFORM = "requires-platform"
    TARGETS_BACKEND = "targets-backend"


class Basis(Term):
    STATED = "stated"
    OBSERVED = "observed"
    INFERRED = "inferred"
    MANUAL = "manual"


class Kind(Term):
    BREAKING = "breaking"
    DEPRECATION = "deprecation"
    FEATURE = "feature"
    IMPROVEMENT = "improvement"
    FIX = "fix"
    PERFORMANCE = "performance"
    DOCS = "docs"
    SECURITY = "security"
    MAINTENANCE = "maintenance"


class Status(Term):
    MERGED = "merged"
    OPEN = "open"
    CLOSED = "closed"


class Role(StrEnum):
    """How a passage relates to the changes that it speaks of."""

    ENTRY = "entry"  # one change: a list item, a table row, a commit message
    PROSE = "prose"  # a paragraph, which may speak of several changes or of none


class Demand(StrEnum):
    """What an entry asks of someone who upgrades."""

    BREAKING = "breaking"
    BEHAVIOUR = "behaviour"
    REQUIREMENT = "requirement"
    SECURITY = "security"


CHANGE_TYPES = frozenset({NodeType.PULL_REQUEST, NodeType.COMMIT, NodeType.ENTRY})

LINEAGE = frozenset(
    {
        Relation.FIXES_REGRESSION_OF,
        Relation.SUPERSEDES,
        Relation.FOLLOWS_UP,
        Relation.REVERTS,
        Relation.RELANDS,
        Relation.BACKPORTS,
    }
)
API_RELATIONS = frozenset(
    {Relation.INTRODUCES, Relation.MODIFIES, Relation.DEPRECATES, Relation.REMOVES, Relation.MENTIONS}
)
HARDWARE_RELATIONS = frozenset(
    {Relation.REQUIRES_HARDWARE, Relation.AFFECTS_HARDWARE, Relation.UNSUPPORTED_ON, Relation.MEASURED_ON}
)

_TRACKED = CHANGE_TYPES | {NodeType.ISSUE}
_OBJECT_TYPES: dict[Relation, frozenset[NodeType]] = {
    **dict.fromkeys(LINEAGE | {Relation.PART_OF}, CHANGE_TYPES),
    **dict.fromkeys(API_RELATIONS, frozenset({NodeType.API})),
    **dict.fromkeys(HARDWARE_RELATIONS, frozenset({NodeType.HARDWARE})),
    Relation.FIXES_REGRESSION_OF: CHANGE_TYPES | {NodeType.RELEASE},
    Relation.CLOSES: _TRACKED | {NodeType.ADVISORY},
    Relation.REFERENCES: _TRACKED | {NodeType.ADVISORY},
    Relation.REQUIRES_PLATFORM: frozenset({NodeType.PLATFORM}),
    Relation.TARGETS_BACKEND: frozenset({NodeType.BACKEND}),
}


def can_relate(subject: NodeType, relation: Relation, target: NodeType) -> bool:
    """Whether the vocabulary allows this relation between these types of node."""
    if subject is NodeType.API:
        return relation is Relation.SUPERSEDES and target is NodeType.API
    if subject is NodeType.RELEASE:
        return target is NodeType.ADVISORY and target in _OBJECT_TYPES[relation]
    if subject is NodeType.ISSUE:
        return relation is Relation.REFERENCES and target in _OBJECT_TYPES[relation]
    return subject in CHANGE_TYPES and target in _OBJECT_TYPES[relation]
