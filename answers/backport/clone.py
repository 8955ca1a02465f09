"""The questions that a backport asks of git. None of them writes."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, Protocol

from changegraph.ontology import keys

_HASH = r"(?P<hash>[0-9a-f]{7,64})\b"
_MARKER = re.compile(
    r"(?:(?:cherry.picked|backported) from commit |^\[ ?upstream commit |^commit (?=[0-9a-f]{7,64} upstream)"
    rf"|^(?:upstream-commit|backport-of|backported-from|cherry-pick-of): ){_HASH}",
    re.IGNORECASE | re.MULTILINE,
)
_MARKER_WORDS = ("cherry", "upstream", "backport")  # much quicker to look for
_FIXES = re.compile(rf"^Fixes: (?:commit )?{_HASH}", re.IGNORECASE | re.MULTILINE)
_TRUNKS = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master", "HEAD")
_REVERTED = re.compile(rf"This reverts commit\s{_HASH}")


class Git(Protocol):
    """A repository. `lines` are a command's standard input."""

    @property
    def shallow_boundary(self) -> frozenset[str]: ...

    def run(self, command: str, *arguments: str, lines: Iterable[str] = ()) -> bytes: ...

    def stream(
        self, command: str, *arguments: str, lines: Iterable[str] = (), separator: bytes = b"\n"
    ) -> Iterator[bytes]: ...

    def find(self, revs: Iterable[str]) -> dict[str, str]: ...

    def resolve(self, rev: str) -> str: ...


class Commit(NamedTuple):
    hash: str
    parents: tuple[str, ...]
    authored: int
    committed: int
    subject: str
    origins: tuple[str, ...]  # the hashes that it says it was copied from, as written
    reverts: str | None
    causes: frozenset[str]  # the first digits of those that its `Fixes:` trailers name


class Clone:
    """Methods take full hashes, which `git.find` gives."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self._commits: dict[str, Commit] = {}
        self._parents: dict[str, list[str]] = {}
        self._depths: dict[str, int] = {}  # a commit is deeper than each of its ancestors

    @cached_property
    def trunk(self) -> frozenset[str]:
        """The commits of the main branch, which is often not the one that is checked out."""
        head = [*self.git.find(_TRUNKS).values()][:1]
        return frozenset(self.reached(head, ()) if head else ())

    def commit(self, digits: str) -> Commit:
        return self._commits.get(digits) or self.commits([digits])[0]

    def commits(self, hashes: Collection[str]) -> list[Commit]:
        if unread := [digits for digits in hashes if digits not in self._commits]:
            self._read("--no-walk", unread)
        return [self._commits[digits] for digits in hashes]

    def history(self, tip: str) -> list[Commit]:
        """Newest first, and no parent before its child."""
        return self._read("--date-order", [tip])

    def reached(self, tips: Iterable[str], without: Iterable[str], *options: str) -> list[str]:
        revs = [*tips, *(f"^{digits}" for digits in without)]
        return self.git.run("rev-list", *options, "--stdin", lines=revs).decode().split()

    def learn_ancestry(self, tips: Iterable[str]) -> None:
        """Read it once, where `is_ancestor` would else start git hundreds of times."""
        options = ("--parents", "--topo-order", "--reverse", "--stdin")
        if unknown := [tip for tip in tips if tip not in self._depths]:
            for line in self.git.stream("rev-list", *options, lines=unknown):
                digits, *parents = line.decode().split()
                self._parents[digits] = parents
                self._depths[digits] = 1 + max((self._depths[parent] for parent in parents), default=0)

    def is_ancestor(self, older: str, newer: str) -> bool:
        if older not in self._depths or newer not in self._depths:
            return not self.reached([older], [newer], "--max-count=1")
        pending, seen = [newer], {newer}
        while pending and older not in seen:
            if self._depths[digits := pending.pop()] > self._depths[older]:
                pending += (parent for parent in self._parents[digits] if parent not in seen)
                seen.update(self._parents[digits])
        return older in seen

    def parts(self, digits: str) -> list[str]:
        """The plain commits that a merge brought in, oldest first."""
        parents = self.commit(digits).parents
        if len(parents) < 2:
            return []
        return self.reached(parents[1:], parents[:1], "--no-merges", "--topo-order", "--reverse")

    def oldest_first(self, hashes: Collection[str]) -> list[str]:
        """By ancestry, and by date only where that does not decide: clocks are often wrong."""
        pending, found = set(hashes), []
        if len(pending) < 2:
            return list(pending)
        for line in self.git.stream("rev-list", "--date-order", "--stdin", lines=sorted(pending)):
            if (digits := line.decode()) in pending:
                found.append(digits)
                if len(found) == len(pending):
                    break
        return found[::-1]

    def files(self, hashes: Collection[str]) -> dict[str, bytes]:
        """Each commit's list of paths, for comparing. Empty commits are left out."""
        listed = self._diffs(hashes, "--name-only", "--format=%x00%H", separator=b"\0")
        entries = (entry.partition(b"\n") for entry in listed)
        return {digits.decode(): paths.strip() for digits, _, paths in entries if paths.strip()}

    def patch_ids(self, hashes: Collection[str]) -> dict[str, str]:
        patches = self._diffs(hashes, "--patch", "--full-index", "--format=commit %H", separator=b"\n")
        listing = self.git.run("patch-id", "--stable", lines=map(os.fsdecode, patches)).decode()
        return {digits: patch for patch, digits in map(str.split, listing.splitlines())}

    def _diffs(self, hashes: Collection[str], *options: str, separator: bytes) -> Iterator[bytes]:
        """A merge is compared with its first parent, as `cherry-pick -m 1` does."""
        if hashes:
            whole = ("--no-walk", "--no-renames", "--diff-merges=first-parent", "--stdin")
            yield from self.git.stream("log", *options, *whole, lines=hashes, separator=separator)

    def _read(self, walk: str, revs: Iterable[str]) -> list[Commit]:
        layout = "--format=%H %at %ct %P%n%s%n%b"
        entries = self.git.stream("log", "-z", walk, layout, "--stdin", lines=revs, separator=b"\0")
        commits = [_parsed(entry.decode(errors="replace")) for entry in entries]
        self._commits.update((commit.hash, commit) for commit in commits)
        return commits


def _parsed(entry: str) -> Commit:
    header, subject, body = entry.split("\n", 2)
    digits, authored, committed, *parents = header.split(" ")
    reverted = _REVERTED.search(body)
    markers = _MARKER.finditer(body) if any(word in body.lower() for word in _MARKER_WORDS) else ()
    return Commit(
        digits,
        tuple(filter(None, parents)),
        int(authored or 0),
        int(committed or 0),
        subject,
        tuple(marker["hash"].lower() for marker in markers),
        reverted["hash"] if reverted else None,
        frozenset(trailer["hash"][: keys.SHORTEST_HASH].lower() for trailer in _FIXES.finditer(body)),
    )
