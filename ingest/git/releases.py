"""Tags become releases, and each commit learns the first that hold it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from changegraph.language.phrases import counted, some
from changegraph.ontology import keys, versions
from changegraph.repository.history import History
from changegraph.repository.log import Logged, day_of
from changegraph.repository.packages import Packages
from changegraph.repository.tags import Tag, unread_tags

_NAMES_SHOWN = 3


class Releases:
    """A commit is in the lowest version that reaches it, and in the earliest if that is another.

    Pre-releases count beside final ones. A package's release holds only commits that touch its folder.
    """

    def __init__(self, tags: Sequence[Tag], project: str, packages: Packages, history: History) -> None:
        self._packages = packages
        self._holders: dict[str, set[str]] = {}  # by folder
        self.empty: dict[str, str] = {}  # the commit of each release whose package has no folder
        self.dates: dict[str, str] = {}
        self.tags: dict[str, str] = {}
        self._tagged = {versions.order(tag.version) for tag in tags}
        self._firsts: dict[str | None, list[dict[str, str]]] = {}
        for package, series in _by_package(tags, packages).items():
            spelled: dict[versions.VersionOrder, tuple[str, Tag]] = {}
            for tag in series:
                key = keys.release(project, tag.version, package)
                if spelled.setdefault(versions.order(tag.version), (key, tag))[1] is tag:
                    self.dates[key] = day_of(tag.time or history.times[tag.commit])
                    self.tags[key] = tag.name
            every = [spelled[order] for order in sorted(spelled)]
            if package and package not in packages.folders:
                self.empty |= {key: tag.commit for key, tag in every}
                continue
            final = [(key, tag) for key, tag in every if not versions.is_prerelease(tag.version)]
            earliest = sorted(final, key=lambda pair: history.times[pair[1].commit])
            orders = dict.fromkeys(
                tuple((key, tag.commit) for key, tag in o) for o in (every, final, earliest)
            )
            self._firsts[package] = [history.first_to_reach(order) for order in orders]

    def of(self, commit: Logged) -> tuple[str, ...]:
        firsts = self._firsts.get(None, [])
        if len(self._firsts) > bool(firsts):
            touched = {name for path in commit.files for name in self._packages_of(path)}
            firsts = firsts + [each for name in sorted(touched) for each in self._firsts.get(name, ())]
        return tuple(dict.fromkeys(first[commit.hash] for first in firsts if commit.hash in first))

    def _packages_of(self, path: str) -> set[str]:
        if (folder := path.rpartition("/")[0]) not in self._holders:
            self._holders[folder] = self._packages.holding(path)
        return self._holders[folder]

    def untagged(self, written: Iterable[str]) -> tuple[str, ...]:
        """Those of these versions that are some other software's. With no tags, there is no telling."""
        return tuple(each for each in written if self._tagged and versions.order(each) not in self._tagged)

    def holding(self, commits: Iterable[str]) -> set[str]:
        """The releases that any of these commits may be new in."""
        firsts = [first for series in self._firsts.values() for first in series]
        return {first[commit] for commit in commits for first in firsts if commit in first}


def _by_package(tags: Sequence[Tag], packages: Packages) -> dict[str | None, list[Tag]]:
    """A build's number stays only where it tells two tags apart. A version's plainest tag comes first."""
    ours = [tag for tag in tags if tag.prefix in packages.names]
    builds = Counter((tag.prefix, tag.version.partition("+")[0]) for tag in ours)
    series: dict[str | None, list[Tag]] = defaultdict(list)
    for tag in sorted(ours, key=lambda tag: "+" in tag.name):
        bare = tag.version.partition("+")[0]
        spelled = tag._replace(version=bare) if builds[tag.prefix, bare] == 1 else tag
        series[packages.names[tag.prefix]].append(spelled)
    return series


def tag_warnings(origin: str, listing: str, tags: Sequence[Tag], packages: Packages) -> Iterator[str]:
    passed_over = [*unread_tags(listing), *(tag.name for tag in tags if tag.prefix not in packages.names)]
    if passed_over:
        yield (
            f"{origin}: passed over {counted(len(passed_over), 'tag')} that may name a version: "
            f"{some(passed_over, _NAMES_SHOWN)}. Tag a release as v1.2.3, or a package's as FOLDER-v1.2.3."
        )
    if homeless := sorted({name for name in packages.names.values() if name} - packages.folders.keys()):
        yield (
            f"{origin}: no folder or manifest bears the name of {some(homeless, _NAMES_SHOWN)}, so those "
            "releases hold no commits. If a package was removed, read an older commit with --rev."
        )
