"""What commits changed: their files, their hunks, and the ids by which equal patches are known."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from changegraph.repository.git import Repository, decode
from changegraph.repository.log import FIRST_PARENT, NO_WALK

_HASH = re.compile(rb"[0-9a-f]{40,64}")
_HUNK = re.compile(rb"@@ -(?P<old>\d+)(?:,\d+)? \+(?P<new>\d+)(?:,(?P<count>\d+))? @@")
_ORDINARY_FILE = ":100"


class DiffHunk(NamedTuple):
    commit: str  # only where the commits were given as `lines`
    old_path: str
    new_path: str
    old_start: int
    new_lines: range
    rows: list[str]  # each begins with "+", "-" or a space

    def folded(self, sign: str) -> list[str]:
        """The added or the removed lines, with whitespace folded."""
        return [" ".join(row[1:].split()) for row in self.rows if row[0] == sign]


def changed_files(repository: Repository, *arguments: str) -> Iterator[tuple[str, str]]:
    """The old and new path of each file that was an ordinary one before."""
    listing = repository.run("diff-tree", "-r", "--raw", "-z", *arguments)
    fields = iter(os.fsdecode(listing).split("\0")[:-1])
    for header in fields:
        old = next(fields)
        new = next(fields) if header.split()[-1].startswith("R") else old
        if header.startswith(_ORDINARY_FILE):
            yield old, new


def read_hunks(repository: Repository, *arguments: str, lines: Iterable[str] = ()) -> list[DiffHunk]:
    """The hunks that `git diff-tree -p` prints for these arguments."""
    hunks: list[DiffHunk] = []
    commit, old_path, new_path, in_hunk = "", "", "", False
    for row in repository.stream("diff-tree", "-p", *arguments, lines=lines):
        if in_hunk and row[:1] in b"+- ":
            hunks[-1].rows.append(decode(row) or " ")
        elif header := _HUNK.match(row):
            start, in_hunk = int(header["new"]), True
            new_lines = range(start, start + int(header["count"] or 1))
            hunks.append(DiffHunk(commit, old_path, new_path, int(header["old"]), new_lines, []))
        elif _HASH.fullmatch(row):
            commit, in_hunk = row.decode(), False
        elif row.startswith(b"diff "):
            in_hunk = False
        elif row.startswith(b"--- "):
            old_path = _path(row)
        elif row.startswith(b"+++ "):
            new_path = _path(row)
    return hunks


def patch_ids(repository: Repository, hashes: Collection[str]) -> dict[str, str]:
    if not hashes:  # git would show HEAD
        return {}
    options = ("--patch", "--full-index", "--format=commit %H", NO_WALK, "--no-renames", FIRST_PARENT)
    patches = repository.stream("log", *options, "--stdin", lines=hashes)
    listing = repository.text("patch-id", "--stable", lines=map(os.fsdecode, patches))
    return {digits: patch for patch, digits in map(str.split, listing.splitlines())}


def _path(header: bytes) -> str:
    """Nothing, for a name so odd that git quotes it."""
    return "" if header[4:].startswith(b'"') else os.fsdecode(header[len("--- a/") :]).removesuffix("\t")
