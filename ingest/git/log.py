"""Commits as `git log` gives them, less every e-mail address."""

import os
import re
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date

from changegraph.ingest.git.records import Logged
from changegraph.ingest.git.repository import Repository, decode

LONGEST_MESSAGE = 100_000  # characters
MOST_FILES = 1000  # a commit that touches more says nothing of any one
STRETCH = 2_000  # commits

_MOST_GITS = 4
_FORMAT = "--format=%x00%H %ct %P%x00%cn%x00%B"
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
    if not hashes:
        return
    listing = ("--name-only", "--no-renames", "--diff-merges=first-parent") if files else ()
    arguments = ("--no-walk=unsorted", "--stdin", "-z", _FORMAT, *listing)
    fields = repository.stream("log", *arguments, lines=hashes, separator=b"\0")
    next(fields)
    for header in fields:
        digits, time, *parents = header.decode().rstrip().split(" ")
        committer, message = next(fields), decode(next(fields, b""))
        # No path is empty, so an empty field opens the next commit.
        paths = list(iter(lambda: next(fields, b""), b""))
        if len(paths) > MOST_FILES or digits in repository.shallow_boundary:
            paths = []
        elif paths:
            paths[0] = paths[0].removeprefix(b"\n")
        message = without_addresses(message[:LONGEST_MESSAGE].replace("\r\n", "\n")).strip()
        is_merge, by_forge = len(parents) > 1, committer in _FORGES
        yield Logged(digits, int(time or 0), message, is_merge, by_forge, tuple(map(decode, paths)))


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
