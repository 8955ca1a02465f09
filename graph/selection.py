"""The nodes that pass a set of filters."""

import difflib
from collections.abc import Collection, Iterable, Iterator
from datetime import date

from changegraph.errors import InputError
from changegraph.graph.catalog import AMONG, Catalog, listed, release_order
from changegraph.graph.records import Filters
from changegraph.ontology import keys, versions
from changegraph.ontology.records import Edge
from changegraph.ontology.vocabulary import CHANGE_TYPES, HARDWARE_RELATIONS, NodeType, Relation, Status

__all__ = [
    "concept_key",
    "hardware_edges",
    "in_releases",
    "on_backend",
    "on_hardware",
    "project_named",
    "projects_matching",
    "select",
    "small_component",
]

UNRELEASED = "unreleased"
_UNDATED = "date IS NULL AND (type = 'release' OR key IN (SELECT key FROM descriptions))"
_SMALL_COMPONENT = 20  # changes


def select(
    catalog: Catalog, filters: Filters, types: Collection[NodeType] = (), *, undated: bool = True
) -> list[str]:
    """Keys by type and project, then oldest first. Raises `InputError` for a value that names nothing.

    With `undated`, a release or a described change that has no date passes any period.
    """
    projects = [project_named(catalog, name) for name in filters.projects]
    conditions: list[tuple[str, str]] = []
    for column, values in (("type", types), ("project", projects), ("status", filters.statuses)):
        if values:
            conditions.append((f"{column} {AMONG}", listed(values)))
    for comparison, day in ((">=", filters.since), ("<=", filters.until)):
        if day:
            conditions.append((f"(date {comparison} ? OR {_UNDATED if undated else 0})", checked_date(day)))
    if chosen := list(_key_sets(catalog, filters)):
        conditions.append((f"key {AMONG}", listed(set.intersection(*chosen))))
    where = " AND ".join(condition for condition, _ in conditions) or "1"
    order = "instr(?, type), project, date, length(key) * (type IN ('pull-request', 'issue')), key"
    sql = f"SELECT key FROM nodes WHERE {where} ORDER BY {order}"
    return [key for (key,) in catalog.query(sql, *(value for _, value in conditions), " ".join(NodeType))]


def _key_sets(catalog: Catalog, filters: Filters) -> Iterator[set[str]]:
    if filters.kinds:
        yield set(catalog.having("kind", *filters.kinds))
    for values, members in (
        (filters.releases, in_releases),
        (filters.backends, on_backend),
        (filters.hardware, on_hardware),
        (filters.components, _in_component),
    ):
        if values:
            yield {key for value in values for key in members(catalog, value)}


def project_named(catalog: Catalog, name: str, among: Collection[str] = ()) -> str:
    """The one project of that name, by default among all that the graph has."""
    known = among or [keys.parts_of(key).name for key in catalog.keys_of_type(NodeType.PROJECT)]
    found = projects_matching(name, known)
    if len(found) > 1:
        raise InputError(f"'{name}' is not one project. Give one of: {', '.join(found)}.")
    if not found:
        raise _unknown("project", name, known)
    return found[0]


def projects_matching(name: str, known: Collection[str]) -> list[str]:
    """A project may be typed with or without its owner."""
    wanted = keys.project_name(name.removeprefix("project:"))
    if wanted in known:
        return [wanted]
    return [each for each in known if each == wanted.rpartition("/")[2] or each.endswith(f"/{wanted}")]


def concept_key(catalog: Catalog, name: str, node_type: NodeType) -> str:
    taxonomy = catalog.taxonomy
    concept = taxonomy.concept(name.lower()) or taxonomy.lookup(name, node_type)
    if concept and concept.type is node_type:
        return concept.key
    known = {key.partition(":")[2]: key for key in catalog.keys_of_type(node_type)}
    if name.lower() in known:
        return known[name.lower()]
    maker = taxonomy.lookup(name, NodeType.HARDWARE) if node_type is NodeType.BACKEND else None
    cards = filter(None, map(taxonomy.concept, taxonomy.descendants(maker.key) if maker else ()))
    if served := sorted({key.partition(":")[2] for card in cards for key in card.backends}):
        raise InputError(f"No backend is known as '{name}', which is hardware. Try: {', '.join(served)}.")
    listed_names = (c.key.partition(":")[2] for c in taxonomy.concepts() if c.type is node_type)
    raise _unknown(node_type, name, [*known, *listed_names])


def on_backend(catalog: Catalog, name: str) -> set[str]:
    key = concept_key(catalog, name, NodeType.BACKEND)
    edges = catalog.edges_to({key, *catalog.taxonomy.descendants(key)}, [Relation.TARGETS_BACKEND])
    return {edge.subject for edge in edges}


def on_hardware(catalog: Catalog, name: str) -> set[str]:
    """The changes that name this hardware or a kind of it, or that name a class which it belongs to."""
    return {edge.subject for edge in hardware_edges(catalog, concept_key(catalog, name, NodeType.HARDWARE))}


def hardware_edges(catalog: Catalog, key: str) -> list[Edge]:
    taxonomy = catalog.taxonomy
    within = {key, *taxonomy.descendants(key)}
    return [
        edge
        for edge in catalog.edges_to(catalog.keys_of_type(NodeType.HARDWARE), HARDWARE_RELATIONS)
        if edge.object in within
        # A benchmark speaks for the card that ran it, and not for its whole class.
        or (edge.relation is not Relation.MEASURED_ON and taxonomy.bears_on(key, edge))
    ]


def in_releases(catalog: Catalog, wanted: str) -> set[str]:
    """`2.14` takes all of 2.14.x. `2.9..2.14` takes what is in 2.14 and was not yet in 2.9."""
    after, is_range, up_to = (part.strip() for part in wanted.rpartition("@")[2].partition(".."))
    owner = wanted.rpartition("@")[0]
    known = [
        key for key in catalog.keys_of_type(NodeType.RELEASE) if key.startswith(f"{owner}@" if owner else "")
    ]
    for version in filter(None, (after, up_to)):
        if version != UNRELEASED and not versions.order(version)[0]:
            raise InputError(f"'{wanted}' is no release. Give one as 2.14, 2.9..2.14 or {UNRELEASED}.")
    if not is_range:
        if after == UNRELEASED:
            return _unreleased(catalog)
        return set(catalog.having("release", *(key for key in known if _in_series(key, after))))
    earlier = {key for key in known if after and release_order(key) <= versions.order(after)}
    if up_to in ("", UNRELEASED):
        members = set(catalog.having("release", *known)) | _unreleased(
            catalog, _dates_of(catalog, earlier, after)
        )
    else:
        members = set(
            catalog.having("release", *(k for k in known if release_order(k) <= versions.order(up_to)))
        )
    return members - set(catalog.having("release", *earlier))


def _in_series(release: str, version: str) -> bool:
    name = keys.parts_of(release).name
    if versions.order(name) == versions.order(version):
        return True
    typed = version.lstrip("vV").split(".")
    numbers = (*versions.order(name)[0], *[0] * len(typed))
    return [part.lstrip("0") or part[:1] for part in typed] == list(map(str, numbers[: len(typed)]))


def _dates_of(catalog: Catalog, releases: Iterable[str], version: str) -> dict[str | None, str]:
    matching = catalog.nodes(key for key in releases if release_order(key) == versions.order(version))
    return {node.project: node.date for node in matching.values() if node.date}


def _unreleased(catalog: Catalog, later_than: dict[str | None, str] | None = None) -> set[str]:
    """Described changes that no release is known to hold, less those dated before their project's cut."""
    found = catalog.query(
        f"SELECT key, project, date FROM nodes WHERE type {AMONG} AND coalesce(status, ?2) = ?2"
        " AND key IN (SELECT key FROM descriptions)"
        " AND key NOT IN (SELECT key FROM facets WHERE facet = 'release')",
        listed(CHANGE_TYPES),
        Status.MERGED,
    )
    return {key for key, project, day in found if not day or day > (later_than or {}).get(project, "")}


def _in_component(catalog: Catalog, name: str) -> list[str]:
    known = {key: keys.parts_of(key).name for key in catalog.keys_of_type(NodeType.COMPONENT)}
    wanted = "-".join(name.lower().split())
    matching = [key for key, own in known.items() if wanted in (key, own) or own.startswith(f"{wanted}-")]
    if not matching:
        raise _unknown("component", name, known.values())
    return catalog.having("component", *matching)


def small_component(catalog: Catalog, key: str, most: int = _SMALL_COMPONENT) -> list[str]:
    """A component's changes, or none if it is so large as to be an area, and no one piece of work."""
    members = catalog.having("component", key)
    return members if len(members) <= most else []


def checked_date(day: str) -> str:
    try:
        return date.fromisoformat(day).isoformat()
    except ValueError:
        raise InputError(f"'{day}' is no date. Write it as YYYY-MM-DD.") from None


def _unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    names = list(dict.fromkeys(known))
    close = difflib.get_close_matches(name.lower(), names, n=5, cutoff=0.5) or names[:8]
    return InputError(f"No {what} is known as '{name}'." + (f" Try: {', '.join(close)}." if close else ""))
