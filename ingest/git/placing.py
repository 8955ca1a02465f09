"""Each commit in its place: its pull request, its merge, its releases, and the commits that it names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from changegraph.ingest.git import conventions
from changegraph.ingest.git.history import History
from changegraph.ingest.git.log import read_log
from changegraph.ingest.git.records import Cited, Commit, Logged, State, Suspected
from changegraph.ingest.git.releases import Releases
from changegraph.ingest.git.repository import Repository

_MOST_NAMESAKES = 50  # commits of one subject, beyond which it names none


class Placer:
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
        self._state = state
        self._window = window
        self._known = dict(window)
        self._closes_own = conventions.closes_pull_requests(window.values())
        self._hashes: dict[str, str] = {}
        self._bearers: dict[str, list[Logged]] = defaultdict(list)  # of numbers, ids and subjects

    def commits(self, suspects: Mapping[str, tuple[Suspected, ...]]) -> Iterator[Commit]:
        names = {digits: _names_in(commit) for digits, commit in self._window.items()}
        for digits, suspected in suspects.items():
            names[digits] += (suspect.hash for suspect in suspected)
        self._look_up({name for written in names.values() for name in written})
        shallow = bool(self._repository.shallow_boundary)
        owners: dict[str | None, tuple[Cited | None, bool]] = {}
        for digits, commit in self._window.items():
            number = self._number(commit)
            merge, in_pull_request = owners.get(self._history.merges[digits], (None, False))
            if commit.is_merge:
                subject = conventions.subject_of(commit.message)
                owns = number or not (in_pull_request or conventions.is_synchronising(subject))
                owners[digits] = (Cited(digits, subject), bool(number)) if owns else (merge, in_pull_request)
            found = ((name, self._named(name, commit)) for name in names[digits])
            cited = {name: self._describe(other) for name, other in found if other}
            releases = self._releases.of(commit)
            yield Commit(
                commit, number, releases, None if number else merge, cited, shallow, suspects.get(digits)
            )

    def _look_up(self, names: set[str]) -> None:
        """Against the whole history: most culprits are older than a window."""
        others = {name for name in names if name[0] in '#D"'}
        found = self._repository.find(sorted(names - others))
        self._hashes = {written: digits for written, digits in found.items() if digits.startswith(written)}
        outside = set(self._hashes.values()) | (self._history.merges.keys() if others else set())
        self._load(outside - self._known.keys())
        for digits in self._history.merges if others else ():
            for name in self._names_of(self._known[digits]):
                if name in others:
                    self._bearers[name].append(self._known[digits])

    def _load(self, hashes: Iterable[str]) -> None:
        self._known.update(
            (each.hash, each) for each in read_log(self._repository, sorted(hashes), files=False)
        )

    def _names_of(self, commit: Logged) -> Iterator[str]:
        subject = conventions.subject_of(commit.message)
        yield f'"{conventions.bare_subject(subject)}'
        if differential := conventions.own_differential(commit.message):
            yield differential
        squashed = conventions.squash_number(subject) if commit.by_forge else None
        if number := self._stated_number(commit) or (squashed and squashed["number"]):
            yield f"#{number}"

    def _named(self, name: str, citing: Logged) -> Logged | None:
        if name in self._hashes:
            return self._known[self._hashes[name]]
        bearers = self._bearers.get(name, ())
        if not bearers or len(bearers) > _MOST_NAMESAKES:
            return None
        earlier = (each for each in bearers if each.time <= citing.time and each is not citing)
        return max(earlier, key=lambda each: each.time, default=None)

    def _describe(self, commit: Logged) -> Cited:
        subject = conventions.subject_of(commit.message)
        if commit.hash in self._window:
            return Cited(commit.hash, subject)
        return Cited(commit.hash, subject, commit.time, self._number(commit), self._releases.of(commit))

    def _stated_number(self, commit: Logged) -> int | None:
        project, home = self._state.project, self._state.home
        return conventions.merge_number(commit) or conventions.landed_number(commit.message, project, home)

    def _number(self, commit: Logged) -> int | None:
        """A cherry-pick copies its original's number, which is not its own."""
        number = self._written_number(commit)
        if not number or not (picked := conventions.picked_from(commit.message)):
            return number
        original = self._repository_commit(picked)
        if original:
            return None if self._written_number(original) == number else number
        return number if commit.by_forge else None

    def _repository_commit(self, written: str) -> Logged | None:
        return self._known.get(self._hashes.get(written, written))

    def _written_number(self, commit: Logged) -> int | None:
        squashed = conventions.squash_number(conventions.subject_of(commit.message))
        # On a branch, an author's "(#12)" is the issue that is being worked on.
        if squashed and (commit.by_forge or not self._history.merges.get(commit.hash)):
            return conventions.merge_number(commit) or int(squashed["number"])
        return self._stated_number(commit) or (
            conventions.closed_number(commit.message) if self._closes_own else None
        )


def _names_in(commit: Logged) -> list[str]:
    quoted = conventions.quotation(conventions.subject_of(commit.message))
    names = conventions.cited_names(commit.message)
    return [*names, f'"{conventions.bare_subject(quoted.subject)}'] if quoted else names
