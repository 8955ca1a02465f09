"""Excerpts by where they stand, which finds those that describe no change too."""

from collections.abc import Collection

from changegraph.graph.catalog import AMONG, Catalog, listed

__all__ = ["dated", "of_projects", "of_releases"]


def of_projects(catalog: Catalog, projects: Collection[str]) -> set[int]:
    return _ids(catalog, f"project {AMONG}", listed(projects))


def of_releases(catalog: Catalog, releases: Collection[str]) -> set[int]:
    return _ids(catalog, f"release {AMONG}", listed(releases))


def dated(catalog: Catalog, since: str | None, until: str | None) -> set[int]:
    """Of those that describe no change; the others go by the dates of their changes."""
    keyless = "id NOT IN (SELECT excerpt FROM descriptions)"
    return _ids(catalog, f"date BETWEEN ? AND ? AND {keyless}", since or "0", until or "9999")


def _ids(catalog: Catalog, condition: str, *values: str) -> set[int]:
    return {row[0] for row in catalog.query(f"SELECT id FROM excerpts WHERE {condition}", *values)}
