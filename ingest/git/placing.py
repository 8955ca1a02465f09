"""Each commit in its place: its pull request, its merge, its releases, and the commits that it names."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from changegraph.ingest.git.citations import Citations, Search, names_in, reverted_names
from changegraph.ingest.git.numbering import Numbering
from changegraph.ingest.git.records import Cited, Commit, State, Suspected
from changegraph.ingest.git.releases import Releases
from changegraph.repository import conventions
from changegraph.repository.git import Repository
from changegraph.repository.history import History
from changegraph.repository.log import Logged


class _Owner(NamedTuple):
    """What the commits that a merge brought in are part of."""

    merge: Cited | None = None
    is_pull_request: bool = False


_NO_OWNER = _Owner()


class Placing:
    """`window` holds the commits that are read, each merge before those that it brought in."""

    def __init__(
        self,
        repository: Repository,
        history: History,
        releases: Releases,
        state: State,
        window: Mapping[str, Logged],
    ) -> None:
        self._repository = repository
        self._history = history
        self._releases = releases
        self._window = window
        self.numbering = Numbering(history, state)
        self.loose: dict[str, str] = {}  # the hashes outside the window that the placed commits cite

    def place(
        self, hashes: Sequence[str], suspects: Mapping[str, tuple[Suspected, ...]], search: Search
    ) -> list[Commit]:
        """`hashes` are in the window's order, and the merge of each is among them if it is in the window."""
        chosen = [self._window[digits] for digits in hashes]
        names = {commit.hash: names_in(commit) for commit in chosen}
        for digits, suspected in suspects.items():
            names[digits] += (suspect.hash for suspect in suspected)
        wanted = chain.from_iterable(names.values())
        citations = Citations(self._repository, self._history, self.numbering, self._window, wanted, search)
        self.loose |= citations.loose

        shallow = bool(self._repository.shallow_boundary)
        owners: dict[str | None, _Owner] = {}
        placed = []
        for commit in chosen:
            picked = conventions.picked_from(commit.message)
            number = self.numbering.own(commit, citations.find(picked, commit) if picked else None)
            owner = owners.get(self._history.merges[commit.hash], _NO_OWNER)
            if commit.is_merge:
                owners[commit.hash] = _owner_of_branch(commit, number, owner)
            found = ((name, citations.find(name, commit)) for name in names[commit.hash])
            undone = {each.hash: self._describe(each) for each in self._also_undone(commit, citations)}
            placed.append(
                Commit(
                    commit,
                    number,
                    self._releases.of(commit),
                    None if number else owner.merge,
                    {name: self._describe(other) for name, other in found if other} | undone,
                    () if shallow else self._releases.untagged(conventions.named_versions(commit.message)),
                    shallow,
                    suspects.get(commit.hash),
                    tuple(undone),
                )
            )
        return placed

    def _also_undone(self, commit: Logged, citations: Citations) -> list[Logged]:
        """What a revert takes back without saying so: a revert that it quotes, or the commits of a merge."""
        found = (citations.find(name, commit) for name in reverted_names(commit))
        if not (target := next(filter(None, found), None)):
            return []
        quoted = conventions.quotation(conventions.subject_of(commit.message))
        is_unsaid = quoted.revert and not conventions.reverted_hash(commit.message) if quoted else False
        undone = [target] if is_unsaid or conventions.reverted_number(commit) else []
        # With `-m 2`, it is the trunk's side that goes.
        kept = conventions.kept_parent(commit.message)
        if target.is_merge and (not kept or self._history.parents.get(target.hash, [""])[0].startswith(kept)):
            hashes = list(self._brought_in.get(target.hash, ()))
            for digits in hashes:
                hashes += self._brought_in.get(digits, ())
            undone += [self._window[digits] for digits in hashes if digits in self._window]
        return undone

    @cached_property
    def _brought_in(self) -> dict[str | None, list[str]]:
        by_merge: dict[str | None, list[str]] = {}
        for digits, merge in self._history.merges.items():
            by_merge.setdefault(merge, []).append(digits)
        return by_merge

    def _describe(self, commit: Logged) -> Cited:
        subject = conventions.subject_of(commit.message)
        if commit.hash in self._window:
            return Cited(commit.hash, subject)
        number, landed = self.numbering.own(commit, None), commit.hash in self._history.parents
        return Cited(commit.hash, subject, commit.time, number, self._releases.of(commit), landed)


def _owner_of_branch(merge: Logged, number: int | None, outer: _Owner) -> _Owner:
    """The innermost pull request; failing that, the innermost merge of a topic."""
    subject = conventions.subject_of(merge.message)
    if number or not (outer.is_pull_request or conventions.is_synchronising(subject)):
        return _Owner(Cited(merge.hash, subject), bool(number))
    return outer
