"""Excerpts by where they stand, which finds those that describe no change too."""

from collections.abc import Collection

from changegraph.graph.catalog import AMONG, Catalog, listed
from changegraph.ontology.records import Evidence, Excerpt

__all__ = ["around", "beside", "dated", "of_projects"]

PARAGRAPH_GAP = 2  # lines from the end of one paragraph to the start of the next
LONGEST_PARAGRAPH = 40  # lines


def of_projects(catalog: Catalog, projects: Collection[str]) -> set[int]:
    return _ids(catalog, f"project {AMONG}", listed(projects))


def dated(catalog: Catalog, since: str | None, until: str | None, *, undated: bool) -> set[int]:
    """Of those that describe no change; the others go by the dates of their changes."""
    keyless = "id NOT IN (SELECT excerpt FROM descriptions)"
    day = "coalesce(date, (SELECT date FROM nodes WHERE key = release))" if undated else "date"
    return _ids(
        catalog, f"coalesce({day} BETWEEN ? AND ?, ?) AND {keyless}", since or "0", until or "9999", undated
    )


def around(catalog: Catalog, place: Evidence) -> list[Excerpt]:
    """The prose in which a quote starts."""
    within = "role = 'prose' AND source = ? AND line <= ?2 AND end_line >= ?2"
    return list(catalog.excerpts(_ids(catalog, within, place.source, place.line)).values())


def beside(catalog: Catalog, excerpt: Excerpt) -> list[Excerpt]:
    """The prose just before and after an excerpt, under the same heading, in the order of the source."""
    place = excerpt.evidence
    ids = _ids(
        catalog,
        "role = 'prose' AND source = ? AND line BETWEEN ? AND ? AND end_line >= ?",
        place.source,
        place.line - LONGEST_PARAGRAPH,
        place.end_line + PARAGRAPH_GAP,
        place.line - PARAGRAPH_GAP,
    )
    near = (other for other in catalog.excerpts(ids).values() if other.headings == excerpt.headings)
    return sorted((other for other in near if other != excerpt), key=lambda other: other.evidence)


def _ids(catalog: Catalog, condition: str, *values: object) -> set[int]:
    return {row[0] for row in catalog.query(f"SELECT id FROM excerpts WHERE {condition}", *values)}
