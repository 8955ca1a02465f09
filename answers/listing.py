"""The nodes that pass some filters, and what the sources lack that might have passed too."""

from collections.abc import Collection

from changegraph.answers.coverage import notes_on_versions
from changegraph.answers.records.results import NodeList
from changegraph.answers.undated import period_notes
from changegraph.graph.catalog import Catalog, release_order
from changegraph.graph.records import Filters
from changegraph.graph.selection import project_named, select
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import CHANGE_TYPES, NodeType


def list_nodes(catalog: Catalog, filters: Filters, types: Collection[NodeType], limit: int) -> NodeList:
    """A limit of 0 gives all."""
    found = _in_order(catalog, select(catalog, filters, types))
    shown = found[: limit or None]
    nodes = catalog.nodes(shown)
    notes = [] if filters == Filters() else _gaps(catalog, filters, found)
    if filters.since or filters.until:
        placed = set(select(catalog, filters, types, undated=False))
        notes = [*period_notes(filters, [key for key in found if key not in placed]), *notes]
    return NodeList(len(found), tuple(nodes[key] for key in shown), tuple(notes))


def _in_order(catalog: Catalog, found: list[str]) -> list[str]:
    """Releases go by version. What is only cited has no title to show, so it comes last."""
    described = {key for (key,) in catalog.query("SELECT DISTINCT key FROM descriptions")}
    cited = {
        key for each in (*CHANGE_TYPES, NodeType.ISSUE) for key in catalog.keys_of_type(each)
    } - described
    releases = set(catalog.keys_of_type(NodeType.RELEASE)).intersection(found)
    by_version = iter(sorted(releases, key=lambda key: (key.rpartition("@")[0], release_order(key), key)))
    return sorted((next(by_version) if key in releases else key for key in found), key=cited.__contains__)


def _gaps(catalog: Catalog, filters: Filters, found: list[str]) -> list[str]:
    named = {project_named(catalog, name) for name in filters.projects}
    named = named or {key.partition("@")[0] for key in filters.releases if "@" in key}
    named = named or {keys.parts_of(key).project or "" for key in found}
    projects = [project for project in catalog.projects if project in named or not named]
    return notes_on_versions(catalog, projects, filters.releases)
