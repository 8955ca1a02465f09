"""The files of a commit, and those that a work tree ignores."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from changegraph.repository.git import Repository, decode, inherited_environment

_FILE_MODES = (b"100644", b"100755")
_GIT_SECONDS = 60


def list_files(repository: Repository, commit: str) -> Iterator[tuple[str, str]]:
    """The path and the blob of each ordinary file."""
    for entry in repository.stream("ls-tree", "-r", "-z", "--full-tree", commit, separator=b"\0"):
        details, _, path = entry.partition(b"\t")
        if details.startswith(_FILE_MODES):
            yield decode(path), details.rpartition(b" ")[2].decode()


def read_blobs(repository: Repository, blobs: list[str]) -> Iterator[bytes | None]:
    """None for a blob that a partial clone left out: asking for one would end the whole batch."""
    if not blobs:
        return
    options = ("--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
    present = set(repository.text("rev-list", *options, lines=blobs).split())
    output, start = repository.run("cat-file", "--batch", lines=(b for b in blobs if b in present)), 0
    for blob in blobs:
        if blob not in present:
            yield None
            continue
        body = output.index(b"\n", start) + 1
        end = body + int(output[start:body].split()[2])
        yield output[body:end]
        start = end + 1


def ignored_paths(folder: Path) -> set[Path]:
    """Nothing if git is absent or refuses, or if it ignores the folder itself.

    Unlike `Repository`, it obeys the user's own list of ignored files. A repository's monitor is never run.
    """
    git = (
        "git",
        "--no-pager",
        "--no-optional-locks",
        "-c",
        "core.fsmonitor=false",
        "-c",
        "protocol.allow=never",
    )
    listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    try:
        listed = subprocess.check_output(
            [*git, "-C", str(folder), *listing],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=inherited_environment() | {"GIT_NO_LAZY_FETCH": "1"},
            timeout=_GIT_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        return set()
    paths = {folder / name for name in os.fsdecode(listed).split("\0") if name}
    return set() if folder in paths else paths
