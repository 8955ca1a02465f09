"""The earlier commits that a patch stands on: those that wrote the lines it changes, or made its files."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from changegraph.repository.blame import blame
from changegraph.repository.clone import Clone
from changegraph.repository.log import last_to_add
from changegraph.repository.patches import changed_files, read_hunks

RECENT_DAYS = 180  # with no branch to compare, what is older is taken to be there
MOST_FILES = 40

_MADE_FILE, _CHANGED_LINE, _NEXT_LINE = 0.9, 0.7, 0.4
_SECONDS_A_DAY = 86_400
# Nearly every change adds to these, and needs nothing that stands in them.
_LEDGER = re.compile(
    r"(?:^|/)(?:(?:news|changes|changelog|history|release-?notes|authors)(?:\.(?:md|rst|txt))?|[^/]{1,60}\.lock)$",
    re.I,
)


class Footing(NamedTuple):
    commit: str
    confidence: float
    reason: str


def files_to_blame(clone: Clone, digits: str) -> list[str]:
    """The ordinary files that a commit changes or deletes."""
    parents = clone.commit(digits).parents
    files = changed_files(clone.git, "--no-renames", parents[0], digits) if parents else ()
    return [path for path, _ in files if not _LEDGER.search(path)]


def footings(clone: Clone, digits: str, paths: list[str], tip: str | None) -> Iterator[Footing]:
    """Only commits that `tip` does not reach; with no tip, only recent ones."""
    commit = clone.commit(digits)
    if not paths or (tip and clone.is_ancestor(commit.parents[0], tip)):
        return
    parent = commit.parents[0]
    bound = f"^{tip}" if tip else f"--since=@{max(commit.committed - RECENT_DAYS * _SECONDS_A_DAY, 0)} +0000"
    for path in paths:
        maker = last_to_add(clone.git, parent, path, bound)
        if maker and clone.commit(maker).parents:  # a root, or the end of a shallow clone, adds every file
            yield Footing(maker, _MADE_FILE, f"added {path}")
        changed, beside = _lines(clone, parent, digits, path)
        origins = blame(clone.git, parent, path, changed | beside, bound)
        writers = {line: origin.commit for line, origin in origins.items() if not origin.is_boundary}
        for writer, count in Counter(writers[line] for line in changed & writers.keys()).items():
            yield Footing(writer, _CHANGED_LINE, f"wrote {count} of the changed lines of {path}")
        for writer in sorted({writers[line] for line in beside & writers.keys()}):
            yield Footing(writer, _NEXT_LINE, f"wrote next to the changed lines of {path}")


def _lines(clone: Clone, parent: str, digits: str, path: str) -> tuple[set[int], set[int]]:
    """The old file's lines that are removed, and their neighbours, on which a pick conflicts too."""
    changed: set[int] = set()
    beside: set[int] = set()
    for hunk in read_hunks(clone.git, "-U1", "--no-renames", parent, digits, "--", path):
        for line, row in enumerate((row for row in hunk.rows if row[0] != "+"), hunk.old_start):
            (changed if row[0] == "-" else beside).add(line)
    return changed, beside
