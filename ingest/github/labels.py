"""What labels say of a change. Their words are those of a changelog's headings."""

import re
from collections.abc import Iterable

from changegraph.ingest.readers import sections
from changegraph.ontology.vocabulary import Kind

_GROUPED = re.compile(r"(?P<group>[A-Za-z][A-Za-z ]{0,20}(?=[:/])|[A-Z](?=-))[:/-]{1,2} ?(?P<name>.+)")
_KIND_GROUPS = frozenset({"type", "kind", "category", "topic", "changelog", "pr", "c", "t"})
_COMPONENT_GROUPS = frozenset(
    {"area", "component", "module", "package", "pkg", "crate", "scope", "backend", "a"}
)
_SEPARATOR = re.compile(r"[-_]")


def kinds(labels: Iterable[str]) -> tuple[Kind, ...]:
    """
    >>> [kind.value for kind in kinds(["type: bug", "needs tests", "breaking-change", "status: fixed"])]
    ['fix', 'breaking']
    """
    names = (
        _SEPARATOR.sub(" ", name) for group, name in map(_parts, labels) if not group or group in _KIND_GROUPS
    )
    told = (kind for name in names if sections.is_section(name) for kind in sections.kinds_of(name))
    return tuple(dict.fromkeys(told))


def components(labels: Iterable[str]) -> tuple[str, ...]:
    """
    >>> components(["module: rocm", "area/grinder", "bug"])
    ('rocm', 'grinder')
    """
    return tuple(name for group, name in map(_parts, labels) if group in _COMPONENT_GROUPS and name)


def _parts(label: str) -> tuple[str, str]:
    grouped = _GROUPED.fullmatch(label)
    return (grouped["group"].strip().lower(), grouped["name"].strip()) if grouped else ("", label)
