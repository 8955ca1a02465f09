"""The commits that messages name by hash, number, Phabricator id or quoted subject."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from changegraph.ingest.git import conventions
from changegraph.ingest.git.history import History
from changegraph.ingest.git.log import read_log
from changegraph.ingest.git.numbering import Numbering
from changegraph.ingest.git.records import Logged
from changegraph.ingest.git.repository import Repository

_MOST_NAMESAKES = 50  # commits of one subject, beyond which it names none


def names_in(commit: Logged) -> list[str]:
    quoted = conventions.quotation(conventions.subject_of(commit.message))
    names = conventions.cited_names(commit.message)
    return [*names, conventions.subject_name(quoted.subject)] if quoted else names


class Citations:
    """Looks `names` up in the whole history, since many culprits are older than the window."""

    def __init__(
        self,
        repository: Repository,
        history: History,
        numbering: Numbering,
        window: Mapping[str, Logged],
        names: Iterable[str],
    ) -> None:
        self._history = history
        self._numbering = numbering
        wanted = set(names)
        no_hashes = {name for name in wanted if name[0] in '#D"'}
        found = repository.find(sorted(wanted - no_hashes))
        hashes = {written: digits for written, digits in found.items() if digits.startswith(written)}
        searched = list(history.merges) if no_hashes else []
        unread = sorted({*hashes.values(), *searched} - window.keys())
        known = {**window, **{commit.hash: commit for commit in read_log(repository, unread, files=False)}}
        self._by_hash = {written: known[digits] for written, digits in hashes.items()}
        self._bearers: dict[str, list[Logged]] = defaultdict(list)
        for digits in searched:
            for name in no_hashes.intersection(self._names_of(known[digits])):
                self._bearers[name].append(known[digits])

    def find(self, name: str, citing: Logged) -> Logged | None:
        """Of several that bear the name, the last before the commit that cites it."""
        if name in self._by_hash:
            return self._by_hash[name]
        bearers = self._bearers.get(name, ())
        if not bearers or len(bearers) > _MOST_NAMESAKES or citing.hash in self._history.imported:
            return None
        earlier = (each for each in bearers if each.time <= citing.time and each.hash != citing.hash)
        return max(earlier, key=lambda each: each.time, default=None)

    def _names_of(self, commit: Logged) -> Iterator[str]:
        yield conventions.subject_name(conventions.subject_of(commit.message))
        if differential := conventions.own_differential(commit.message):
            yield differential
        if number := self._numbering.certain(commit):
            yield f"#{number}"
