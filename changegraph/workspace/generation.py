"""One finished generation, open for reading. Its files never change."""

import sys
import weakref
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING

from changegraph.errors import MissingWorkspaceError
from changegraph.graph.catalog import Catalog
from changegraph.graph.catalog.rows import FILE_NAME as CATALOG_FILE
from changegraph.workspace import manifest, stored_sources
from changegraph.workspace.location import Layout
from changegraph.workspace.manifest import DamageError, Manifest

if TYPE_CHECKING:
    from changegraph.embeddings.search import SearchIndex

STORE_FOLDER = "rdf"


class Generation:
    """Each part is checked on first use. No writer clears it away while it is open."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.number = int(folder.name)
        self.manifest = Manifest.read(folder)
        self._pin_for(self)

    @classmethod
    def newest(cls, layout: Layout) -> "Generation":
        while True:
            folder = require_workspace(layout)
            try:
                return cls(folder)
            except (DamageError, FileNotFoundError):
                if folder == require_workspace(layout):  # not merely replaced while we looked
                    raise

    @cached_property
    def catalog(self) -> Catalog:
        self._check(CATALOG_FILE)
        catalog = Catalog(self.folder)
        self._pin_for(catalog)
        return catalog

    @cached_property
    def index(self) -> "SearchIndex":
        from changegraph.embeddings.search import SearchIndex

        self._check("keywords.", "vectors.")
        index = SearchIndex(self.folder, self.manifest.model)
        self._pin_for(index)
        return index

    @cached_property
    def store(self) -> Path:
        self._check(f"{STORE_FOLDER}/")
        return self.folder / STORE_FOLDER

    @cached_property
    def sources(self) -> stored_sources.StoredSources:
        self._check(stored_sources.FILE_NAME)
        return stored_sources.StoredSources(self.folder)

    def damage(self, *prefixes: str, thorough: bool = False) -> list[DamageError]:
        """The faults of the files whose names start so, or of all."""
        return [
            DamageError(name, fault)
            for name, seal in self.manifest.files.items()
            if name.startswith(prefixes or "")
            and (fault := seal.fault(self.folder / name, thorough=thorough))
        ]

    def _pin_for(self, user: object) -> None:
        """Each part has its own pin: a thread may still use one when the others have moved on."""
        pin = (self.folder / manifest.FILE_NAME).open("rb")
        weakref.finalize(user, pin.close)
        _lock(pin, shared=True)

    def _check(self, *prefixes: str) -> None:
        if faults := self.damage(*prefixes):
            raise faults[0]


def require_workspace(layout: Layout) -> Path:
    """The newest generation's folder."""
    if published := layout.published():
        return published[0]
    fault = "has no graph yet" if layout.root.is_dir() else "does not exist"
    raise MissingWorkspaceError(
        f"The workspace {layout.root} {fault}. Make it with `changegraph ingest SOURCE`."
    )


def is_in_use(folder: Path) -> bool:
    try:
        with (folder / manifest.FILE_NAME).open("rb") as pin:
            return not _lock(pin, shared=False)
    except FileNotFoundError:
        return False


def _lock(file: IO[bytes], *, shared: bool) -> bool:
    if sys.platform == "win32":  # which refuses to move a folder with open files anyway
        return True
    import fcntl

    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:  # a file system without locks
        return True
    return True
