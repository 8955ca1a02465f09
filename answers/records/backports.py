"""What `backport` and `audit` return."""

from dataclasses import dataclass
from enum import StrEnum

from changegraph.answers.records.results import Result


class Sign(StrEnum):
    """How a branch is known to have a change."""

    ANCESTRY = "ancestry"
    MARKER = "cherry-pick marker"
    AUTHORSHIP = "subject and author date"
    CAUSE = "subject and Fixes trailer"
    PATCH = "patch id"
    RECORD = "recorded backport"
    PARTS = "all its commits"
    NUMBER = "pull request number"
    RELEASE = "release tag"


@dataclass(frozen=True, slots=True)
class Holding:
    commit: str  # on the branch
    sign: Sign
    reverted_by: str | None = None  # a later commit of the branch


@dataclass(frozen=True, slots=True)
class Pick(Result):
    """A change with its commits. `via` is the path to it from what was asked about, nearest edge last."""

    commits: tuple[str, ...] = ()
    held: Holding | None = None


@dataclass(frozen=True, slots=True)
class Conflict:
    commit: str
    files: tuple[str, ...]
    knock_on: bool = False  # an earlier pick conflicts in all of these, and resolving that may settle it


@dataclass(frozen=True, slots=True)
class Backport:
    requested: tuple[Pick, ...] = ()  # for an audit: the branch's changes that lack a fix
    required: tuple[Pick, ...] = ()  # what must travel with those, in the order to apply
    optional: tuple[Pick, ...] = ()
    prerequisites: tuple[Pick, ...] = ()  # all inferred, likeliest first
    present: tuple[Pick, ...] = ()  # left out, because the branch has them
    onto: str | None = None
    commits: tuple[str, ...] = ()  # to pick, in order
    command: str | None = None
    unpicked: tuple[str, ...] = ()  # keys that the command lacks: not merged, or with no known commit
    warnings: tuple[str, ...] = ()  # these also open `notes`
    notes: tuple[str, ...] = ()
    conflicts: tuple[Conflict, ...] | None = None  # None if the picks were not tried
