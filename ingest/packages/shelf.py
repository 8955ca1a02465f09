"""Packages in the user's cache: what the index lists, the verified archives, and what was read from them."""

import hashlib
import json
import re
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from changegraph.cache import cache_folder
from changegraph.errors import IndexUnreachableError, InputError, SourceError
from changegraph.ingest.packages.settings import NpmSettings, PipSettings, without_login
from changegraph.language.phrases import some
from changegraph.ontology import versions
from changegraph.ontology.packages import Code, Ecosystem, Listing, Notes, Package

if TYPE_CHECKING:
    from changegraph.ingest.packages.indexes import NpmIndex, Offer, PythonIndex

READING = 1  # raised when what is read from an archive changes
_LONGEST_TRUST = 3600  # seconds, for a listing


class Shelf:
    """Threads may share one, each with its own packages.

    `folder` is where npm's settings are looked for. A listing is kept for `least_trust` seconds, or as
    long as its index allows.
    """

    def __init__(self, folder: Path, least_trust: int = 0) -> None:
        self._least_trust = least_trust
        self._pip, self._npm = PipSettings(), NpmSettings(folder)
        self._indexes: dict[Ecosystem, PythonIndex | NpmIndex] = {}
        self._connecting, self._parsing = threading.Lock(), threading.Lock()
        self._offers: dict[Package, Offer | IndexUnreachableError] = {}
        self.warnings: list[str] = []

    def close(self) -> None:
        for index in self._indexes.values():
            index.client.close()

    def listing(self, package: Package, *wanted: str) -> Listing:
        """The saved one, if it has `wanted` and the index lets it be kept or is out of reach."""
        file = self.place(package) / "listing.json"
        saved = _loaded(file)
        listing = Listing.from_text(saved[1]) if saved else None
        is_fresh = saved and time.time() - file.stat().st_mtime < max(int(saved[0]), self._least_trust)
        if is_fresh and listing and all(map(listing.get, wanted)):
            return listing
        try:
            offer = self._offer(package)
        except IndexUnreachableError as error:
            if not (listing and all(map(listing.get, wanted))):
                raise
            self.warnings.append(f"The versions and yanks are those of an earlier run. {error}")
            return listing
        if not offer.listing.published:
            tool = "pip" if package.ecosystem is Ecosystem.PYPI else "npm"
            raise SourceError(
                f"The index has no package {package}. Check the name, and the index that {tool} uses."
            )
        _save(file, [str(min(offer.seconds, _LONGEST_TRUST)), offer.listing.as_text()])
        return offer.listing

    def version(self, package: Package, typed: str | None) -> tuple[Listing, str]:
        """The version that a user means: the latest by default, and for npm the highest of a range."""
        is_latest = typed in (None, "latest")
        is_exact = package.ecosystem is Ecosystem.PYPI or re.match(r"v?\d+\.\d+\.\d", typed or "")
        listing = self.listing(package, *([typed] if typed and is_exact and not is_latest else []))
        known = [each.version for each in listing.published]
        if is_latest or not typed:
            found = listing.latest
        elif is_exact:
            found = published.version if (published := listing.get(typed)) else None
        else:
            import nodesemver

            found = nodesemver.max_satisfying(
                [each for each in known if nodesemver.parse(each, False)], typed
            )
        if not found:
            near = [each for each in known if versions.numbers(each)[0] == versions.numbers(typed or "")[0]]
            raise InputError(f"{package} has no version {typed}. It has {some((near or known)[::-1], 8)}.")
        return listing, found

    def code(self, package: Package, version: str) -> Code:
        return replace(Code.from_text(self._kept(package, version, for_notes=False)[0]), version=version)

    def notes(self, package: Package, version: str) -> list[Notes]:
        return list(map(Notes.from_text, self._kept(package, version, for_notes=True)))

    def archive(self, package: Package, version: str, *, for_notes: bool = False) -> Path:
        """Downloaded if need be. A wheel has the code as it is installed, and an sdist the notes."""
        folder = self.place(package) / version
        record = folder / "archives.json"
        names = _loaded(record)
        if not names or not (folder / names[-for_notes]).is_file():
            files = self._offer(package).files.get(version)
            if not files:
                raise SourceError(f"The index has no file of {package.at(version)}. Choose another version.")
            names = [f"{package.project}-{version}{file.suffix}" for file in files]
            with _replacing(folder / names[-for_notes]) as target:
                self._index(package).download(files[-for_notes], package.at(version), target)
            _save(record, names)
        return folder / names[-for_notes]

    def _kept(self, package: Package, version: str, *, for_notes: bool) -> list[str]:
        file = self.place(package) / version / f"{'notes' if for_notes else 'code'}-{READING}.json"
        if (texts := _loaded(file)) is None:
            from changegraph.ingest.packages.contents import Contents

            archive = self.archive(package, version, for_notes=for_notes)
            with self._parsing:  # Python's parser is not safe in several threads
                contents = Contents(archive, with_code=not for_notes)
                texts = (
                    [each.as_text() for each in contents.notes()]
                    if for_notes
                    else [contents.code().as_text()]
                )
            _save(file, texts)
        return texts

    def _offer(self, package: Package) -> "Offer":
        if package not in self._offers:
            try:
                self._offers[package] = self._index(package).offer(package)
            except IndexUnreachableError as error:
                self._offers[package] = error
        if isinstance(offer := self._offers[package], IndexUnreachableError):
            raise offer
        return offer

    def _index(self, package: Package) -> "PythonIndex | NpmIndex":
        from changegraph.ingest.packages.indexes import NpmIndex, PythonIndex

        with self._connecting:
            if package.ecosystem not in self._indexes:
                is_python = package.ecosystem is Ecosystem.PYPI
                self._indexes[package.ecosystem] = (
                    PythonIndex(self._pip) if is_python else NpmIndex(self._npm)
                )
            return self._indexes[package.ecosystem]

    def place(self, package: Package) -> Path:
        """Two indexes may hold different packages of one name."""
        is_python = package.ecosystem is Ecosystem.PYPI
        places = [*self._pip.indexes, *self._pip.folders] if is_python else [self._npm.registry(package.name)]
        index = hashlib.sha256(" ".join(map(without_login, places)).encode()).hexdigest()[:12]
        return cache_folder() / "packages" / f"{package.ecosystem}-{index}" / package.name.replace("/", "+")


def _loaded(file: Path) -> list[str] | None:
    """None for one that is missing or damaged, which is then made again."""
    try:
        return list(json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _save(file: Path, texts: list[str]) -> None:
    with _replacing(file) as target:
        target.write(json.dumps(texts).encode())


@contextmanager
def _replacing(file: Path) -> Iterator[IO[bytes]]:
    """The file appears whole, or not at all."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
            with Path(scratch, file.name).open("wb") as target:
                yield target
            Path(scratch, file.name).replace(file)
    except OSError as error:
        raise SourceError(
            f"The cache {cache_folder()} cannot be written: {error.strerror}. "
            "Set XDG_CACHE_HOME to another folder."
        ) from error
