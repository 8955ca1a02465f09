"""What the commands that manage a workspace return."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Stats:
    workspace: str
    format: int
    generation: int
    model: str
    sources: int
    passages: int
    triples: int
    vectors: int
    pending: int  # texts that still lack a vector
    nodes: dict[str, int]  # by type
    edges: dict[str, int]  # by relation
    rules_only: bool = False  # some source was read without the fitted reader


@dataclass(frozen=True, slots=True)
class SourceSummary:
    name: str
    format: str
    projects: tuple[str, ...] = ()
    releases: tuple[str, ...] = ()
    known_until: str | None = None
    cut_off: bool = False
    entries: int | None = None  # of a file; for a repository, only `ingest` counts those that it read


@dataclass(frozen=True, slots=True)
class Update:
    """What a command that writes did. Sources go by the names that `sources` lists."""

    stats: Stats
    added: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    unchanged: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    read: tuple[SourceSummary, ...] = ()  # what was understood of each added or updated source


@dataclass(frozen=True, slots=True)
class Validation:
    valid: bool
    problems: tuple[str, ...] = ()
