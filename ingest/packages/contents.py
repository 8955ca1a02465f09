"""What an archive holds: which package it is, its code and its notes."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from email import message_from_string
from pathlib import Path
from typing import Any

from changegraph.decoding import decode
from changegraph.errors import SourceError
from changegraph.ingest.git.changelogs import is_changelog
from changegraph.ingest.packages.archives import read_archive
from changegraph.ingest.packages.trimming import PAGE_VERSION
from changegraph.ontology.packages import NAMES, VERSION, Code, Ecosystem, Notes, Package
from changegraph.repository.log import without_addresses

_SHORTEST_NOTES = 600
_OWN_PLACE = re.compile(r"(?:docs?|releasenotes|changelogs?)/.*|(?:src/)?(?:[^/]+/)?[^/]+", re.IGNORECASE)
_METADATA = re.compile(r"[^/]+\.dist-info/METADATA|PKG-INFO")
_GUIDE = re.compile(
    r"(?:docs?/(?:[\w-]+/){0,3})?[\w.-]{0,30}(?:migrat(?:ion|ing)|upgrad(?:e|ing)|deprecations)[\w.-]{0,30}"
    r"\.(?:md|rst|txt)|docs?/(?:[\w-]+/){0,3}(?:release/v?\d[\w.-]{0,30}|history|releases|changelog_\d+)\.(?:md|rst)",
    re.IGNORECASE,
)
_NOTES_HEADING = re.compile(
    r"^(?:#+ )?(?:change ?log|changes|release (?:notes|history)|history)\s*$", re.I | re.M
)
_FORGE = re.compile(
    r"(?P<host>github\.com|gitlab\.com|codeberg\.org)[/:](?!sponsors/)(?P<path>[\w.-]+/[\w.-]+)"
)
_INSTALLED = re.compile(r"^[^/]+\.data/(?:purelib|platlib)/")
_NOT_INSTALLED = {
    "setup",
    "conftest",
    "noxfile",
    "test",
    "tests",
    "doc",
    "docs",
    "examples",
    "scripts",
    "tools",
}


class Contents:
    def __init__(self, file: Path, *, with_code: bool = True) -> None:
        self._is_wheel = file.suffix == ".whl"
        self._files = read_archive(file, lambda path: _is_prose(path) or (with_code and _is_code(path)))
        metadata = next((self._files[path] for path in self._files if _METADATA.fullmatch(path)), b"")
        self._metadata = message_from_string(metadata.decode(errors="replace"))
        self._manifest = {} if metadata else _manifest(self._files.get("package.json", b""))
        ecosystem = Ecosystem.PYPI if metadata else Ecosystem.NPM
        name, version = (
            str(self._metadata[key] or self._manifest.get(key, "")) for key in ("name", "version")
        )
        if not (NAMES[ecosystem].fullmatch(name) and VERSION.fullmatch(version.removeprefix("v"))):
            raise SourceError(
                f"{file.name} names no package and version in a METADATA, PKG-INFO or package.json. "
                "Give a wheel, an sdist or an npm tarball; unpack any other archive and ingest its folder."
            )
        self.package, self.version = Package.named(ecosystem, name), version.removeprefix("v")

    def code(self) -> Code:
        return self._script_code() if self._manifest else self._python_code()

    def notes(self) -> list[Notes]:
        """Without a file of notes, those at the end of its description."""
        texts, paths = {}, sorted(filter(_is_notes, self._files))
        paged = {
            found[0] for path in paths if "changelog" not in path and (found := PAGE_VERSION.search(path))
        }
        for path in paths:
            # Beside a release's own page, its changelog is a list of pull requests.
            is_listing = "changelog" in path and (found := PAGE_VERSION.search(path)) and found[0] in paged
            with suppress(SourceError):  # not text
                if not is_listing and not _is_pointer(text := decode(path, self._files[path])):
                    texts[path] = text
        description = str(self._metadata.get_payload())
        if not texts and (heading := _NOTES_HEADING.search(description)):
            ending = "md" if "markdown" in self._metadata.get("description-content-type", "") else "rst"
            lines = "\n" * description.count("\n", 0, heading.start()) + description[heading.start() :]
            texts[f"description.{ending}"] = "" if _is_pointer(lines.strip()) else lines
        return [
            Notes(self.version, path, without_addresses(text)) for path, text in texts.items() if text.strip()
        ]

    def _python_code(self) -> Code:
        from changegraph.ingest.packages.python_modules import read_modules

        files = {_INSTALLED.sub("", path): data for path, data in self._files.items()}
        metadata = self._metadata
        links = sorted(metadata.get_all("project-url", []), key=lambda link: "source" not in link.lower())
        return Code(
            self.version,
            metadata["requires-python"],
            [line.partition("@")[0].strip() for line in metadata.get_all("requires-dist", [])],
            _repository([*links, metadata.get("home-page", "")]),
            *read_modules(files if self._is_wheel else _as_installed(files, self.package)),
        )

    def _script_code(self) -> Code:
        from changegraph.ingest.packages.script_modules import read_scripts

        manifest = self._manifest
        needed = _table(manifest, "dependencies") | _table(manifest, "peerDependencies")
        link = _table(manifest, "repository").get("url") or str(manifest.get("repository", ""))
        return Code(
            self.version,
            _table(manifest, "engines").get("node"),
            [f"{name} {'' if ':' in wanted else wanted}".strip() for name, wanted in needed.items()],
            _repository(
                [link if "//" in link or "@" in link else f"github.com/{link.removeprefix('github:')}"]
            ),
            read_scripts(manifest, self._files),
        )


def _is_notes(path: str) -> bool:
    is_own = bool(_OWN_PLACE.fullmatch(path)) and "vendor" not in path
    return is_own and (is_changelog(path) or bool(_GUIDE.fullmatch(path)))


def _is_pointer(text: str) -> bool:
    """A page that only includes another, or links to the real notes."""
    return len(text) < _SHORTEST_NOTES and not PAGE_VERSION.search(text)


def _is_prose(path: str) -> bool:
    return path == "package.json" or bool(_METADATA.fullmatch(path)) or _is_notes(path)


def _is_code(path: str) -> bool:
    return path.endswith((".py", ".pyi", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"))


def _manifest(data: bytes) -> dict[str, Any]:
    try:
        manifest = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return manifest if isinstance(manifest, dict) else {}


def _table(manifest: dict[str, Any], key: str) -> dict[str, str]:
    table = manifest.get(key)
    return {name: str(value) for name, value in table.items()} if isinstance(table, dict) else {}


def _repository(links: Iterable[str]) -> str | None:
    found = next(filter(None, map(_FORGE.search, links)), None)
    return f"https://{found['host']}/{found['path'].removesuffix('.git')}" if found else None


def _as_installed(files: Mapping[str, bytes], package: Package) -> dict[str, bytes]:
    """Only its build knows what an sdist installs, so the usual layouts stand in for it."""
    for folder in ("src/", "lib/", "python/", ""):
        inside = {path.removeprefix(folder): data for path, data in files.items() if path.startswith(folder)}
        tops = {
            path.partition("/")[0] for path in inside if re.fullmatch(r"\w+/__init__\.pyi?|\w+\.py", path)
        }
        tops |= {package.name.partition("-")[0]} & {path.partition("/")[0] for path in inside}
        if tops := {top for top in tops if top.removesuffix(".py") not in _NOT_INSTALLED}:
            return {path: data for path, data in inside.items() if path.partition("/")[0] in tops}
    return {}
