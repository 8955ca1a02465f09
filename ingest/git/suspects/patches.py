"""What a fix changed, as hunks of code against the files as they stood before it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from changegraph.ingest.git.repository import Repository
from changegraph.ingest.git.suspects.code import NEWS, bare_lines, squeezed, tier

MOST_FILES = 12

_LONGEST_FILE = 100_000  # lines; longer ones are generated
_ORDINARY_FILE = ":100"


@dataclass(frozen=True, slots=True)
class Hunk:
    """Line numbers count from 1 in the old file. Only lines that hold code are listed."""

    start: int  # the first line replaced, or the line that the added ones were put before
    removed: tuple[int, ...]
    added: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Patch:
    path: str  # before the fix
    saved: list[str]  # the old file's lines
    code: list[str]  # the same, without comments
    hunks: tuple[Hunk, ...]


def patches_of(repository: Repository, parent: str, fix: str) -> list[Patch]:
    """Tests and docs count only where the fix changes no other code. News never does."""
    paths = sorted(_changed_paths(repository, parent, fix), key=lambda pair: tier(pair[0]))
    for level, pairs in groupby(paths, key=lambda pair: tier(pair[0])):
        if level == NEWS:
            break
        patches = (_patch(repository, parent, fix, old, new) for old, new in list(pairs)[: 4 * MOST_FILES])
        if found := [patch for patch in patches if patch.hunks]:
            return sorted(found, key=lambda patch: -len(patch.hunks))[:MOST_FILES]
    return []


def _changed_paths(repository: Repository, parent: str, fix: str) -> Iterator[tuple[str, str]]:
    """The old and new path of each file that was there before, links and submodules left out."""
    listing = os.fsdecode(repository.run("diff-tree", "-r", "-M", "--raw", "-z", parent, fix))
    fields = iter(listing.split("\0")[:-1])
    for header in fields:
        old = next(fields)
        new = next(fields) if header.split()[-1].startswith("R") else old
        if header.startswith(_ORDINARY_FILE) and header.split()[-1] != "T":
            yield old, new


def _patch(repository: Repository, parent: str, fix: str, old: str, new: str) -> Patch:
    whole = repository.text("diff-tree", "-M", "-p", "-w", f"-U{_LONGEST_FILE}", parent, fix, "--", old, new)
    body = whole.partition("\n@@ ")[2].partition("\ndiff --git ")[0].removesuffix("\n").split("\n")[1:]
    rows = [row or " " for row in body if not row.startswith("\\")] if len(body) < _LONGEST_FILE else []
    saved = [row[1:] for row in rows if row[0] != "+"]
    before, after = bare_lines(old, saved), bare_lines(new, [row[1:] for row in rows if row[0] != "-"])
    return Patch(old, saved, before, tuple(_hunks([row[0] for row in rows], before, after)))


def _hunks(signs: list[str], before: list[str], after: list[str]) -> Iterator[Hunk]:
    old = new = 0
    for unchanged, group in groupby(signs, key=lambda sign: sign == " "):
        run = list(group)
        old_end, new_end = old + len(run) - run.count("+"), new + len(run) - run.count("-")
        gone, come = before[old:old_end], after[new:new_end]
        if not unchanged and squeezed("".join(gone)) != squeezed("".join(come)):
            kept = set(map(squeezed, gone)) & set(map(squeezed, come)) | {""}
            removed = tuple(n for n, line in enumerate(gone, old + 1) if squeezed(line) not in kept)
            yield Hunk(old + 1, removed, tuple(line for line in come if squeezed(line) not in kept))
        old, new = old_end, new_end
