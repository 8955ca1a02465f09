"""Which commit wrote each line."""

import os
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from changegraph.repository.git import Repository

_HEADER = re.compile(r"(?P<commit>[0-9a-f]{40,64}) (?P<then>\d+) (?P<now>\d+)(?: \d+)?")
_LISTED_HASH = re.compile(r"^[0-9a-f]{40,64}\b", re.MULTILINE)
_MOST_RANGES = 200  # keeps a command line short enough for every system


class Origin(NamedTuple):
    """The commit that wrote a line, and where the line stood in it."""

    commit: str
    path: str
    line: int
    is_boundary: bool  # the search ended here, so the line may be older


def blame(
    repository: Repository, commit: str, path: str, lines: Collection[int], *options: str
) -> dict[int, Origin]:
    if not lines:
        return {}
    output = repository.run("blame", "--porcelain", *_ranges(set(lines)), *options, commit, "--", path)
    return dict(_origins(os.fsdecode(output)))


def declared_cosmetic(repository: Repository) -> set[str]:
    """The commits of `.git-blame-ignore-revs`. `--batch` takes a missing file in its stride."""
    listing = repository.text("cat-file", "--batch", lines=["HEAD:.git-blame-ignore-revs"])
    return set(repository.find(_LISTED_HASH.findall(listing.partition("\n")[2])).values())


def _ranges(lines: set[int]) -> list[str]:
    """Too many ranges become one that holds them all.

    >>> _ranges({7, 2, 3, 4})
    ['-L2,4', '-L7,7']
    """
    starts = sorted(line for line in lines if line - 1 not in lines)
    ends = sorted(line for line in lines if line + 1 not in lines)
    spans = zip(starts, ends, strict=True) if len(starts) <= _MOST_RANGES else [(starts[0], ends[-1])]
    return [f"-L{first},{last}" for first, last in spans]


def _origins(porcelain: str) -> Iterator[tuple[int, Origin]]:
    paths: dict[str, str] = {}  # git names a commit's file only once, unless it has several
    boundary: set[str] = set()
    commit, then, now = "", 0, 0
    for row in porcelain.split("\n"):
        if header := _HEADER.fullmatch(row):
            commit, then, now = header["commit"], int(header["then"]), int(header["now"])
        elif row == "boundary":
            boundary.add(commit)
        elif row.startswith("filename "):
            paths[commit] = row.removeprefix("filename ")
        elif row.startswith("\t"):
            yield now, Origin(commit, paths[commit], then, commit in boundary)
