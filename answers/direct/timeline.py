"""A project's releases in order, and how a line names them."""

from functools import cached_property

from changegraph.answers.coverage import covered_releases, includes_release
from changegraph.graph.catalog import Catalog, release_order
from changegraph.ontology import keys, versions
from changegraph.ontology.records import Node

_FULL = 3  # numbers in a version that names one release and no series


def number_of(release: str) -> str:
    return keys.parts_of(release).name


class Timeline:
    def __init__(self, catalog: Catalog, project: str) -> None:
        self._catalog = catalog
        self.project = project

    @cached_property
    def releases(self) -> list[Node]:
        """Those whose notes or commits some source holds, oldest first."""
        held = covered_releases(self._catalog, self.project)
        nodes = self._catalog.nodes(held)
        return [nodes[key] for key in held if key in nodes]

    def series(self, version: str) -> list[Node]:
        """What "3", "3.x" or "3.1" takes in."""
        return [node for node in self.releases if includes_release(version.removesuffix(".x"), node.key)]

    def first(self, version: str) -> Node | None:
        """The release with this number, or else the first of this series."""
        series = self.series(version)
        return next(iter(finals(series) or series), None)

    def spans(self, version: str) -> bool:
        """Whether the sources reach to it on both sides."""
        if not self.releases:
            return False
        first, last = (release_order(self.releases[end].key) for end in (0, -1))
        return bool(self.series(version)) or first < versions.order(version.removesuffix(".x")) < last

    def holds(self, version: str, release: str) -> bool:
        """Whether a version has what came in a release. 1.4.3 may have been cut after 1.5.0."""
        own = self.first(version)
        number = number_of(own.key) if own else version.removesuffix(".x")
        theirs = versions.numbers(number_of(release))
        is_aside = theirs[:2] != versions.numbers(number)[:2] and (
            theirs[2] > 0 or theirs[0] != versions.numbers(number)[0]
        )
        day = self._catalog.node(release).date
        came_later = bool(is_aside and own and own.date and day and day > own.date)
        return release_order(release) <= versions.order(number) and not came_later

    def is_within(self, version: str, release: str) -> bool:
        """Whether a release belongs to the series that a version names, or leads up to it."""
        wanted = version.removesuffix(".x")
        count = min(wanted.count(".") + 1, _FULL)
        return versions.numbers(number_of(release))[:count] == versions.numbers(wanted)[:count]

    def told(self, release: str) -> str:
        """As in "mill 3.0.0rc1 (2026-01-05), and so 3.0.0"."""
        node = self._catalog.node(release)
        words = f"{keys.parts_of(release).project} {number_of(release)}" + (
            f" ({node.date})" if node.date else ""
        )
        if not versions.is_prerelease(number_of(release)):
            return words
        final = next(
            (n for n in finals(self.releases) if release_order(n.key)[0] == release_order(release)[0]), None
        )
        return f"{words}, and so {number_of(final.key)}" if final else words


def finals(releases: list[Node]) -> list[Node]:
    return [node for node in releases if not versions.is_prerelease(number_of(node.key))]
