"""The commits that messages name by hash, number, Phabricator id or quoted subject."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from changegraph.ingest.git.numbering import Numbering
from changegraph.repository import conventions
from changegraph.repository.git import Repository
from changegraph.repository.history import History
from changegraph.repository.log import Logged, read_log

_MOST_NAMESAKES = 50  # commits of one subject, beyond which it names none

# Given numbers, ids and subjects, the commits of the window that may bear one.
Search = Callable[[set[str]], Collection[str]]


def names_in(commit: Logged) -> list[str]:
    quoted = conventions.quotation(conventions.subject_of(commit.message))
    names = conventions.cited_names(commit.message)
    subjects = [conventions.subject_name(quoted.subject)] if quoted else []
    return [*names, *subjects, *reverted_names(commit)]


def reverted_names(commit: Logged) -> list[str]:
    """The names of the one commit that it undoes, the surest first."""
    quoted = conventions.quotation(conventions.subject_of(commit.message))
    subject = quoted and (quoted.revert or (quoted.subject if quoted.undoes else None))
    squashed = conventions.squash_number(subject or "")
    number = conventions.reverted_number(commit) or (squashed and squashed["number"])
    names = (
        conventions.reverted_hash(commit.message),
        f"#{number}" if number else None,
        subject and conventions.subject_name(subject),
    )
    return list(filter(None, names))


class Citations:
    """Looks `names` up in the whole history, since many culprits are older than the window."""

    def __init__(
        self,
        repository: Repository,
        history: History,
        numbering: Numbering,
        window: Mapping[str, Logged],
        names: Iterable[str],
        search: Search,
    ) -> None:
        self._history = history
        wanted = set(names)
        no_hashes = {name for name in wanted if name[0] in '#D"'}
        found = repository.find(sorted(wanted - no_hashes))
        hashes = {written: digits for written, digits in found.items() if digits.startswith(written)}
        self.loose = {
            name: found.get(name, "") for name in wanted - no_hashes if hashes.get(name) not in window
        }
        likely = search(no_hashes) if no_hashes else ()
        searched = (
            [each for each in history.merges if each in likely or each not in window] if no_hashes else []
        )
        unread = [digits for digits in dict.fromkeys((*searched, *hashes.values())) if digits not in window]
        cited, outside = set(hashes.values()), {}
        for commit in read_log(repository, unread, files=False):  # sifted while git is still reading
            if commit.hash in cited or not no_hashes.isdisjoint(numbering.names(commit)):
                outside[commit.hash] = commit
        self._by_hash = {written: outside.get(digits) or window[digits] for written, digits in hashes.items()}
        self._bearers: dict[str, list[Logged]] = defaultdict(list)
        for digits in searched:
            if bearer := outside.get(digits) or window.get(digits):
                for name in no_hashes.intersection(numbering.names(bearer)):
                    self._bearers[name].append(bearer)

    def find(self, name: str, citing: Logged) -> Logged | None:
        """Of several that bear the name, the last before the commit that cites it."""
        if name in self._by_hash:
            return self._by_hash[name]
        bearers = self._bearers.get(name, ())
        if not bearers or len(bearers) > _MOST_NAMESAKES or citing.hash in self._history.imported:
            return None
        earlier = (each for each in bearers if each.time <= citing.time and each.hash != citing.hash)
        return max(earlier, key=lambda each: each.time, default=None)
