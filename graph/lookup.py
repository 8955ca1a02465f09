"""From what people type (`415`, a URL, a hash, `mill.soak`, `H100`) to the keys of nodes."""

import difflib
import re
from collections.abc import Callable
from itertools import groupby

from changegraph.errors import AmbiguousKeyError, UnknownKeyError
from changegraph.graph.catalog import Catalog, release_order
from changegraph.graph.catalog.rows import acronym, api_path
from changegraph.ontology import advisories, keys, versions
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import NodeType

__all__ = [
    "api_spellings",
    "find",
    "find_apis",
    "find_one",
    "is_identifier",
    "node_or_stand_in",
    "suggestions",
]

_PROJECT = r"(?P<project>[\w.-]+(?:/[\w.-]+)*)"
_NUMBER = re.compile(rf"(?:{_PROJECT} ?#|#|(?:PR|pull request|issue|GH)[ -]?#?)?(?P<name>\d{{1,9}})", re.I)
_HASH = re.compile(rf"(?:{_PROJECT}@|commit )?(?P<name>[0-9a-f]{{7,64}})", re.I)
_VERSION = re.compile(rf"(?:{_PROJECT}[@ ])?(?P<name>v\d[\w.+-]*|\d+\.\d[\w.+-]*)", re.I)
_URL = re.compile(
    r"https?://[^/]+/(?P<project>[^/]+/[^/]+)/(?:-/)?"
    r"(?:(?:pull|pulls|issues|merge_requests)/(?P<number>\d+)|(?:commit|releases/tag)/(?P<ref>[\w.+-]+))\S*"
)
_LONGEST_NAME = 400


def find(catalog: Catalog, typed: str) -> list[str]:
    """Every node that `typed` may name. The first way of reading it that finds any decides."""
    typed = typed.strip().strip("`")
    if len(typed) > _LONGEST_NAME:
        return []
    if url := _URL.fullmatch(typed):
        typed = url["project"] + (f"#{url['number']}" if url["number"] else f"@{url['ref']}")
    return next(filter(None, (reading(catalog, typed) for reading in _READINGS)), [])


def find_one(catalog: Catalog, typed: str) -> str:
    """Raises `UnknownKeyError` with suggestions, or `AmbiguousKeyError` with the candidates."""
    found = find(catalog, typed)
    if len(found) > 1:
        raise AmbiguousKeyError(typed, found)
    if not found:
        raise UnknownKeyError(typed, suggestions(catalog, typed))
    return found[0]


def node_or_stand_in(catalog: Catalog, key: str) -> Node:
    """Files, and cards that only the taxonomy knows, have no row of their own."""
    if node := catalog.get(key):
        return node
    if concept := catalog.taxonomy.concept(key):
        return Node(key, concept.type, title=concept.label, aliases=concept.aliases, broader=concept.broader)
    parts = keys.parts_of(key)
    return Node(key, parts.type, parts.project, parts.name)


def is_identifier(typed: str) -> bool:
    """Whether it can only be meant as a key, a number, a hash or a URL."""
    is_hash = _HASH.fullmatch(typed) and not typed.isalpha()
    return bool(keys.parse(typed) or _NUMBER.fullmatch(typed) or is_hash or _URL.fullmatch(typed))


def find_apis(catalog: Catalog, name: str) -> list[str]:
    """One key for each distinct API that a name, or its acronym, may mean."""
    project = None
    if (parts := keys.parse(name)) and parts.type is NodeType.API:
        project, name = parts.project, parts.name
    path = api_path(name.removesuffix("()"))
    namesakes = [key for key in catalog.having("leaf", path[-1].lower()) if project in (None, _project(key))]
    lowered = [part.lower() for part in path]
    found = (
        [key for key in namesakes if _path(key) == path and len(path) > 1]
        or [key for key in namesakes if _path(key)[-len(path) :] == path]
        or [key for key in namesakes if len(_path(key)) > 1 and _ends_with(path, _path(key))]
        or [key for key in namesakes if [part.lower() for part in _path(key)[-len(path) :]] == lowered]
    )
    if len(path) == 1 and (name.isupper() or not found):
        found = catalog.having("acronym", name.lower()) or found
    by_project = (list(group) for _, group in groupby(found, _project))
    return [key for own in by_project for key in own if not any(_abbreviates(key, other) for other in own)]


def api_spellings(catalog: Catalog, key: str) -> list[str]:
    """An API's key and its other spellings. A short name that fits two APIs belongs to neither."""
    leaf = _path(key)[-1]
    own = keys.api(_project(key), "")
    namesakes = [name for name in catalog.having("leaf", leaf.lower()) if name.startswith(own)]
    fullest = [name for name in namesakes if not any(_abbreviates(name, other) for other in namesakes)]

    def meaning(name: str) -> str:
        longer = [other for other in fullest if _abbreviates(name, other)]
        return longer[0] if len(longer) == 1 else name

    spellings = [name for name in namesakes if meaning(name) == meaning(key)]
    if (letters := acronym(leaf)) and catalog.get(short := keys.api(_project(key), letters.upper())):
        spellings.append(short)
    return list(dict.fromkeys([key, *spellings]))


def suggestions(catalog: Catalog, typed: str, limit: int = 3) -> list[str]:
    """Known names that look like what was typed."""
    typed = typed.strip()[:_LONGEST_NAME]
    if number := _NUMBER.fullmatch(typed) or _HASH.fullmatch(typed):
        return find(catalog, number["name"])[:limit] if number["project"] else []
    names: dict[str, str] = {}
    for node_type in (NodeType.API, NodeType.RELEASE, NodeType.PROJECT, NodeType.COMPONENT):
        for key in catalog.keys_of_type(node_type):
            names[key.lower()] = names[keys.parts_of(key).name.lower()] = key
    for concept in catalog.taxonomy.concepts():
        names[concept.key] = names[concept.key.partition(":")[2]] = concept.key
    close = difflib.get_close_matches(typed.lower(), names, n=2 * limit, cutoff=0.75)
    return list(dict.fromkeys(names[name] for name in close))[:limit]


def _project(key: str) -> str:
    return keys.parts_of(key).project or ""


def _path(key: str) -> list[str]:
    return api_path(keys.parts_of(key).name)


def _ends_with(path: list[str], ending: list[str]) -> bool:
    return len(ending) < len(path) and path[-len(ending) :] == ending


def _abbreviates(short: str, full: str) -> bool:
    return _project(short) == _project(full) and _ends_with(_path(full), _path(short))


def _within(found: list[str], typed_project: str | None) -> list[str]:
    """Those of the project that was typed, with or without its owner."""
    if not typed_project:
        return found
    wanted = keys.project_name(typed_project)
    return [key for key in found if _project(key) == wanted] or [
        key
        for key in found
        if _project(key) == wanted.rpartition("/")[2] or _project(key).endswith(f"/{wanted}")
    ]


def _by_key(catalog: Catalog, typed: str) -> list[str]:
    return [typed] if catalog.get(typed) else catalog.having("alias", typed)


def _by_number(catalog: Catalog, typed: str) -> list[str]:
    match = _NUMBER.fullmatch(typed)
    return _within(catalog.having("number", str(int(match["name"]))), match["project"]) if match else []


def _by_hash(catalog: Catalog, typed: str) -> list[str]:
    if not (match := _HASH.fullmatch(typed)):
        return []
    digits = match["name"].lower()
    start = digits[: keys.SHORTEST_HASH]
    sql = "SELECT value, key FROM facets WHERE facet = 'hash' AND value >= ? AND value < ?"
    close = catalog.query(sql, start, start + "g")
    found = {key for known, key in close if known.startswith(digits) or digits.startswith(known)}
    return _within(sorted(found), match["project"])


def _by_version(catalog: Catalog, typed: str) -> list[str]:
    if not (match := _VERSION.fullmatch(typed)):
        return []
    wanted = versions.order(match["name"])
    found = [key for key in catalog.keys_of_type(NodeType.RELEASE) if release_order(key) == wanted]
    return _within(found, match["project"])


def _by_advisory(catalog: Catalog, typed: str) -> list[str]:
    match = advisories.ID.fullmatch(typed)
    return _by_key(catalog, keys.advisory(advisories.spelling(match))) if match else []


def _by_project(catalog: Catalog, typed: str) -> list[str]:
    return _within(catalog.keys_of_type(NodeType.PROJECT), typed) if typed else []


def _by_concept(catalog: Catalog, typed: str) -> list[str]:
    """A card that no source names is still known, through its architecture."""
    taxonomy = catalog.taxonomy
    concept = taxonomy.concept(typed.lower()) or taxonomy.lookup(typed)
    return [concept.key] if concept else []


def _by_component(catalog: Catalog, typed: str) -> list[str]:
    known = catalog.keys_of_type(NodeType.COMPONENT)
    return [key for key in known if key == keys.component(_project(key), typed)]


def _by_source(catalog: Catalog, typed: str) -> list[str]:
    known = catalog.keys_of_type(NodeType.SOURCE)
    name = typed.removeprefix(keys.source(""))
    return [key for key in known if key == keys.source(name) or key.endswith(f"/{name}")]


def _by_file(catalog: Catalog, typed: str) -> list[str]:
    parts = keys.parse(typed)
    project, path = (parts.project, parts.name) if parts and parts.type is NodeType.FILE else (None, typed)
    return sorted({keys.file(_project(key), path) for key in _within(catalog.having("file", path), project)})


_READINGS: tuple[Callable[[Catalog, str], list[str]], ...] = (
    _by_key,
    _by_number,
    _by_hash,
    _by_version,
    _by_advisory,
    _by_project,
    _by_concept,
    find_apis,
    _by_component,
    _by_source,
    _by_file,
)
