"""The earlier commits that a patch stands on: those that wrote the lines it changes, or made its files."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from changegraph.answers.backport.clone import Clone
from changegraph.repository.line_ranges import range_options

RECENT_DAYS = 180  # with no branch to compare, what is older is taken to be there
MOST_FILES = 40

_MADE_FILE, _CHANGED_LINE, _NEXT_LINE = 0.9, 0.7, 0.4
_SECONDS_A_DAY = 86_400
_HUNK = re.compile(rb"@@ -(?P<start>\d+)(?:,(?P<count>\d+))? ")
_BLAMED = re.compile(rb"(?P<commit>[0-9a-f]{40,64}) \d+ (?P<line>\d+)(?: \d+)?")
# Nearly every change adds to these, and needs nothing that stands in them.
_LEDGER = re.compile(
    r"(?:^|/)(?:(?:news|changes|changelog|history|release-?notes|authors)(?:\.(?:md|rst|txt))?|[^/]{1,60}\.lock)$",
    re.I,
)


class Footing(NamedTuple):
    commit: str
    confidence: float
    reason: str


def changed_files(clone: Clone, digits: str) -> list[str]:
    """The ordinary files that a commit changes or deletes."""
    parents = clone.commit(digits).parents
    if not parents:
        return []
    listing = clone.git.run("diff-tree", "-r", "--raw", "-z", "--no-renames", parents[0], digits)
    fields = os.fsdecode(listing).split("\0")[:-1]
    entries = zip(fields[::2], fields[1::2], strict=True)
    return [path for header, path in entries if header.startswith(":100") and not _LEDGER.search(path)]


def footings(clone: Clone, digits: str, paths: list[str], tip: str | None) -> Iterator[Footing]:
    """Only commits that `tip` does not reach; with no tip, only recent ones."""
    commit = clone.commit(digits)
    if not paths or (tip and clone.is_ancestor(commit.parents[0], tip)):
        return
    parent = commit.parents[0]
    bound = f"^{tip}" if tip else f"--since=@{max(commit.committed - RECENT_DAYS * _SECONDS_A_DAY, 0)} +0000"
    for path in paths:
        adding = ("-1", "--format=%H", "--diff-filter=A", "--no-renames", bound, parent, "--", path)
        maker = clone.git.run("log", *adding).decode().strip()
        if maker and clone.commit(maker).parents:  # a root, or the end of a shallow clone, adds every file
            yield Footing(maker, _MADE_FILE, f"added {path}")
        changed, beside = _lines(clone, parent, digits, path)
        writers = _writers(clone, parent, path, changed | beside, bound)
        for writer, count in Counter(writers[line] for line in changed & writers.keys()).items():
            yield Footing(writer, _CHANGED_LINE, f"wrote {count} of the changed lines of {path}")
        for writer in sorted({writers[line] for line in beside & writers.keys()}):
            yield Footing(writer, _NEXT_LINE, f"wrote next to the changed lines of {path}")


def _lines(clone: Clone, parent: str, digits: str, path: str) -> tuple[set[int], set[int]]:
    """The old file's lines that are removed, and their neighbours, on which a pick conflicts too."""
    changed: set[int] = set()
    beside: set[int] = set()
    line = 0
    for row in clone.git.stream("diff-tree", "-p", "-U1", "--no-renames", parent, digits, "--", path):
        if hunk := _HUNK.match(row):
            line = int(hunk["start"])
        elif row.startswith(b"diff --git"):
            line = 0
        elif line and row[:1] in (b"-", b" "):
            (changed if row[:1] == b"-" else beside).add(line)
            line += 1
    return changed, beside


def _writers(clone: Clone, parent: str, path: str, lines: set[int], bound: str) -> dict[int, str]:
    if not lines:
        return {}
    writers, beyond, writer = {}, set(), ""
    for row in clone.git.stream("blame", "--porcelain", *range_options(lines), bound, parent, "--", path):
        if blamed := _BLAMED.fullmatch(row):
            writers[int(blamed["line"])] = writer = blamed["commit"].decode()
        elif row == b"boundary":
            beyond.add(writer)
    return {line: writer for line, writer in writers.items() if writer not in beyond}
