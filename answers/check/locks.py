"""The versions that a lock file pins."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from changegraph.errors import InputError
from changegraph.ontology.packages import NAMES, VERSION, Ecosystem, Package

Read = Callable[[str], str | None]  # a file's text by its path, or None if there is none

KINDS = "requirements*.txt, uv.lock, poetry.lock, pylock.toml, package-lock.json or pnpm-lock.yaml"

_REQUIREMENTS = re.compile(r"(?:[\w.-]*[-_.])?requirements[\w.-]*\.txt|requirements/[\w.-]+\.txt")
_PYLOCK = re.compile(r"pylock(?:\.[\w-]+)?\.toml")
_INCLUDE = re.compile(r"(?:-[rc]|--requirement|--constraint)[ =]*(?P<path>\S+)")
_EDITABLE = re.compile(r"^(?:-e|--editable)[ =]*")
_REQUIREMENT = re.compile(r"(?P<name>[A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?P<rest>[@=<>~!(].*)?")
_EXACT = re.compile(r"\(?===?\s*v?(?P<version>[\w.+!-]+)\)?")
_EGG = re.compile(r"#egg=(?P<name>[A-Za-z0-9][\w.-]*)")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_PNPM_KEY = re.compile(r"/?(?P<name>@?[^@]+?)[@/](?P<version>\d[^(_/]*)(?:[(_].*)?")
_GROUPS = ("dependencies", "devDependencies", "optionalDependencies")
_ELSEWHERE = "comes from git, a path or an address, and not from the index"


class Pin(NamedTuple):
    package: Package
    version: str | None
    obstacle: str = ""  # why it cannot be fetched
    identity: str = ""  # what tells two such apart; it may hold a login, so is never shown


def is_lock(path: str) -> bool:
    return path in _READERS or bool(_PYLOCK.fullmatch(path) or _REQUIREMENTS.fullmatch(path))


def read_pins(path: str, read: Read) -> set[Pin]:
    """Nothing for a file that does not exist."""
    if (text := read(path)) is None:
        return set()
    try:
        if path.endswith(".txt"):
            return set(_requirements(path, read, set()))
        return set(_READERS.get(path, _pylock)(text))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path} cannot be read as a lock file ({type(error).__name__}). "
            "Resolve any conflict in it, or write it again with its tool."
        ) from None


def _pin(ecosystem: Ecosystem, name: str, version: object, elsewhere: object = None) -> Pin:
    is_version = isinstance(version, str) and VERSION.fullmatch(version)
    package, known = Package.named(ecosystem, name), str(version) if is_version else None
    if elsewhere or not known or not NAMES[ecosystem].fullmatch(name):
        return Pin(package, known, _ELSEWHERE, f"{version} {elsewhere}")
    return Pin(package, known)


def _requirements(path: str, read: Read, seen: set[str]) -> Iterator[Pin]:
    seen.add(path)
    for written in (read(path) or "").replace("\\\n", " ").splitlines():
        line = _EDITABLE.sub("", _COMMENT.sub("", written).strip())
        if included := _INCLUDE.fullmatch(line):
            other = posixpath.normpath(posixpath.join(posixpath.dirname(path), included["path"]))
            yield from () if other in seen else _requirements(other, read, seen)
        elif line.startswith(("<<<<<<<", ">>>>>>>")):
            raise ValueError("a conflict")
        elif line and not line.startswith("-") and line.partition("[")[0] != ".":
            yield _requirement(line.partition(";")[0].partition(" --")[0].strip())


def _requirement(line: str) -> Pin:
    found = _REQUIREMENT.fullmatch(line)
    rest = (found["rest"] or "").strip() if found else line
    if not found or rest.startswith("@") or line.endswith((".whl", ".tar.gz")):
        named = (found if rest.startswith("@") else None) or _EGG.search(line)
        last = line.partition("?")[0].rstrip("/").rpartition("/")[2].partition("@")[0].removesuffix(".git")
        return _pin(Ecosystem.PYPI, named["name"] if named else last, None, line)
    if exact := _EXACT.fullmatch(rest):
        return _pin(Ecosystem.PYPI, found["name"], exact["version"])
    return Pin(Package.named(Ecosystem.PYPI, found["name"]), None, "is not pinned to one version", rest)


def _uv(text: str) -> Iterator[Pin]:
    document = tomllib.loads(text)
    members = document.get("manifest", {}).get("members", ())
    for each in document.get("package", ()):
        source = each.get("source", {})
        if "." not in (source.get("editable"), source.get("virtual")) and each["name"] not in members:
            yield _pin(Ecosystem.PYPI, each["name"], each.get("version"), "registry" not in source and source)


def _poetry(text: str) -> Iterator[Pin]:
    for each in tomllib.loads(text).get("package", ()):
        source = each.get("source", {})
        yield _pin(Ecosystem.PYPI, each["name"], each["version"], source.get("type") != "legacy" and source)


def _pylock(text: str) -> Iterator[Pin]:
    for each in tomllib.loads(text).get("packages", ()):
        if each.get("directory", {}).get("path") != ".":
            source = each.get("vcs") or each.get("directory") or each.get("archive")
            yield _pin(Ecosystem.PYPI, each["name"], each.get("version"), source)


def _npm(text: str) -> Iterator[Pin]:
    """A copy nested in another package is out of the reach of the project's own code."""
    document = json.loads(text)
    first_format = {f"node_modules/{name}": each for name, each in document.get("dependencies", {}).items()}
    packages = document.get("packages", first_format)
    for place, each in packages.items():
        if place.count("node_modules/") == 1:
            name, address = place.rpartition("node_modules/")[2], each.get("resolved", "")
            version = (packages.get(address, each) if each.get("link") else each).get("version")
            is_tarball = (
                not address
                or (address.startswith("http") and "/-/" in address)
                or f"-{version}.tgz" in address
            )
            if each.get("name", name) != name:
                yield Pin(
                    Package(Ecosystem.NPM, name), version, "is an alias of another package", each["name"]
                )
            else:
                yield _pin(
                    Ecosystem.NPM, name, version, (not is_tarball or address.startswith("file:")) and address
                )


def _pnpm(text: str) -> Iterator[Pin]:
    import yaml

    try:  # it makes only strings, so 1.10 stays as it is
        documents: list[Any] = list(yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except yaml.YAMLError as error:
        raise ValueError from error
    document, direct = documents[-1] if documents else {}, set()
    for importer in document.get("importers", {".": document}).values():
        for name, each in (item for group in _GROUPS for item in importer.get(group, {}).items()):
            direct.add(name)
            version = each if isinstance(each, str) else each["version"]
            yield _pin(
                Ecosystem.NPM, name, re.split(r"[(_]", version)[0] if version[0].isdigit() else version
            )
    for found in filter(None, map(_PNPM_KEY.fullmatch, document.get("packages", ()))):
        if found["name"] not in direct:
            yield _pin(Ecosystem.NPM, found["name"], found["version"])


_READERS = {
    "uv.lock": _uv,
    "poetry.lock": _poetry,
    "package-lock.json": _npm,
    "npm-shrinkwrap.json": _npm,
    "pnpm-lock.yaml": _pnpm,
}
