"""Tags become releases, and each commit learns the first that hold it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from changegraph.ingest.git.history import History
from changegraph.ingest.git.log import day_of
from changegraph.ingest.git.records import Logged
from changegraph.ingest.git.repository import Repository
from changegraph.ontology import keys, versions

_TAG = re.compile(
    r"(?:(?P<prefix>.{1,100}?)(?:[-_/@]|(?<=[a-z]{3})(?=\d+\.)))??(?:v\.?|r)?"
    r"(?P<numbers>\d{1,9}(?:[._]\d{1,9}){1,4}|(?<=v)\d{1,9})"
    r"(?P<stage>(?:[-._]?(?:alpha|beta|preview|pre|rc|dev|post|[abp](?=\d))(?:[-._]?\d{1,14}){0,3}){1,2}|[a-z])?"
)
PLAIN_PREFIXES = frozenset({"", "release", "releases", "rel", "version", "ver", "stable"})
_FIELDS = "%(refname:strip=2) %(creatordate:unix) %(objectname)"


class Tag(NamedTuple):
    prefix: str
    version: str
    time: int
    commit: str


def parse_tag(name: str) -> tuple[str, str] | None:
    """The prefix and the version of a tag that names one.

    >>> parse_tag("v2.1.0-rc1"), parse_tag("mill-2_1_0"), parse_tag("@mill/core@2.1.0"), parse_tag("nightly")
    (('', '2.1.0-rc1'), ('mill', '2.1.0'), ('core', '2.1.0'), None)
    """
    if not (match := _TAG.fullmatch(name.lower())):
        return None
    version = (match["numbers"] + (match["stage"] or "")).replace("_", ".")
    return (match["prefix"] or "").rpartition("/")[2], version


def list_tags(repository: Repository) -> str:
    return repository.text("for-each-ref", f"--format={_FIELDS}", "refs/tags")


def version_tags(repository: Repository, listing: str) -> list[Tag]:
    """The tags that name a version and point at a commit, through however many tag objects."""
    named = []
    for line in listing.split("\n")[:-1]:
        name, time, target = line.split(" ")
        # A "dev" tag marks where work on a version began.
        if (parsed := parse_tag(name)) and "dev" not in parsed[1]:
            named.append(Tag(*parsed, int(time or 0), target))
    commits = repository.find(tag.commit for tag in named)
    return [tag._replace(commit=commits[tag.commit]) for tag in named if tag.commit in commits]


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


def package_folders(repository: Repository, tags: Sequence[Tag], tip: str) -> set[str]:
    """The prefixes of tags that are also the names of folders."""
    if not (prefixes := {tag.prefix for tag in tags} - PLAIN_PREFIXES):
        return set()
    folders = repository.text("ls-tree", "-r", "-d", "-z", "--name-only", "--full-tree", tip).lower()
    return prefixes & {path.rpartition("/")[2] for path in folders.split("\0")}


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
