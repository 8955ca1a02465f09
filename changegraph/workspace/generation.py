"""One finished generation, open for reading. Its files never change."""

import os
import sys
import weakref
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from changegraph.errors import MissingWorkspaceError
from changegraph.graph.catalog import Catalog
from changegraph.graph.catalog.rows import FILE_NAME as CATALOG_FILE
from changegraph.ontology.records import Excerpt
from changegraph.workspace import stored_sources
from changegraph.workspace.location import Layout
from changegraph.workspace.manifest import FILE_NAME as MANIFEST_FILE
from changegraph.workspace.manifest import SPARE_FOLDER, DamageError, Manifest

if TYPE_CHECKING:
    from changegraph.embeddings.search import SearchIndex

STORE_FOLDER = "rdf"


class Generation:
    """Each part is checked on first use. No writer clears it away while it is open."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.number = int(folder.name)
        self._pin_for(self)  # first, so that a manifest that can be read shows the folder to be safe
        self.manifest = Manifest.read(folder)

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
        catalog = Catalog(self.folder, _annotated)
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
        sources = stored_sources.StoredSources(self.folder)
        self._pin_for(sources)
        return sources

    def damage(self, *prefixes: str, thorough: bool = False) -> list[DamageError]:
        """The faults of the files whose names start so, or of all."""
        faults = [
            DamageError(name, fault)
            for name, seal in self.manifest.files.items()
            if name.startswith(prefixes or "")
            and (fault := seal.fault(self.folder / name, thorough=thorough))
        ]
        if not prefixes and not self._has_spare_manifest():
            faults.append(DamageError(f"{SPARE_FOLDER}/{MANIFEST_FILE}", f"differs from {MANIFEST_FILE}"))
        return faults

    def _has_spare_manifest(self) -> bool:
        try:
            return Manifest.read(self.folder / SPARE_FOLDER) == self.manifest
        except DamageError:
            return False

    def _pin_for(self, user: object) -> None:
        """Each part has its own pin: a thread may still use one when the others have moved on."""
        if sys.platform != "win32":  # which refuses to move a folder with open files anyway
            import fcntl

            pin = os.open(self.folder, os.O_RDONLY)
            weakref.finalize(user, os.close, pin)
            with suppress(OSError):  # a file system without locks
                fcntl.flock(pin, fcntl.LOCK_SH)

    def _check(self, *prefixes: str) -> None:
        if faults := self.damage(*prefixes):
            raise faults[0]


def _annotated(excerpt: Excerpt) -> Excerpt:
    from changegraph.ingest.extraction.impacts import annotated

    return annotated(excerpt)


def require_workspace(layout: Layout) -> Path:
    """The newest generation's folder."""
    if published := layout.published():
        return published[0]
    fault = "has no graph yet" if layout.root.is_dir() else "does not exist"
    raise MissingWorkspaceError(
        f"The workspace {layout.root} {fault}. Make it with `changegraph ingest SOURCE`."
    )


def move_unless_in_use(folder: Path, target: Path) -> None:
    """The folder stays locked until it has moved, so that no reader pins it in between."""
    if sys.platform == "win32":
        folder.rename(target)
        return
    import fcntl

    pin = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(pin, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if isinstance(error, BlockingIOError):  # any other comes from a file system without locks
                return
        folder.rename(target)
    finally:
        os.close(pin)
