"""Files and folders become sources."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from changegraph.decoding import BinaryFileError, EmptyFileError, decode, printable_name
from changegraph.errors import SourceError
from changegraph.ingest.github import saved
from changegraph.ingest.readers.fragments import fragment_named
from changegraph.ingest.readers.limits import MAX_BYTES, check_size, read_bounded
from changegraph.ingest.readers.projects import name_in_file
from changegraph.ingest.readers.releases import parse_title
from changegraph.language.phrases import some
from changegraph.ontology.sources import Source
from changegraph.repository.files import ignored_paths

_DOCUMENT_SUFFIXES = frozenset({".md", ".markdown", ".mdx", ".rst", ".txt", ".text", ".html", ".htm", ".ttl"})
_DOCUMENT_SUFFIXES |= {".adoc", ".asciidoc", ".rdoc", ".org", ".pod", ".textile", ".changes", ".rd"}
_STRUCTURED = re.compile(
    r"(?:^|/)(?:changes\.xml|[\w.-]+\.(?:metainfo|appdata)\.xml|change(?:s|log)\.ya?ml|"
    r"(?:release[-_]?notes/notes|changelogs/fragments|\.changes/unreleased)/(?:[\w.-]+/)?[^/]+\.ya?ml)$",
    re.IGNORECASE,
)
_NO_SUFFIX = re.compile(r"|\.\d[\w-]*|\.(?:old|debian)")  # NEWS, ChangeLog-2.1, CHANGES.old
_ABOUT_CHANGES = re.compile(
    r"change|release|relnotes|news|history|what.?s.?new|upgrad|migrat|announce|review|post.?mortem|weekly|monthly",
    re.IGNORECASE,
)
_NEVER_ABOUT_CHANGES = re.compile(
    r"(?:licen[cs]e|copying|notice|authors|contribut(?:ors|ing)|code.of.conduct|codeowners|maintainers|cmakelists|"
    r"(?:\w+[-_])?requirements|constraints|robots|makefile|dockerfile|_?template)(?:[-_.]|$)",
    re.IGNORECASE,
)
_BUILT_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages"})
_GENERIC_FOLDERS = re.compile(
    r"docs?|documentation|source|en|notes|news(?:fragments)?|change(?:s|logs?)(?:\.d)?|release[-_]?notes|releases|"
    r"upcoming_changes|unreleased|news\.d|misc|next|src|fragments|debian",
    re.IGNORECASE,
)
_NAMES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Collected:
    sources: tuple[Source, ...]
    warnings: tuple[str, ...] = ()


def from_bytes(name: str, data: bytes, project: str | None = None, home: str | None = None) -> Source:
    """A source from the content of a file or of stdin."""
    check_size(name, len(data))
    text = decode(name, data)
    fragment = fragment_named(name)
    if not text.strip() and not (fragment and fragment.number):
        raise EmptyFileError(name)
    if name.lower().endswith(".ttl"):
        return Source(name, text, kind="taxonomy")
    records = saved.saved_source(name, data, text, project, home)
    return records or Source(name, text, project=project, home=home)


def collect(path: Path, base: Path, project: str | None = None) -> Collected:
    """Read a file, or the documents in a folder. Sources are named by their paths from `base`."""
    collector = _Collector(base, project)
    try:
        if path.is_dir():
            return collector.folder(path)
        return Collected((collector.file(path),))
    except FileNotFoundError:
        raise SourceError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise SourceError(
            f"{path} cannot be read: {error.strerror}. Check the path and its permissions."
        ) from error


class _Collector:
    def __init__(self, base: Path, project: str | None) -> None:
        self._base, self._project = base.resolve(), project
        self._homes: dict[Path, str] = {}
        self._skipped: defaultdict[str, list[str]] = defaultdict(list)  # names, by the reason

    def file(self, path: Path) -> Source:
        location = path.parent.resolve() / path.name
        name = self._name(location)
        if path.is_file():
            check_size(name, path.stat().st_size)
        with path.open("rb") as stream:
            return from_bytes(name, read_bounded(name, stream), self._project, self._home(location))

    def folder(self, folder: Path) -> Collected:
        root = folder.resolve()
        sources = []
        for path in self._documents(root):
            try:
                sources.append(self.file(path))
            except BinaryFileError:
                self._skip("not text", path, root)
            except EmptyFileError:
                self._skip("empty", path, root)
            except saved.ForeignJsonError:
                self._skip("not a document", path, root)
            except SourceError:
                self._skip("too large", path, root)
            except OSError:
                self._skip("unreadable", path, root)
        skipped = [f"{reason}: {some(names, _NAMES_SHOWN)}" for reason, names in self._skipped.items()]
        if not sources:
            detail = f" (skipped as {'; '.join(skipped)})" if skipped else ""
            raise SourceError(
                f"{folder} holds no readable document{detail}. "
                "Give Markdown, reStructuredText, HTML or text files; a file that you name is always read."
            )
        return Collected(tuple(sources), tuple(f"Skipped in {folder}, {line}" for line in skipped))

    def _documents(self, root: Path) -> Iterator[Path]:
        ignored = ignored_paths(root) if _repository_root(root) else set()
        # In a code base most text is about something else; a folder of notes is taken whole.
        code_bases: set[Path] = set()
        for parent, folders, names in os.walk(
            root, onerror=lambda error: self._skip("unreadable", Path(error.filename), root)
        ):
            here = Path(parent)
            if (here / ".git").exists() and here != root:
                ignored |= ignored_paths(here)
            if here.parent in code_bases or _is_code_base(here, names):
                code_bases.add(here)
            folders[:] = [name for name in sorted(folders) if self._enters(here / name, root, ignored)]
            for path in (here / name for name in sorted(names) if not name.startswith(".")):
                if reason := _reason_to_skip(path, root, ignored, in_code_base=here in code_bases):
                    self._skip(reason, path, root)
                else:
                    yield path

    def _enters(self, folder: Path, root: Path, ignored: set[Path]) -> bool:
        if folder.name in (".git", ".changegraph"):
            return False
        if folder.name.startswith("."):
            self._skip("hidden", folder, root)
        elif folder in ignored:
            self._skip("ignored by git", folder, root)
        elif folder.is_symlink():
            self._skip("linked from elsewhere", folder, root)
        elif folder.name in _BUILT_FOLDERS:
            self._skip("not a document", folder, root)
        else:
            return True
        return False

    def _skip(self, reason: str, path: Path, root: Path) -> None:
        self._skipped[reason].append(printable_name(path.relative_to(root).as_posix()))

    def _name(self, location: Path) -> str:
        if location.drive != self._base.drive:
            return printable_name(location.as_posix())
        return printable_name(Path(os.path.relpath(location, self._base)).as_posix())

    def _home(self, location: Path) -> str | None:
        """Its repository; or, where the file's name says nothing, its folder."""
        if root := _repository_root(location.parent):
            if root not in self._homes:
                self._homes[root] = _remote_of(root) or printable_name(root.name)
            return self._homes[root]
        if name_in_file(location.name) and not fragment_named(location.as_posix()):
            return None
        named = (folder.name for folder in location.parents if not _GENERIC_FOLDERS.fullmatch(folder.name))
        return printable_name(next(named, "")) or None


def _reason_to_skip(path: Path, root: Path, ignored: set[Path], *, in_code_base: bool) -> str | None:
    if path in ignored:
        return "ignored by git"
    if path.is_symlink():
        # Its target is read under its own name, or lies outside what the user named.
        return "linked from elsewhere"
    if not path.is_file():
        return "not a document"
    if fragment_named(path.as_posix()):
        return None
    suffix = path.suffix.lower()
    if is_structured_notes(path.as_posix()) or (suffix == ".spec" and _has_changelog(path)):
        return None
    if suffix not in (*_DOCUMENT_SUFFIXES, *saved.SUFFIXES) and not _NO_SUFFIX.fullmatch(suffix):
        return "not a document"
    is_telling = _ABOUT_CHANGES.search(path.relative_to(root.parent).as_posix()) or parse_title(path.stem)
    if _NEVER_ABOUT_CHANGES.match(path.name) or (in_code_base and not is_telling):
        return "not about changes"
    if suffix not in _DOCUMENT_SUFFIXES and os.access(path, os.X_OK) and not _ABOUT_CHANGES.search(path.name):
        return "not a document"
    return None


def is_structured_notes(path: str) -> bool:
    """Most XML and YAML is about something else, so only the places that tools use count."""
    return bool(_STRUCTURED.search(path))


def _has_changelog(spec: Path) -> bool:
    with suppress(OSError), spec.open("rb") as stream:
        return b"\n%changelog" in stream.read(MAX_BYTES)
    return False


def _is_code_base(folder: Path, names: list[str]) -> bool:
    """Whether the folder is the top of a project that can be built."""
    manifests = {"pyproject.toml", "setup.py", "Cargo.toml", "package.json", "go.mod", "CMakeLists.txt"}
    manifests |= {"pom.xml", "build.gradle", "configure.ac", "meson.build", "Gemfile"}
    return not manifests.isdisjoint(names) or ("Makefile" in names and (folder / ".git").exists())


def _repository_root(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if os.path.lexists(parent / ".git")), None)


def _remote_of(root: Path) -> str | None:
    """`owner/repo`, as its history is filed too; nothing if git is absent or refuses."""
    from changegraph.repository.git import GitError, Repository, read_remote

    try:
        return (read_remote(Repository(root)) or "").partition("/")[2] or None
    except GitError:
        return None
