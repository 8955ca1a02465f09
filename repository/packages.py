"""Whose releases each family of tags marks: the project's, those of one package in it, or nobody's."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from changegraph.repository.files import list_files, read_blobs
from changegraph.repository.git import Repository, decode
from changegraph.repository.tags import PLAIN_PREFIXES, Tag

_MANIFESTS = frozenset(
    {"package.json", "cargo.toml", "pyproject.toml", "pubspec.yaml", "chart.yaml", "go.mod"}
)
_DECLARED_NAME = re.compile(
    r"""(?:^|\{)\s{0,4}"?name"?\s*[:=]\s*["']?(?P<name>[\w@./-]{1,200})""", re.MULTILINE
)
_NO_PACKAGE = re.compile(r"(?:^|/)(?:node_modules|vendor|tests?|testdata|_{0,2}fixtures_{0,2})/")
_AS_PACKAGE_MANAGERS_TAG = re.compile(r"@|==")


@dataclass(frozen=True)
class Packages:
    """A prefix that is not in `names` marks someone's packaging, as `debian/1.2` does."""

    names: dict[str, str | None] = field(default_factory=dict)  # by prefix; None for the project itself
    folders: dict[str, frozenset[str]] = field(default_factory=dict)  # by name; "" is the whole tree

    def holding(self, path: str) -> set[str]:
        """The packages whose folders hold a file."""
        parents = f"/{path.lower()}"
        return {
            name
            for name, folders in self.folders.items()
            if any(not folder or parents.startswith(f"/{folder}/") for folder in folders)
        }

    def owner(self, path: str) -> str | None:
        """The package whose folder is nearest above a file."""
        above = [
            (len(folder), name)
            for name, folders in self.folders.items()
            for folder in folders
            if path.lower().startswith(f"{folder}/")
        ]
        return max(above)[1] if above else None


def find_packages(repository: Repository, tags: Sequence[Tag], tip: str, project: str) -> Packages:
    project = project.rpartition("/")[2]
    counts = Counter(tag.prefix for tag in tags)
    own = {prefix for prefix in counts if _last(prefix) in PLAIN_PREFIXES or _same(_last(prefix), project)}
    if not (others := counts.keys() - own):
        return Packages(dict.fromkeys(own))
    found = _folders(repository, tip, others, project)
    marked = {tag.prefix for tag in tags if _AS_PACKAGE_MANAGERS_TAG.search(tag.name)}
    packaged = (
        found.keys() | (others & marked) | {each for each in others if _stem(each, project) != _last(each)}
    )
    if not own and not found and len(others) == 1:
        return Packages(dict.fromkeys(others))
    # A project that was renamed, or whose tags never bore its name.
    rivals = Counter({prefix: count for prefix, count in counts.items() if prefix not in packaged})
    if own or not found:
        own.update(prefix for prefix, _ in rivals.most_common(1))
    lasts = Counter(map(_last, packaged))
    names = {each: _last(each) if lasts[_last(each)] == 1 else each.lstrip("@") for each in sorted(packaged)}
    if not own and not found:  # nothing tells their commits apart
        found = dict.fromkeys(packaged, frozenset({""}))
    return Packages(names | dict.fromkeys(own), {names[prefix]: found[prefix] for prefix in sorted(found)})


def _folders(
    repository: Repository, tip: str, prefixes: Collection[str], project: str
) -> dict[str, frozenset[str]]:
    """By the name in a manifest; else by the folder's own name, with or without the project's before it."""
    files = {path.lower(): blob for path, blob in list_files(repository, tip)}
    declared = _declared(repository, files)
    named: dict[str, set[str]] = defaultdict(set)
    for folder in {path.rpartition("/")[0] for path in files}:
        while folder:
            parent, _, name = folder.rpartition("/")
            named[_squeezed(name)].add(folder)
            folder = parent
    found = {}
    for prefix in prefixes:
        spellings = (_last(prefix), _stem(prefix, project), f"{project}-{_last(prefix)}")
        alike = next(filter(None, (named.get(_squeezed(each)) for each in spellings)), set())
        shortened = named.get(_squeezed(_without_shared_start(prefix, prefixes)), ())
        alike = alike or {folder for folder in shortened if folder.count("/") <= 1}
        scope = _squeezed(_last(prefix.rpartition("/")[0]))
        in_scope = {folder for folder in alike if scope and scope in _squeezed(folder)}
        joined = named.get(_squeezed(prefix)) if scope else None  # "wind-core" for @wind/core
        if folders := declared.get(_squeezed(prefix)) or joined or in_scope or alike:
            # `libs/cli/core` is no part of the package `core`, if that has a manifest in `libs/core`.
            built = {folder for folder in folders if any(f"{folder}/{name}" in files for name in _MANIFESTS)}
            found[prefix] = frozenset(built or folders)
    return found


def _declared(repository: Repository, files: dict[str, str]) -> dict[str, set[str]]:
    paths = [
        path for path in files if "/" in path and _last(path) in _MANIFESTS and not _NO_PACKAGE.search(path)
    ]
    declared: dict[str, set[str]] = defaultdict(set)
    for path, content in zip(paths, read_blobs(repository, [files[path] for path in paths]), strict=True):
        if name := _DECLARED_NAME.search(decode(content or b"")):
            declared[_squeezed(name["name"])].add(path.rpartition("/")[0])
    return declared


def _without_shared_start(prefix: str, prefixes: Collection[str]) -> str:
    first, _, rest = _last(prefix).partition("-")
    is_shared = sum(_last(other).partition("-")[0] == first for other in prefixes) > 1
    return rest if rest and is_shared else prefix


def _stem(prefix: str, project: str) -> str:
    return re.sub(rf"^{re.escape(project)}[-_.]", "", _last(prefix))


def _last(prefix: str) -> str:
    return prefix.rpartition("/")[2]


def _same(name: str, other: str) -> bool:
    return _squeezed(name) == _squeezed(other)


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
