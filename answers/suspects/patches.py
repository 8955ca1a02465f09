"""What a fix changed, as hunks of code against the files as they stood before it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from changegraph.answers.suspects.code import NEWS, bare_lines, squeezed, tier
from changegraph.repository.git import Repository
from changegraph.repository.patches import changed_files, read_hunks

MOST_FILES = 12

_LONGEST_FILE = 100_000  # lines; longer ones are generated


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
    files = changed_files(repository, "-M", "--diff-filter=t", parent, fix)
    paths = sorted(files, key=lambda pair: tier(pair[0]))
    for level, pairs in groupby(paths, key=lambda pair: tier(pair[0])):
        if level == NEWS:
            break
        patches = (_patch(repository, parent, fix, old, new) for old, new in list(pairs)[: 4 * MOST_FILES])
        if found := [patch for patch in patches if patch.hunks]:
            return sorted(found, key=lambda patch: -len(patch.hunks))[:MOST_FILES]
    return []


def _patch(repository: Repository, parent: str, fix: str, old: str, new: str) -> Patch:
    whole = read_hunks(repository, "-M", "-w", f"-U{_LONGEST_FILE}", parent, fix, "--", old, new)
    rows = whole[0].rows if whole and len(whole[0].rows) < _LONGEST_FILE else []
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
