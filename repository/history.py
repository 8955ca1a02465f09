"""The shape of a history: what reaches what, and which merge brought each commit in."""

from collections.abc import Iterable, Sequence

from changegraph.repository.git import Repository


class History:
    """Every commit that the tips or the tags reach. No question here visits a commit twice."""

    def __init__(self, repository: Repository, tips: Sequence[str], tagged: Iterable[str]) -> None:
        self.parents: dict[str, list[str]] = {}
        self.times: dict[str, int] = {}
        for line in repository.stream(
            "rev-list", "--timestamp", "--parents", "--stdin", lines=(*tips, *tagged)
        ):
            time, commit, *self.parents[commit] = line.decode().split()
            self.times[commit] = int(time)
        # What the tips reach, each merge before the commits that it brought in, with that merge.
        self.merges: dict[str, str | None] = {}
        # Histories that began elsewhere and were merged in whole. Their numbers are another tracker's.
        self.imported: set[str] = set()
        for tip in tips:
            self._descend(tip, is_whole=not repository.shallow_boundary)

    def window(self, start: int | None) -> list[str]:
        """The commits made from this time on, and the older ones that those merged."""
        if start is None:
            return list(self.merges)
        inside: dict[str, None] = {}
        for commit, merge in self.merges.items():
            if self.times[commit] >= start or merge in inside:
                inside[commit] = None
        return list(inside)

    def first_to_reach(self, heads: Iterable[tuple[str, str]]) -> dict[str, str]:
        """For each commit, the name of the first of these (name, commit) pairs that reaches it."""
        reached: dict[str, str] = {}
        for name, head in heads:
            pending = [head]
            while pending:
                if (commit := pending.pop()) not in reached:
                    reached[commit] = name
                    pending += self.parents[commit]
        return reached

    def _descend(self, tip: str, *, is_whole: bool) -> None:
        """Oldest merge first, so that a branch which merged the trunk is not credited with it."""
        pending: list[tuple[str, str | None]] = [(tip, None)]
        while pending:
            commit, merge = pending.pop()
            branch, has_own_root = [], False
            while not (has_own_root or commit in self.merges):
                self.merges[commit] = merge
                branch.append(commit)
                if parents := self.parents[commit]:
                    pending += ((parent, commit) for parent in parents[:0:-1])
                    commit = parents[0]
                else:
                    has_own_root = True
            if merge and ((has_own_root and is_whole) or commit in self.imported):
                self.imported.update(branch)
