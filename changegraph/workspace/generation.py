"""One finished generation, open for reading. The files that its manifest lists never change."""

import hashlib
import os
import shutil
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from changegraph.cache import cache_folder
from changegraph.errors import MissingWorkspaceError
from changegraph.graph.catalog import Catalog
from changegraph.graph.catalog.rows import FILE_NAME as CATALOG_FILE
from changegraph.ontology.records import Excerpt
from changegraph.workspace import stages, stored_sources
from changegraph.workspace.location import Layout
from changegraph.workspace.manifest import FILE_NAME as MANIFEST_FILE
from changegraph.workspace.manifest import FORMAT, SPARE_FOLDER, DamageError, Manifest

if TYPE_CHECKING:
    from changegraph.embeddings.search import SearchIndex

STORE_FOLDER = "rdf"


class Generation:
    """Each part is checked on first use. No writer clears it away while it is open."""

    def __init__(self, folder: Path, day: str | None = None) -> None:
        self.folder = folder
        self.day = day
        self._past: Generation | None = None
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

    def as_of(self, day: str | None) -> "Generation":
        """The same, with the catalog and the index of that day. The last one is remembered, for a batch."""
        if day is None:
            return self
        from changegraph.graph.selection import checked_date

        day, past = checked_date(day), self._past
        if not past or past.day != day:
            past = self._past = Generation(self.folder, day)
        return past

    @cached_property
    def catalog(self) -> Catalog:
        if self.day:
            from changegraph.graph.catalog.past import PastCatalog

            catalog: Catalog = PastCatalog(self._catalog_folder, self.day)
        else:
            catalog = Catalog(self._catalog_folder)
        self._pin_for(catalog)
        return catalog

    @cached_property
    def index(self) -> "SearchIndex":
        from changegraph.embeddings.search import SearchIndex

        self._check("keywords.", "vectors.")
        within = {row[0] for row in self.catalog.query("SELECT id FROM excerpts")} if self.day else None
        index = SearchIndex(self.folder, self.manifest.model, within)
        self._pin_for(index)
        return index

    @property
    def store(self) -> Path:
        return self.built_store()

    def built_store(
        self, progress: Callable[[str, int, int], None] | None = None, *, thorough: bool = False
    ) -> Path:
        """The RDF store's folder. The first reader to need it builds it; format 1 came with one."""
        if self.manifest.format == 1:
            self._check(f"{STORE_FOLDER}/")
            return self.folder / STORE_FOLDER

        def build(folder: Path) -> None:
            from changegraph.graph.store import write_store

            if faults := self.damage(
                CATALOG_FILE, thorough=True
            ):  # a copy of a rotten file would get a fresh seal
                raise faults[0]
            if progress:
                progress("Building the triple store", 0, 0)
            write_store(folder, self.catalog.each_node(), self.catalog.each_edge(), self.catalog.taxonomy)

        return self._derived(f"{STORE_FOLDER}-{stages.RDF}", build, self.folder, thorough=thorough)

    @cached_property
    def _catalog_folder(self) -> Path:
        self._check(CATALOG_FILE)
        if self.manifest.format > 1:
            return self.folder
        from changegraph.graph.catalog.format_1 import convert

        name = f"catalog-{FORMAT}-{stages.GRAPH}"
        return self._derived(name, lambda folder: convert(self.folder, folder, _annotated))

    def _derived(
        self, name: str, build: Callable[[Path], None], *homes: Path, thorough: bool = False
    ) -> Path:
        """In one of `homes`, or else in the user's cache, which keeps one generation of each workspace."""
        from changegraph.workspace.derived import derived

        workspace = hashlib.sha256(os.fsencode(self.folder.parent)).hexdigest()[:16]
        seal = self.manifest.files[CATALOG_FILE]
        cached = cache_folder() / "derived" / workspace / f"{self.number}-{seal.size}-{seal.crc32}"
        found = derived([*homes, cached], name, build, thorough=thorough)
        for other in cached.parent.iterdir() if found.parent == cached else ():
            if other != cached and other.stat().st_mtime < cached.stat().st_mtime:
                shutil.rmtree(other, ignore_errors=True)
        return found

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
