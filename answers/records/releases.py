"""What `KnowledgeBase.releases` returns."""

from dataclasses import dataclass

from changegraph.answers.records.results import Result


@dataclass(frozen=True, slots=True)
class ReleaseSummary:
    key: str
    date: str | None = None
    has_notes: bool = True  # false for one that the sources only cite
    changes: int = 0
    breaking: tuple[Result, ...] = ()


@dataclass(frozen=True, slots=True)
class Regression:
    """A defect that shipped. The sources know of it by its fix."""

    fix: Result  # `via` names the cause; it is inferred if all of those edges are
    affected: tuple[str, ...]  # the releases that have the cause and lack the fix, oldest first
    fixed_in: tuple[str, ...] = ()  # the releases that list the fix, or a backport of it


@dataclass(frozen=True, slots=True)
class ReleaseHistory:
    project: str
    releases: tuple[ReleaseSummary, ...] = ()  # oldest first
    regressions: tuple[Regression, ...] = ()
    packages: tuple[str, ...] = ()  # in a monorepo: the others that have releases of their own
    notes: tuple[str, ...] = ()
