"""A generation's manifest: its format, model, counts, and the checksum of every file."""

import json
import os
import sys
import zlib
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import NamedTuple

from changegraph.errors import WorkspaceError
from changegraph.workspace.stages import Stages

FORMAT = 2
FILE_NAME = "manifest.json"
SPARE_FOLDER = "spare"  # second copies of what no rebuild can make again: the manifest and the sources

_CHUNK = 1 << 20


class DamageError(WorkspaceError):
    def __init__(self, name: str, fault: str) -> None:
        super().__init__(f"The workspace's {name} {fault}. Run `changegraph rebuild` to mend it.")


class Seal(NamedTuple):
    size: int
    modified: int  # in nanoseconds; while it holds, readers skip the checksum
    crc32: int

    @classmethod
    def of(cls, path: Path) -> "Seal":
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, _checksum(path))

    def fault(self, path: Path, *, thorough: bool) -> str | None:
        try:
            status = path.stat()
            if status.st_size != self.size:
                return f"has {status.st_size} bytes where {self.size} were written"
            if (thorough or status.st_mtime_ns != self.modified) and _checksum(path) != self.crc32:
                return "does not match its checksum"
        except OSError as error:
            return f"cannot be read ({error.strerror})"
        return None


@dataclass(frozen=True)
class Manifest:
    format: int
    stages: Stages  # the versions that built it; format 1 has none
    model: str
    corrections: int  # checksum of the corrections that it obeys
    passages: int
    triples: int
    vectors: int
    pending: int
    files: dict[str, Seal]
    rules_only: bool  # some source was extracted without the fitted reader

    def write(self, folder: Path) -> None:
        for copy in (folder, folder / SPARE_FOLDER):
            (copy / FILE_NAME).write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            stored = json.loads((folder / FILE_NAME).read_bytes())
            if stored["format"] > FORMAT:
                raise WorkspaceError(
                    f"The workspace has format {stored['format']}, and this release reads up to {FORMAT}. "
                    "Upgrade changegraph, or name another workspace with --workspace."
                )
            stored["files"] = {name: Seal(*seal) for name, seal in stored["files"].items()}
            stored["stages"] = Stages(*stored["stages"]) if stored["format"] > 1 else Stages()
            stored.setdefault("rules_only", True)
            return cls(**{field.name: stored[field.name] for field in fields(cls)})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise DamageError(FILE_NAME, "cannot be read") from error


def flush(path: Path) -> None:
    """Have a file, or a folder's list of files, reach the disk."""
    if sys.platform == "win32" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
