"""The files of a wheel, an sdist or an npm tarball. They are read into memory, and never written out."""

import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from changegraph.errors import SourceError

MOST_BYTES = 4_000_000_000  # of an archive, packed or not
MOST_READ = 500_000_000  # of its code and notes
LARGEST_FILE = 50_000_000  # of those
MOST_FILES = 200_000

_ESCAPING = re.compile(r"^[/\\]|^[A-Za-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)")
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class _Entry(NamedTuple):
    path: str
    size: int
    read: Callable[[], bytes] | None  # None for a folder or a link


def read_archive(file: Path, is_wanted: Callable[[str], bool]) -> dict[str, bytes]:
    """Every file by its path, less the folder that holds them all. One that is not wanted is empty."""
    files: dict[str, bytes] = {}
    total = read = 0
    try:
        for count, entry in enumerate(_entries(file)):
            if _ESCAPING.search(entry.path):
                raise _refused(file, f"the path {entry.path[:100]!a} leads out of it")
            path = entry.path.removeprefix("./")
            path = path if file.suffix == ".whl" else path.partition("/")[2]
            reader = entry.read if path and is_wanted(path) else None
            total, read = total + entry.size, read + entry.size * bool(reader)
            if count >= MOST_FILES:
                raise _refused(file, f"it holds more than {MOST_FILES:,} files")
            if reader and entry.size > LARGEST_FILE:
                raise _refused(file, f"{path[:100]!a} is larger than {LARGEST_FILE // 10**6} MB")
            if total > MOST_BYTES or read > MOST_READ:
                limits = f"{MOST_BYTES // 10**9} GB, or {MOST_READ // 10**6} MB of code and notes"
                raise _refused(file, f"it unpacks to more than {limits}")
            if entry.read and path and path.isprintable():
                files[path] = reader() if reader else b""
    except _DAMAGE as error:
        raise SourceError(f"{file.name} is no readable archive ({error}). Download it again.") from error
    return files


def _entries(file: Path) -> Iterator[_Entry]:
    if file.suffix in (".whl", ".zip"):
        with zipfile.ZipFile(file) as packed:
            for info in packed.infolist():
                yield _Entry(
                    info.filename, info.file_size, None if info.is_dir() else partial(packed.read, info)
                )
        return
    with tarfile.open(file) as tar:
        for member in tar:
            stream = tar.extractfile(member) if member.isreg() else None
            yield _Entry(member.name, member.size, stream.read if stream else None)


def _refused(file: Path, reason: str) -> SourceError:
    return SourceError(f"{file.name} is refused: {reason}. Ingest the project's repository or notes instead.")
