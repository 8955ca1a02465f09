"""Tags become releases, and each commit learns the first that hold it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from changegraph.ontology import keys, versions
from changegraph.repository.history import History
from changegraph.repository.log import Logged, day_of
from changegraph.repository.tags import PLAIN_PREFIXES, Tag


class Releases:
    """A commit is in the lowest version that reaches it, and in the earliest if that is another.

    Pre-releases count beside final ones. A package's release holds only commits that touch its folder.
    """

    def __init__(self, tags: Sequence[Tag], project: str, folders: set[str], history: History) -> None:
        self.dates: dict[str, str] = {}
        self._tagged = {versions.order(tag.version) for tag in tags}
        self._firsts: dict[str | None, list[dict[str, str]]] = {}
        for package, series in _by_package(tags, project, folders).items():
            spelled: dict[versions.VersionOrder, tuple[str, Tag]] = {}
            for tag in series:
                key = keys.release(project, tag.version, package)
                if spelled.setdefault(versions.order(tag.version), (key, tag))[1] is tag:
                    self.dates[key] = day_of(tag.time or history.times[tag.commit])
            every = [spelled[order] for order in sorted(spelled)]
            final = [(key, tag) for key, tag in every if not versions.is_prerelease(tag.version)]
            earliest = sorted(final, key=lambda pair: history.times[pair[1].commit])
            orders = dict.fromkeys(
                tuple((key, tag.commit) for key, tag in o) for o in (every, final, earliest)
            )
            self._firsts[package] = [history.first_to_reach(order) for order in orders]

    def of(self, commit: Logged) -> tuple[str, ...]:
        firsts = self._firsts.get(None, [])
        if len(self._firsts) > bool(firsts):
            touched = {folder for path in commit.files for folder in path.lower().split("/")[:-1]}
            firsts = firsts + [each for name in sorted(touched) for each in self._firsts.get(name, ())]
        return tuple(dict.fromkeys(first[commit.hash] for first in firsts if commit.hash in first))

    def untagged(self, written: Iterable[str]) -> tuple[str, ...]:
        """Those of these versions that are some other software's. With no tags, there is no telling."""
        return tuple(each for each in written if self._tagged and versions.order(each) not in self._tagged)

    def holding(self, commits: Iterable[str]) -> set[str]:
        """The releases that any of these commits may be new in."""
        firsts = [first for series in self._firsts.values() for first in series]
        return {first[commit] for commit in commits for first in firsts if commit in first}


def _by_package(tags: Sequence[Tag], project: str, folders: set[str]) -> dict[str | None, list[Tag]]:
    """A prefix that is neither the project's, a package's nor the commonest marks someone's packaging."""
    own = {*PLAIN_PREFIXES, project.rpartition("/")[2]}
    counts = Counter(tag.prefix for tag in tags if tag.prefix in own or tag.prefix not in folders)
    if folders <= own or own & counts.keys():
        own.update(prefix for prefix, _ in counts.most_common(1))
    series: dict[str | None, list[Tag]] = defaultdict(list)
    for tag in tags:
        if tag.prefix in own or tag.prefix in folders:
            series[None if tag.prefix in own else tag.prefix].append(tag)
    return series
