"""What each candidate commit did, as far as it bears on a fix's files."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from changegraph.ingest.git.repository import Repository, decode
from changegraph.ingest.git.suspects.code import squeezed

_HASH = re.compile(r"[0-9a-f]{40,64}")


@dataclass(slots=True)
class Footprint:
    time: int
    title: str
    date: str
    files: int = 0  # in the whole commit
    added: set[str] = field(default_factory=set)  # lines of the fix's files, with whitespace folded
    removed: set[str] = field(default_factory=set)  # the same, without any whitespace


def headlines(repository: Repository, commits: Collection[str]) -> dict[str, Footprint]:
    """Each commit's time, title and number of files."""
    found: dict[str, Footprint] = {}
    if not commits:
        return found
    options = ("--stdin", "--no-walk=unsorted", "--no-renames", "--raw", "--format=%H %ct %cs %s")
    for row in map(decode, repository.stream("log", *options, lines=sorted(commits))):
        if row.startswith(":"):
            found[next(reversed(found))].files += 1
        elif row:
            commit, time, date, title = row.split(" ", 3)
            found[commit] = Footprint(int(time or 0), title, date)
    return found


def add_lines(repository: Repository, footprints: dict[str, Footprint], paths: Collection[str]) -> None:
    options = ("--stdin", "--root", "-p", "-w", "-U0", "--", *sorted(paths))
    current, in_hunk = None, False
    for row in map(decode, repository.stream("diff-tree", *options, lines=sorted(footprints))):
        if _HASH.fullmatch(row):
            current = footprints[row]
        elif row.startswith(("diff ", "@@")):
            in_hunk = row.startswith("@@")
        elif current and in_hunk and row.startswith("+"):
            current.added.add(" ".join(row[1:].split()))
        elif current and in_hunk and row.startswith("-"):
            current.removed.add(squeezed(row[1:]))


def latest_to_touch(repository: Repository, commit: str, paths: Collection[str], count: int) -> list[str]:
    return repository.text("rev-list", "--no-merges", f"-{count}", commit, "--", *sorted(paths)).split()
