"""Which pull request a commit is."""

from collections.abc import Iterator

from changegraph.ingest.git.records import State
from changegraph.repository import conventions
from changegraph.repository.history import History
from changegraph.repository.log import Logged


class Numbering:
    def __init__(self, history: History, state: State) -> None:
        self._history = history
        self._state = state
        self._closes_own = conventions.Closings(*state.closings).name_pull_requests

    def certain(self, commit: Logged) -> int | None:
        """The number that a forge or a bot wrote. One that an author wrote may be an issue's."""
        if commit.hash in self._history.imported:
            return None
        squashed = conventions.squash_number(conventions.subject_of(commit.message))
        return (
            conventions.merge_number(commit)
            or (int(squashed["number"]) if squashed and commit.by_forge else None)
            or conventions.landed_number(commit.message, self._state.project, self._state.home)
        )

    def names(self, commit: Logged) -> Iterator[str]:
        """Those by which another commit may cite it, apart from its hash."""
        yield conventions.subject_name(conventions.subject_of(commit.message))
        if differential := conventions.own_differential(commit.message):
            yield differential
        if number := self.certain(commit):
            yield f"#{number}"

    def own(self, commit: Logged, original: Logged | None) -> int | None:
        """A cherry-pick copies the number of its `original`, which is not its own."""
        number = self._written(commit)
        if original:
            return None if number == self._written(original) else number
        return None if conventions.picked_from(commit.message) and not commit.by_forge else number

    def _written(self, commit: Logged) -> int | None:
        if (number := self.certain(commit)) or commit.hash in self._history.imported:
            return number
        squashed = conventions.squash_number(conventions.subject_of(commit.message))
        # On a branch, an author's "(#12)" is the issue that is being worked on.
        if squashed and not self._history.merges.get(commit.hash):
            return int(squashed["number"])
        return conventions.closed_number(commit.message) if self._closes_own else None
