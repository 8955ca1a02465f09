"""What each candidate commit did, as far as it bears on a fix's files."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from changegraph.ingest.git.repository import Repository, decode

_HASH = re.compile(r"[0-9a-f]{40,64}")
_FORMAT = "--format=%x00%H%x00%ct%x00%at%x00%cs%x00%an%x00%s"


@dataclass(frozen=True, slots=True)
class Footprint:
    landed: int
    written: int  # orders the commits of a series that landed in the same second
    date: str
    author: str
    title: str
    paths: set[str] = field(default_factory=set)  # of the whole commit
    added: set[str] = field(default_factory=set)  # lines of the fix's files, with whitespace folded
    removed: set[str] = field(default_factory=set)


def footprints_of(repository: Repository, commits: Collection[str]) -> dict[str, Footprint]:
    """Without their lines, which `read_lines` fills in."""
    found: dict[str, Footprint] = {}
    if not commits:
        return found
    options = ("--stdin", "--no-walk=unsorted", "--no-renames", "--name-only", _FORMAT)
    for row in map(decode, repository.stream("log", *options, lines=sorted(commits))):
        if row.startswith("\0"):
            _, commit, landed, written, date, author, title = row.split("\0", 6)
            found[commit] = Footprint(int(landed or 0), int(written or 0), date, author, title)
        elif row:
            found[commit].paths.add(row)
    return found


def read_lines(repository: Repository, footprints: Mapping[str, Footprint], paths: Collection[str]) -> None:
    options = ("--stdin", "--root", "-M", "-p", "-w", "-U0", "--", *sorted(paths))
    current, in_hunk = None, False
    for row in map(decode, repository.stream("diff-tree", *options, lines=sorted(footprints))):
        if _HASH.fullmatch(row):
            current = footprints[row]
        elif row.startswith(("diff ", "@@")):
            in_hunk = row.startswith("@@")
        elif current and in_hunk and row.startswith(("+", "-")):
            (current.added if row[0] == "+" else current.removed).add(" ".join(row[1:].split()))


def latest_to_touch(repository: Repository, commit: str, paths: Collection[str], count: int) -> list[str]:
    return repository.text("rev-list", "--no-merges", f"-{count}", commit, "--", *sorted(paths)).split()
