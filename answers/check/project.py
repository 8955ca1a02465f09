"""What a project says of itself: the Python and Node.js that it runs on, and what `check` is to ignore."""

import json
import re
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from changegraph.answers.check.locks import Read
from changegraph.answers.records.upgrades import Use
from changegraph.errors import InputError
from changegraph.ontology import versions
from changegraph.ontology.packages import Ecosystem, Package

IGNORE_FILE = "changegraph-ignore.toml"

_LOWER_BOUND = re.compile(
    r"(?<![<!=\d.])(?:>=?|[=~]=|[=~^])? *v?(?P<version>(?<![\d.])\d{1,9}(?:\.\d{1,9}){0,2})"
)
_UPPER_BOUND = re.compile(r"(?:<=?|!=) *[\w.*]+")
_IGNORE_FORM = 'Each needs a package and a reason: {package = "mill", name = "mill.soak", reason = "…"}'


@dataclass(frozen=True, slots=True)
class Exemption:
    package: str
    reason: str
    name: str = "*"
    file: str = "*"
    to: str | None = None  # only the upgrade to this version

    @property
    def is_whole(self) -> bool:
        return self.name == self.file == "*"

    def concerns(self, package: Package, version: str | None) -> bool:
        is_due = self.to is None or versions.order(self.to) == versions.order(version or "")
        return is_due and Package.named(package.ecosystem, self.package) == package

    def covers(self, use: Use, folder: Path) -> bool:
        file = Path(use.file).resolve()
        path = file.relative_to(folder).as_posix() if file.is_relative_to(folder) else use.file
        is_named = fnmatchcase(use.name, self.name) or use.name.startswith(f"{self.name}.")
        return is_named and (fnmatchcase(path, self.file) or path.startswith(f"{self.file.rstrip('/')}/"))


class Project:
    def __init__(self, read: Read) -> None:
        self._read = read
        self._settings = self._parsed("pyproject.toml")
        listed = self._settings.get("tool", {}).get("changegraph", {}).get("ignore", [])
        self.exemptions = [
            *_exemptions(listed, "pyproject.toml"),
            *_exemptions(self._parsed(IGNORE_FILE).get("ignore", []), IGNORE_FILE),
        ]

    def unmet(self, ecosystem: Ecosystem, before: str | None, after: str | None) -> str | None:
        """What is wrong, if a new requirement rules out the oldest runtime that the project allows."""
        is_python = ecosystem is Ecosystem.PYPI
        for place, allowed in self._pythons() if is_python else self._nodes():
            bounds = [
                found["version"] for found in _LOWER_BOUND.finditer(_UPPER_BOUND.sub("", allowed or ""))
            ]
            oldest = min(bounds, key=versions.order, default=None)
            # A file that says 20 gets the newest 20.
            oldest = oldest and ".".join([*oldest.split("."), *["99" if place[0] == "." else "0"] * 2][:3])
            if oldest and after != before and not _admits(after, oldest, is_python=is_python):
                runtime = "Python" if is_python else "Node.js"
                return f"needs {runtime} {after}, and {place} has {str(allowed).strip()}"
        return None

    def _pythons(self) -> list[tuple[str, str | None]]:
        poetry = self._settings.get("tool", {}).get("poetry", {}).get("dependencies", {}).get("python")
        declared = self._settings.get("project", {}).get("requires-python", poetry)
        return [("pyproject.toml", declared), (".python-version", self._read(".python-version"))]

    def _nodes(self) -> list[tuple[str, str | None]]:
        engines = self._parsed("package.json").get("engines")
        declared = engines.get("node") if isinstance(engines, dict) else None
        return [
            ("package.json", declared),
            *((name, self._read(name)) for name in (".nvmrc", ".node-version")),
        ]

    def _parsed(self, path: str) -> dict[str, Any]:
        text = self._read(path)
        try:
            return dict((json.loads if path.endswith(".json") else tomllib.loads)(text)) if text else {}
        except (ValueError, TypeError) as error:
            raise InputError(f"{path} cannot be parsed: {error}. Correct it.") from None


def _exemptions(listed: object, path: str) -> list[Exemption]:
    rows: list[Any] = listed if isinstance(listed, list) else [None]
    for row in rows:
        is_table = isinstance(row, dict) and all(
            isinstance(value, str) and value.strip() for value in row.values()
        )
        if not (is_table and {"package", "reason"} <= row.keys() <= set(Exemption.__slots__)):
            raise InputError(f"An entry of `ignore` in {path} is malformed. {_IGNORE_FORM}.")
    return [Exemption(**row) for row in rows]


def _admits(needed: str | None, version: str, *, is_python: bool) -> bool:
    """A requirement that cannot be parsed is ignored, as the installers ignore it."""
    try:
        if is_python:
            from packaging.specifiers import SpecifierSet

            # `>=3.9` in a project does not promise 3.9.0.
            return any(
                each in SpecifierSet(needed or "") for each in (version, f"{version.rpartition('.')[0]}.99")
            )
        import nodesemver

        return (
            not needed
            or not nodesemver.valid_range(needed, True)
            or nodesemver.satisfies(version, needed, True)
        )
    except ValueError:
        return True
