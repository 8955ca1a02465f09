"""Where a workspace is, and what stands in it."""

import os
from dataclasses import dataclass
from pathlib import Path

from changegraph.cache import cache_folder

FOLDER_NAME = ".changegraph"
VARIABLE = "CHANGEGRAPH_WORKSPACE"


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def base(self) -> Path:
        """Sources are named relative to this folder, so that they and the workspace can move together."""
        return self.root.parent

    @property
    def generations(self) -> Path:
        return self.root / "generations"

    @property
    def corrections(self) -> Path:
        return self.root / "corrections.txt"

    @property
    def vector_cache(self) -> Path:
        return self.root / "vector-cache.sqlite"

    @property
    def downloads(self) -> Path:
        """Pages of an unfinished fetch, so that it can resume."""
        return self.root / "downloads"

    @property
    def lock(self) -> Path:
        return self.root / "writer.lock"

    def published(self) -> list[Path]:
        """The finished generations, newest first."""
        folders = self.generations.iterdir() if self.generations.is_dir() else ()
        finished = (folder for folder in folders if folder.name.isdecimal())
        return sorted(finished, key=lambda folder: int(folder.name), reverse=True)


def find_workspace(named: str | os.PathLike[str] | None) -> Path | None:
    """The named one, else the one in the environment, else the nearest at or above the current folder."""
    if chosen := named or os.environ.get(VARIABLE):
        return Path(chosen).expanduser().resolve()
    here = Path.cwd()
    return next((f / FOLDER_NAME for f in (here, *here.parents) if (f / FOLDER_NAME).is_dir()), None)


def sample_workspace() -> Path:
    return cache_folder() / "sample"
