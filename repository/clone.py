"""Commits and their ancestry, read on demand and remembered."""

from collections.abc import Collection, Iterable
from functools import cached_property

from changegraph.repository.git import Repository
from changegraph.repository.log import FIRST_PARENT, NO_WALK, PATHS, Entry, read_entries

_TRUNKS = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master", "HEAD")


class Clone:
    """Methods take full hashes, which `git.find` gives."""

    def __init__(self, git: Repository) -> None:
        self.git = git
        self._commits: dict[str, Entry] = {}
        self._parents: dict[str, list[str]] = {}
        self._depths: dict[str, int] = {}  # a commit is deeper than each of its ancestors

    @cached_property
    def trunk(self) -> frozenset[str]:
        """The commits of the main branch, which is often not the one that is checked out."""
        head = [*self.git.find(_TRUNKS).values()][:1]
        return frozenset(self.reached(head, ()) if head else ())

    def commit(self, digits: str) -> Entry:
        return self._commits.get(digits) or self.commits([digits])[0]

    def commits(self, hashes: Collection[str]) -> list[Entry]:
        if unread := [digits for digits in hashes if digits not in self._commits]:
            self._read(NO_WALK, unread)
        return [self._commits[digits] for digits in hashes]

    def history(self, tip: str) -> list[Entry]:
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

    def files(self, hashes: Collection[str]) -> dict[str, tuple[str, ...]]:
        """Each commit's paths. Empty commits are left out."""
        entries = read_entries(self.git, hashes, "", NO_WALK, *PATHS, FIRST_PARENT)
        return {entry.hash: entry.paths for entry in entries if entry.paths}

    def _read(self, walk: str, revs: Collection[str]) -> list[Entry]:
        commits = list(read_entries(self.git, revs, "%s%n%b", walk))
        self._commits.update((commit.hash, commit) for commit in commits)
        return commits
