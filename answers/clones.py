"""The ingested clones, for the queries that need git."""

from collections.abc import Callable
from pathlib import Path

from changegraph.graph.catalog import Catalog
from changegraph.graph.selection import projects_matching
from changegraph.ontology.sources import Source
from changegraph.repository.git import GitError, Repository

_REPOSITORY_FORMAT = "git"


class Clones:
    """`stored` gives the source of a name, and `base` is the workspace's parent."""

    def __init__(self, catalog: Catalog, stored: Callable[[str], Source | None], base: Path) -> None:
        self.catalog = catalog
        self._stored = stored
        self._base = base
        self._owners = {c.source: c.projects[0] for c in catalog.coverage if c.format == _REPOSITORY_FORMAT}

    def projects(self, typed: str | None = None) -> list[str]:
        """Those with a clone; with `typed`, those of that name."""
        known = sorted(set(self._owners.values()))
        return projects_matching(typed, known) if typed else known

    def open(self, *projects: str) -> tuple[list[tuple[str, Repository]], GitError | None]:
        """Each clone that is still there, with its project; and what to say if another is gone."""
        found, gone = [], None
        for name, project in self._owners.items():
            if project in projects and (source := self._stored(name)):
                origin = source.origin or source.name
                path = self._base / origin
                if (path / ".git").exists() or (path / "HEAD").is_file():
                    found.append((project, Repository(path)))
                else:
                    gone = GitError(
                        f"This needs the clone that was ingested from '{origin}', and it is gone. "
                        f"Clone it to {path.resolve()} again, or ingest it from where it is now."
                    )
        return found, gone
