"""Published packages, as their sources store them. Part of the workspace format."""

import json
import re
from dataclasses import dataclass, field, fields
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

from changegraph.errors import InputError
from changegraph.ontology import versions
from changegraph.ontology.interfaces import Interface, Module

# The kinds of source that a package gives.
LISTING = "package"  # also the format of its coverage
CODE = "package-code"
DIFFERENCE = "package-difference"
NOTES = "package-notes"
OBSERVED_SOURCE = re.compile(r"(?:pypi:[^/=]+==|npm:.+@)[^/]+")  # pypi:mill==2.0, pypi:mill==1.0..2.0

_GITHUB = "https://github.com/"


class Ecosystem(StrEnum):
    PYPI = "pypi"
    NPM = "npm"


NAMES = {
    Ecosystem.PYPI: re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,200}[A-Za-z0-9])?"),
    Ecosystem.NPM: re.compile(r"(?:@[A-Za-z0-9][\w.-]{0,100}/)?[A-Za-z0-9_][\w.-]{0,200}", re.ASCII),
}
VERSION = re.compile(r"\d[\w.+!-]{0,100}", re.ASCII)

_REQUESTS = {
    Ecosystem.PYPI: re.compile(r"(?P<name>[^=\[\s]+)(?:\[[\w, -]*\])?(?: *== *(?P<version>[\w.+!-]+))?"),
    Ecosystem.NPM: re.compile(r"(?P<name>@?[^@=\s]+)(?:(?:@|==)(?P<version>[\w.+*^~<>=| -]+))?"),
}


class Package(NamedTuple):
    ecosystem: Ecosystem
    name: str

    @classmethod
    def named(cls, ecosystem: Ecosystem, spelling: str) -> Self:
        """
        >>> str(Package.named(Ecosystem.PYPI, "Mill_Tools"))
        'pypi:mill-tools'
        >>> Package.named(Ecosystem.NPM, "@mill/core").project
        'mill__core'
        """
        is_python = ecosystem is Ecosystem.PYPI
        return cls(ecosystem, re.sub(r"[-_.]+", "-", spelling).lower() if is_python else spelling)

    @classmethod
    def requested(cls, ecosystem: Ecosystem, typed: str) -> tuple[Self, str | None]:
        """The package and the version of `NAME==VERSION`, or of npm's `NAME@VERSION`."""
        found = _REQUESTS[ecosystem].fullmatch(typed.strip())
        if not found or not NAMES[ecosystem].fullmatch(found["name"]):
            example = cls(ecosystem, "NAME").at("VERSION")  # what was typed may be an address with a login
            raise InputError(f"This names no package. Write {example}, or leave out the version.")
        return cls.named(ecosystem, found["name"]), found["version"]

    @property
    def project(self) -> str:
        """A key holds no `@`, and `scope/name` would be taken for a repository and its owner."""
        return self.name.lower().removeprefix("@").replace("/", "__")

    def at(self, version: str) -> str:
        return f"{self}{'==' if self.ecosystem is Ecosystem.PYPI else '@'}{version}"

    def without_notes(self, repository: str | None) -> str:
        """What to tell of a package that ships none."""
        is_github = repository and repository.startswith(_GITHUB)
        remedy = (
            f"`changegraph ingest github:{repository.removeprefix(_GITHUB)} --releases-only "
            f"--project {self.project}` reads its releases, and a clone its changelog."
            if repository and is_github
            else f"Ingest a clone of {repository or 'its repository'} with --project {self.project}."
        )
        return f"{self} ships no release notes. {remedy}"

    def __str__(self) -> str:
        return f"{self.ecosystem}:{self.name}"


class Published(NamedTuple):
    version: str
    date: str | None = None
    yanked: str | None = None  # the reason, which may be empty; npm calls this deprecated


class _Stored:
    def as_text(self) -> str:
        held: Any = self
        return json.dumps(
            {each.name: getattr(self, each.name) for each in fields(held)}, separators=(",", ":")
        )

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(**json.loads(text))


@dataclass
class Listing(_Stored):
    """What an index has of a package, and which of those versions a workspace has read."""

    ecosystem: Ecosystem
    name: str
    published: list[Published] = field(default_factory=list)  # oldest first
    latest: str | None = None
    read: list[str] = field(default_factory=list)  # oldest first
    repository: str | None = None
    notes: list[str] = field(default_factory=list)  # the names of the sources that hold them

    def __post_init__(self) -> None:
        self.ecosystem = Ecosystem(self.ecosystem)
        self.published = [Published(*each) for each in self.published]

    @property
    def package(self) -> Package:
        return Package(self.ecosystem, self.name)

    def get(self, version: str) -> Published | None:
        """`2.9` finds `2.9.0`."""
        same = [each for each in self.published if versions.order(each.version) == versions.order(version)]
        return next((each for each in same if each.version == version), same[0] if same else None)


@dataclass
class Code(_Stored):
    """One version: what it needs, and its API."""

    version: str
    runtime: str | None = None  # `Requires-Python`, or `engines.node`
    dependencies: list[str] = field(default_factory=list)
    repository: str | None = None
    modules: dict[str, Module] = field(default_factory=dict)
    assigned: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # the files that did not parse

    @property
    def required(self) -> list[str]:
        """The dependencies that belong to no extra."""
        return [line for line in self.dependencies if "extra" not in line.partition(";")[2]]

    @cached_property
    def interface(self) -> Interface:
        return Interface(self.modules, self.assigned)


@dataclass
class Notes(_Stored):
    """One document of a package, with the full name of each API that it names in short."""

    version: str
    path: str
    text: str
    names: dict[str, str] = field(default_factory=dict)
    is_background: bool = False  # the page of a release before all that are compared; the rules read it alone
