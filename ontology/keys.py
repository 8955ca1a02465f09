"""How nodes are named: building keys, and taking them apart."""

import hashlib
import re
from functools import lru_cache
from typing import NamedTuple

from changegraph.ontology.vocabulary import NodeType

SHORTEST_HASH = 7
KEY_HASH = 12

_PREFIXES = {
    "entry": NodeType.ENTRY,
    "api": NodeType.API,
    "hw": NodeType.HARDWARE,
    "backend": NodeType.BACKEND,
    "platform": NodeType.PLATFORM,
    "project": NodeType.PROJECT,
    "component": NodeType.COMPONENT,
    "file": NodeType.FILE,
    "source": NodeType.SOURCE,
    "advisory": NodeType.ADVISORY,
}
_WITHIN_PROJECT = {NodeType.ENTRY, NodeType.API, NodeType.COMPONENT, NodeType.FILE}
_NUMBERED = re.compile(r"(?P<project>[^\s#@:]+)#(?P<name>\d{1,18})")
_HASHED = re.compile(r"(?P<project>[^\s#@:]+)@(?P<name>[0-9a-f]{7,64}|D\d+)")
_VERSIONED = re.compile(r"(?P<project>[^\s#@:]+)@v(?P<name>\d\S*)")
_NOT_IN_PROJECT_NAME = re.compile(r"[\s#@:]+")


class KeyParts(NamedTuple):
    type: NodeType
    project: str | None
    name: str


@lru_cache(maxsize=1 << 12)
def parse(key: str) -> KeyParts | None:
    """Take a key apart, or return None if it is none. A number reads as a pull request.

    >>> parse("api:mill:Grid::fill")
    KeyParts(type=<NodeType.API: 'api'>, project='mill', name='Grid::fill')
    """
    prefix, colon, rest = key.partition(":")
    if colon and (node_type := _PREFIXES.get(prefix)) and rest:
        if node_type in _WITHIN_PROJECT:
            project, _, name = rest.partition(":")
            return KeyParts(node_type, project, name) if name else None
        return KeyParts(node_type, rest if node_type is NodeType.PROJECT else None, rest)
    for pattern, node_type in (
        (_NUMBERED, NodeType.PULL_REQUEST),
        (_HASHED, NodeType.COMMIT),
        (_VERSIONED, NodeType.RELEASE),
    ):
        if match := pattern.fullmatch(key):
            return KeyParts(node_type, match["project"], match["name"])
    return None


def parts_of(key: str) -> KeyParts:
    """Like `parse`, for a key that the pipeline made itself."""
    if parts := parse(key):
        return parts
    raise ValueError(f"not a key: {key!r}")


def is_commit(key: str) -> bool:
    return bool(_HASHED.fullmatch(key))


def project_name(spelling: str) -> str:
    """A project's name as keys spell it: `repo` or `owner/repo`, in lower case."""
    return _NOT_IN_PROJECT_NAME.sub("-", spelling.strip().lower()).removesuffix(".git")


def numbered(project: str, number: int | str) -> str:
    return f"{project}#{int(number)}"


def commit(project: str, digits: str) -> str:
    """The hash stays as long as it was given; resolution shortens it."""
    return f"{project}@{digits.lower()}"


def differential(project: str, number: int | str) -> str:
    """A Phabricator id. It is only ever an alias: one that no commit claims makes no node."""
    return f"{project}@D{number}"


def release(project: str, version: str, package: str | None = None) -> str:
    owner = f"{project}/{project_name(package)}" if package else project
    return f"{owner}@v{version.lstrip('vV')}"


def entry(project: str, *identity: str) -> str:
    """A key from what the entry says, so that it survives edits elsewhere in its file."""
    words = " ".join(re.findall(r"\w+", " ".join(identity).lower()))
    return f"entry:{project}:{hashlib.sha256(words.encode()).hexdigest()[:8]}"


def api(project: str, name: str) -> str:
    return f"api:{project}:{name.removesuffix('()')}"


def component(project: str, name: str) -> str:
    return f"component:{project}:{'-'.join(name.lower().split())}"


def file(project: str, path: str) -> str:
    return f"file:{project}:{path}"


def project(name: str) -> str:
    return f"project:{name}"


def source(name: str) -> str:
    return f"source:{name}"


def advisory(name: str) -> str:
    return f"advisory:{name}"
