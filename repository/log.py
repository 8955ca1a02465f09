"""Commits as `git log` gives them."""

import os
import re
from collections.abc import Collection, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import NamedTuple

from changegraph.repository.git import Repository, decode

LONGEST_MESSAGE = 100_000  # characters
MOST_FILES = 1000  # a commit that touches more says nothing of any one
STRETCH = 2_000  # commits
NO_WALK = "--no-walk=unsorted"
PATHS = ("--name-only", "--no-renames")
FIRST_PARENT = "--diff-merges=first-parent"  # a merge is compared as `cherry-pick -m 1` compares it

_MOST_GITS = 4
_LONGEST_NAME = 200
_FORMAT = "--format=%x00%H %at %ct %cs %P%x00%cn%x00%an%x00"
_FORGES = (b"GitHub", b"GitHub Enterprise")
_ADDRESS = re.compile(
    r"(?<=<)[\w.+%=-]{1,200}@[\w.()-]{1,200}(?=>)"
    r"|(?<![\w.+%=\]-])(?!git@)[\w.+%=-]{1,200}(?:\[bot\])?@"
    r"(?!v?\d+\.\d|\w{1,63}(?:\.\w{1,63}){1,8}\()"  # a package's version, or code such as "a@b.transpose()"
    r"(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}\b"
)
_EPOCH = date(1970, 1, 1)
_LAST_DAY = date.max.toordinal()
_SECONDS_A_DAY = 86_400


class Entry(NamedTuple):
    """All that is read of a commit."""

    hash: str
    parents: tuple[str, ...]
    authored: int
    committed: int
    day: str  # in the committer's time zone
    by_forge: bool
    author: str
    subject: str  # the first line of the text that was asked for
    body: str
    paths: tuple[str, ...]


class Logged(NamedTuple):
    """What is stored of a commit, less every e-mail address. This never changes."""

    hash: str
    time: int
    message: str
    is_merge: bool = False
    by_forge: bool = False  # made by GitHub's merge button
    files: tuple[str, ...] = ()
    author: str | None = None  # the name; None in a commit that an earlier release stored


def read_entries(repository: Repository, revs: Collection[str], text: str, *options: str) -> Iterator[Entry]:
    """`text` is a format such as "%s". The options say whether to walk, and whether to list paths."""
    if not revs:  # git would show HEAD
        return
    fields = repository.stream("log", "--stdin", "-z", _FORMAT + text, *options, lines=revs, separator=b"\0")
    next(fields, None)
    for header in fields:
        digits, authored, committed, day, parents = header.decode().split(" ", 4)
        by_forge, author, written = next(fields) in _FORGES, decode(next(fields)), decode(next(fields, b""))
        # No path is empty, so an empty field opens the next commit.
        paths = list(iter(lambda: next(fields, b""), b""))
        if paths:
            paths[0] = paths[0].removeprefix(b"\n")
        subject, _, body = written.partition("\n")
        times = int(authored or 0), int(committed or 0)
        files = tuple(map(decode, paths))
        yield Entry(digits, tuple(parents.split()), *times, day, by_forge, author, subject, body, files)


def read_log(repository: Repository, hashes: Sequence[str], *, files: bool) -> Generator[Logged, None, None]:
    """These commits, in order. A merge's files are those that it changed on its branch.

    Git keeps to one core, so several read a stretch each of a long list.
    """
    if len(hashes) <= STRETCH:
        yield from _read_stretch(repository, hashes, files)
        return
    gits = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_GITS))
    stretches = (hashes[start : start + STRETCH] for start in range(0, len(hashes), STRETCH))
    try:
        for commits in gits.map(lambda some: list(_read_stretch(repository, some, files)), stretches):
            yield from commits
    finally:
        gits.shutdown(cancel_futures=True)


def _read_stretch(repository: Repository, hashes: Sequence[str], files: bool) -> Iterator[Logged]:
    for entry in read_entries(repository, hashes, "%B", NO_WALK, *((*PATHS, FIRST_PARENT) if files else ())):
        says_nothing = len(entry.paths) > MOST_FILES or entry.hash in repository.shallow_boundary
        message = without_addresses(
            f"{entry.subject}\n{entry.body}"[:LONGEST_MESSAGE].replace("\r\n", "\n")
        ).strip()
        paths = () if says_nothing else entry.paths
        is_merge, author = len(entry.parents) > 1, without_addresses(entry.author[:_LONGEST_NAME])
        yield Logged(entry.hash, entry.committed, message, is_merge, entry.by_forge, paths, author)


def latest_to_touch(repository: Repository, commit: str, paths: Collection[str], count: int) -> list[str]:
    return repository.text("rev-list", "--no-merges", f"-{count}", commit, "--", *sorted(paths)).split()


def last_to_add(repository: Repository, commit: str, path: str, bound: str) -> str | None:
    """`bound` ends the search, as `^HASH` or `--since=DATE` does."""
    adding = ("-1", "--format=%H", "--diff-filter=A", "--no-renames", bound, commit, "--", path)
    return repository.text("log", *adding).strip() or None


def without_addresses(text: str) -> str:
    """
    >>> without_addresses("Reported by a.miller@example.org against mill@2.1.0, in a@b.flip()")
    'Reported by …@… against mill@2.1.0, in a@b.flip()'
    """
    if "@" not in text:
        return text
    return "\n".join(_ADDRESS.sub("…@…", line) if "@" in line else line for line in text.split("\n"))


def day_of(time: int) -> str:
    """In UTC, as forges date a merge. A broken clock's date is kept within the calendar."""
    return date.fromordinal(min(_EPOCH.toordinal() + time // _SECONDS_A_DAY, _LAST_DAY)).isoformat()


def start_of(day: str) -> int:
    return (date.fromisoformat(day) - _EPOCH).days * _SECONDS_A_DAY
