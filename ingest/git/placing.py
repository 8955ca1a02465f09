"""Each commit in its place: its pull request, its merge, its releases, and the commits that it names."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from changegraph.ingest.git import conventions
from changegraph.ingest.git.citations import Citations, names_in
from changegraph.ingest.git.history import History
from changegraph.ingest.git.numbering import Numbering
from changegraph.ingest.git.records import Cited, Commit, Logged, State, Suspected
from changegraph.ingest.git.releases import Releases
from changegraph.ingest.git.repository import Repository


class _Owner(NamedTuple):
    """What the commits that a merge brought in are part of."""

    merge: Cited | None = None
    is_pull_request: bool = False


def place(
    repository: Repository,
    history: History,
    releases: Releases,
    state: State,
    window: Mapping[str, Logged],
    suspects: Mapping[str, tuple[Suspected, ...]],
) -> Iterator[Commit]:
    """`window` holds the commits that are read, each merge before those that it brought in."""
    names = {digits: names_in(commit) for digits, commit in window.items()}
    for digits, suspected in suspects.items():
        names[digits] += (suspect.hash for suspect in suspected)
    numbering = Numbering(history, state, window.values())
    citations = Citations(repository, history, numbering, window, chain.from_iterable(names.values()))

    def number_of(commit: Logged) -> int | None:
        picked = conventions.picked_from(commit.message)
        return numbering.own(commit, citations.find(picked, commit) if picked else None)

    def describe(commit: Logged) -> Cited:
        subject = conventions.subject_of(commit.message)
        if commit.hash in window:
            return Cited(commit.hash, subject)
        landed = commit.hash in history.parents
        return Cited(commit.hash, subject, commit.time, number_of(commit), releases.of(commit), landed)

    shallow = bool(repository.shallow_boundary)
    owners: dict[str | None, _Owner] = {}
    for digits, commit in window.items():
        number, owner = number_of(commit), owners.get(history.merges[digits], _Owner())
        if commit.is_merge:
            owners[digits] = _owner_of_branch(commit, number, owner)
        found = ((name, citations.find(name, commit)) for name in names[digits])
        yield Commit(
            commit,
            number,
            releases.of(commit),
            None if number else owner.merge,
            {name: describe(other) for name, other in found if other},
            () if shallow else releases.untagged(conventions.named_versions(commit.message)),
            shallow,
            suspects.get(digits),
        )


def _owner_of_branch(merge: Logged, number: int | None, outer: _Owner) -> _Owner:
    """The innermost pull request; failing that, the innermost merge of a topic."""
    subject = conventions.subject_of(merge.message)
    if number or not (outer.is_pull_request or conventions.is_synchronising(subject)):
        return _Owner(Cited(merge.hash, subject), bool(number))
    return outer
