"""Which commit wrote each line, whatever was reindented or moved since."""

import os
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from changegraph.ingest.git.repository import Repository
from changegraph.repository.line_ranges import range_options

_HEADER = re.compile(r"(?P<commit>[0-9a-f]{40,64}) (?P<then>\d+) (?P<now>\d+)(?: \d+)?")


class Origin(NamedTuple):
    """The commit that wrote a line, and where the line stood in it."""

    commit: str
    path: str
    line: int


def blame(
    repository: Repository, commit: str, path: str, lines: Collection[int], ignored: Collection[str]
) -> dict[int, Origin]:
    """The writer of each of `lines`. A line that an `ignored` commit only rewrote goes to the one before."""
    if not lines:
        return {}
    output = repository.run(
        *("blame", "--porcelain", "-w", "-M", "-C"),
        *(f"--ignore-rev={other}" for other in sorted(ignored)),
        *range_options(lines),
        *(commit, "--", path),
    )
    return dict(_origins(os.fsdecode(output)))


def _origins(porcelain: str) -> Iterator[tuple[int, Origin]]:
    paths: dict[str, str] = {}  # git names a commit's file only once, unless it has several
    header = None
    for row in porcelain.split("\n"):
        header = _HEADER.fullmatch(row) or header
        if header and row.startswith("filename "):
            paths[header["commit"]] = row.removeprefix("filename ")
        elif header and row.startswith("\t"):
            yield int(header["now"]), Origin(header["commit"], paths[header["commit"]], int(header["then"]))
