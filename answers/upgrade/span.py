"""The stretch of a project's history between two versions, and which changes lie in it."""

import re
from collections.abc import Iterable
from functools import cached_property

from changegraph.errors import InputError
from changegraph.graph.catalog import Catalog, release_order
from changegraph.graph.selection import UNRELEASED, project_named
from changegraph.ontology import keys, versions
from changegraph.ontology.packages import OBSERVED_SOURCE, Listing
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.versions import numbers
from changegraph.ontology.vocabulary import CHANGE_TYPES, Basis, NodeType, Relation, Status

LATEST = "latest"

_VERSION = re.compile(r"[vV]?\d{1,18}(?:\.\d{1,18})*+(?:[-_.+~]?[A-Za-z0-9]++)*+")
_WILDCARD = re.compile(r"\.[xX]$")


class Span:
    """What `up_to` has and `after` had not. `owner` is the project, or one package of a monorepo."""

    def __init__(
        self,
        catalog: Catalog,
        project: str,
        after: str,
        up_to: str,
        listing: Listing | None = None,
        *,
        may_go_back: bool = False,
    ) -> None:
        self.catalog = catalog
        self.owner, self.project = _owner_and_project(catalog, project)
        held = {key for coverage in catalog.coverage for key in coverage.releases if self._owns(key)}
        self.covered = sorted(held, key=release_order)
        self._covered_orders = {release_order(key) for key in held}
        if up_to.strip().lower() == LATEST:
            up_to = _latest(
                self.owner, listing.read if listing else [keys.parts_of(key).name for key in self.covered]
            )
        self.after = _checked(after, "to upgrade from")
        is_open = up_to.strip().lower() == UNRELEASED
        self.up_to = (
            UNRELEASED if is_open else _checked(up_to, f"to upgrade to, '{LATEST}' or '{UNRELEASED}'")
        )
        if not is_open and versions.order(self.after) == versions.order(self.up_to):
            raise InputError(f"{after} and {up_to} are one release. Give a later one, or '{UNRELEASED}'.")
        if not (is_open or may_go_back) and versions.order(self.after) > versions.order(self.up_to):
            raise InputError(
                f"{after} is later than {up_to}. Give the older first: upgrade {self.owner} {up_to} {after}"
            )
        releases = catalog.nodes(catalog.keys_under(f"{self.owner}@v")).values()
        self._dates = {release_order(node.key): node.date for node in releases if node.date}

    @cached_property
    def changes(self) -> dict[str, Node]:
        """All of the project's changes, in the span or not."""
        catalog = self.catalog
        return catalog.nodes(key for kind in CHANGE_TYPES for key in catalog.keys_of_type(kind, self.project))

    @cached_property
    def observed(self) -> dict[str, Node]:
        """Those that no notes state: they come from a package's code and metadata."""
        described = ((key, node) for key, node in self.changes.items() if node.passages)
        return {key: node for key, node in described if OBSERVED_SOURCE.fullmatch(node.passages[0].source)}

    @cached_property
    def members(self) -> dict[str, Node]:
        """A change and its backport count once."""
        told = (
            (key, node) for key, node in self.changes.items() if node.passages and key not in self.observed
        )
        inside = {key: node for key, node in told if self.contains(key)}
        copies = {edge.subject for edge in firm(self.catalog.edges_to(inside, [Relation.BACKPORTS]))}
        return {key: node for key, node in inside.items() if key not in copies}

    @cached_property
    def revisited(self) -> list[str]:
        """The changes that `after` had already, but whose number stands under a release of the span too."""
        listed_again = (node for node in self.changes.values() if len(node.releases) > 1)
        return [
            n.key for n in listed_again if self.has(self.after, n.key) and any(map(self.contains, n.releases))
        ]

    def contains_stage(self, stage: Node) -> bool:
        return self._holds(self.up_to, stage) and not self._holds(self.after, stage)

    def contains(self, key: str) -> bool:
        return self.has(self.up_to, key) and not self.has(self.after, key)

    def has(self, version: str, key: str) -> bool:
        """Whether a version is known to hold a release, or a change in any of its copies."""
        if keys.parts_of(key).type is NodeType.RELEASE:
            return self._owns(key) and self._descends(version, key)
        copies = (self.changes.get(copy) for copy in self._copies.get(key, {key}))
        return any(node and self._holds(version, node) for node in copies)

    def date_of(self, version: str) -> str | None:
        return self._dates.get(versions.order(version))

    def is_covered(self, version: str) -> bool:
        return versions.order(version) in self._covered_orders

    def is_unplaced(self, node: Node) -> bool:
        """Whether it is described and shipped, but in no known release."""
        return bool(node.passages) and not node.releases and node.status in (None, Status.MERGED)

    @cached_property
    def _copies(self) -> dict[str, set[str]]:
        families: dict[str, set[str]] = {}
        for edge in firm(self.catalog.edges_to(self.changes, [Relation.BACKPORTS])):
            family = families.setdefault(edge.object, {edge.object})
            family.add(edge.subject)
            families.setdefault(edge.subject, family)
        return families

    def _owns(self, release: str) -> bool:
        return release.startswith(f"{self.owner}@")

    def _holds(self, version: str, node: Node) -> bool:
        if node.status in (Status.OPEN, Status.CLOSED):
            return False
        if node.releases:
            own = [release for release in node.releases if self._owns(release)]
            listed_later = version != UNRELEASED and any(
                release_order(release) > versions.order(version) for release in own
            )
            return any(
                self._descends(version, release) and not (listed_later and is_side_patch(release, version))
                for release in own
            )
        if version == UNRELEASED:
            return True
        # A release's own notes or commits outrank the calendar, except in telling what is long past.
        cut = self.date_of(version)
        if not (cut and node.date):
            return False
        # What landed on the day of either release may be in the span, and so is counted in.
        return node.date < cut if version == self.after else node.date <= cut and not self.is_covered(version)

    def _descends(self, version: str, release: str) -> bool:
        if version == UNRELEASED:
            return True
        cut, day = self.date_of(version), self._dates.get(release_order(release))
        came_later = bool(cut and day and day > cut) and is_side_patch(release, version)
        return release_order(release) <= versions.order(version) and not came_later


def is_side_patch(release: str, version: str) -> bool:
    """1.4.3 sorts before 1.5.0, but may have been cut from a stable branch after it."""
    own = numbers(keys.parts_of(release).name)
    return own[2] > 0 and own[:2] != numbers(version)[:2]


def firm(edges: Iterable[Edge]) -> list[Edge]:
    """A doubtful reading may add a change to a report, but never takes one out."""
    return [edge for edge in edges if edge.basis is not Basis.INFERRED]


def _latest(owner: str, known: list[str]) -> str:
    """The newest version that the sources hold; a pre-release only if there is no other."""
    if not known:
        raise InputError(f"No source holds a release of {owner}. Give a version, or '{UNRELEASED}'.")
    return max(known, key=lambda version: (not versions.is_prerelease(version), versions.order(version)))


def _checked(typed: str, purpose: str) -> str:
    version = typed.strip()
    if not _VERSION.fullmatch(version) or _WILDCARD.search(version):
        raise InputError(f"'{typed}' is no version. Give one such as 2.9 or 1.4.2 {purpose}.")
    return version.lstrip("vV")


def _owner_and_project(catalog: Catalog, typed: str) -> tuple[str, str]:
    name = keys.project_name(typed)
    if "/" in name and name not in catalog.projects and catalog.keys_under(f"{name}@v"):
        return name, next((known for known in catalog.projects if name.startswith(f"{known}/")), name)
    project = project_named(catalog, typed)
    if project not in catalog.projects:
        raise InputError(
            f"The sources only cite {project}. Ingest its release notes or history, "
            f"or choose one of: {', '.join(catalog.projects)}."
        )
    return project, project
