"""What each candidate commit did, as far as it bears on a fix's files."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from changegraph.ingest.git.repository import Repository, decode

_HASH = re.compile(r"[0-9a-f]{40,64}")
_HUNK = re.compile(r"@@ -(?P<old>\d+)(?:,\d+)? \+(?P<new>\d+)(?:,(?P<count>\d+))? @@")
_FORMAT = "--format=%x00%H%x00%ct%x00%cs%x00%s"


class Edit(NamedTuple):
    """Some lines of a file took the place of others."""

    lines: range
    old_path: str
    old_start: int
    replaced: list[str]


@dataclass(frozen=True, slots=True)
class Footprint:
    landed: int
    date: str
    title: str
    paths: set[str] = field(default_factory=set)  # of the whole commit
    added: set[str] = field(default_factory=set)  # lines of the fix's files, with whitespace folded
    removed: set[str] = field(default_factory=set)
    edits: dict[str, list[Edit]] = field(default_factory=dict)  # of the fix's files, by path


def footprints_of(repository: Repository, commits: Collection[str]) -> dict[str, Footprint]:
    """Without their lines, which `read_lines` fills in."""
    found: dict[str, Footprint] = {}
    if not commits:  # git would show HEAD
        return found
    options = ("--stdin", "--no-walk=unsorted", "--no-renames", "--name-only", _FORMAT)
    for row in map(decode, repository.stream("log", *options, lines=sorted(commits))):
        if row.startswith("\0"):
            _, commit, landed, date, title = row.split("\0", 4)
            found[commit] = Footprint(int(landed or 0), date, title)
        elif row:
            found[commit].paths.add(row)
    return found


def read_lines(repository: Repository, footprints: Mapping[str, Footprint], paths: Collection[str]) -> None:
    options = ("--stdin", "--root", "-M", "-p", "-w", "-U0", "--", *sorted(paths))
    current, edit, old_path, new_path = None, None, "", ""
    for raw in repository.stream("diff-tree", *options, lines=sorted(footprints)):
        row = decode(raw)
        if _HASH.fullmatch(row) or row.startswith("diff "):
            current, edit = footprints.get(row, current), None
        elif current and (hunk := _HUNK.match(row)):
            start = int(hunk["new"])
            edit = Edit(range(start, start + int(hunk["count"] or 1)), old_path, int(hunk["old"]), [])
            current.edits.setdefault(new_path, []).append(edit)
        elif current and edit and row.startswith("+"):
            current.added.add(" ".join(row[1:].split()))
        elif current and edit and row.startswith("-"):
            edit.replaced.append(" ".join(row[1:].split()))
            current.removed.add(edit.replaced[-1])
        elif row.startswith("--- "):
            old_path = _path(raw)
        elif row.startswith("+++ "):
            new_path = _path(raw)


def _path(header: bytes) -> str:
    """Nothing, for a name so odd that git quotes it."""
    return "" if header[4:].startswith(b'"') else os.fsdecode(header[len("--- a/") :]).removesuffix("\t")


def latest_to_touch(repository: Repository, commit: str, paths: Collection[str], count: int) -> list[str]:
    return repository.text("rev-list", "--no-merges", f"-{count}", commit, "--", *sorted(paths)).split()
