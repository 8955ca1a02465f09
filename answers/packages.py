"""The ingested packages, for the queries that need their code or their list of versions."""

from collections.abc import Callable
from dataclasses import dataclass

from changegraph.graph.catalog import Catalog
from changegraph.graph.selection import projects_matching
from changegraph.ontology import versions
from changegraph.ontology.packages import LISTING, Code, Ecosystem, Listing, Package
from changegraph.ontology.sources import Source

Stored = Callable[[str], Source | None]


@dataclass(frozen=True)
class Ingested:
    project: str
    listing: Listing
    stored: Stored

    def code(self, version: str) -> Code | None:
        read = [each for each in self.listing.read if versions.order(each) == versions.order(version)]
        source = self.stored(self.listing.package.at(read[0])) if read else None
        return Code.from_text(source.text) if source else None


def find_package(catalog: Catalog, stored: Stored, typed: str) -> Ingested | None:
    """By its project's name or its own, in any spelling that its index takes."""
    projects = projects_matching(typed, catalog.projects)
    for coverage in catalog.coverage:
        if coverage.format != LISTING:
            continue
        ecosystem, _, name = coverage.source.partition(":")
        is_named = typed == coverage.source or (not projects and _spells(typed, ecosystem, name))
        if (is_named or projects == [coverage.projects[0]]) and (source := stored(coverage.source)):
            return Ingested(coverage.projects[0], Listing.from_text(source.text), stored)
    return None


def _spells(typed: str, ecosystem: str, name: str) -> bool:
    return Package.named(Ecosystem(ecosystem), typed.strip()).name == name
