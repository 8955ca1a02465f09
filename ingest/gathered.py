"""What a user asks to be read, and what comes of it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from changegraph.ontology.sources import Source

Progress = Callable[[str, int, int], None]  # a stage's name, how much of it is done, and of how much


@dataclass(frozen=True)
class Options:
    project: str | None = None
    since: str | None = None  # YYYY-MM-DD
    revs: tuple[str, ...] = ()
    docs: bool = True
    blame: bool = False
    releases_only: bool = False
    github_url: str | None = None


@dataclass(frozen=True)
class Gathered:
    sources: tuple[Source, ...]  # they replace stored ones of the same names; other stored ones stay
    gone: tuple[str, ...] = ()  # the names of stored sources that are no longer there
    warnings: tuple[str, ...] = ()
    spent: tuple[Path, ...] = ()  # downloads to delete once the sources are stored
