"""The user's files: finding them, and reading each in its language."""

import ast
import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import decode_source
from pathlib import Path

from changegraph.answers.records.upgrades import SkippedFile
from changegraph.answers.upgrade.uses import guards, python, tokens
from changegraph.answers.upgrade.uses.library import Library
from changegraph.answers.upgrade.uses.records import Broken, Origin, Reference
from changegraph.answers.upgrade.uses.relays import Relays
from changegraph.errors import InputError
from changegraph.ontology.packages import Ecosystem
from changegraph.repository.files import ignored_paths

_PYTHON = {".py", ".pyi", ".pyw"}
_NOTEBOOK = ".ipynb"
_CODE = {".rs", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".cu", ".cuh", ".hip", ".m", ".mm", ".go"}
_CODE |= {".java", ".kt", ".scala", ".swift", ".cs"}
_COMPONENTS = {".vue", ".svelte"}
_SCRIPTS = {".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", *_COMPONENTS}
_SCRIPT_TAG = re.compile(r"<script\b[^>\n]{0,200}>(.*?)(?:</script>|\Z)", re.DOTALL)
_FOREIGN: dict[Ecosystem | None, set[str]] = {
    Ecosystem.PYPI: _SCRIPTS,
    Ecosystem.NPM: {*_PYTHON, _NOTEBOOK, *_CODE},
}
_SETTINGS = {".sh", ".bash", ".yml", ".yaml", ".toml", ".cfg", ".ini", ".cmake", "Dockerfile", "Makefile"}
_KNOWN = {*_PYTHON, _NOTEBOOK, *_CODE, *_SCRIPTS, *_SETTINGS}
_NOT_THE_USERS = {"node_modules", "__pycache__", "site-packages"}
_MARKS_OF_A_TOOL = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")
_MAGIC = re.compile(
    r"(?P<indent>[ \t]*+)(?:%(?:time|timeit) (?P<code>[^-].*)|(?:\w++ *+= *+)?[%!][A-Za-z./].*|[\w.]++\?\??)"
)
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun")
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError, OSError, LookupError)


@dataclass(frozen=True, slots=True)
class Reading:
    file: Path
    references: list[Reference]
    lines: list[str]
    cells: Sequence[tuple[int, int]] = ()  # in a notebook, each line's cell and its number there
    tree: ast.Module | None = None

    def guarded(self, broken: Sequence[Broken], library: Library) -> list[bool]:
        if self.tree:
            return guards.guarded(self.tree, broken, library)
        from changegraph.answers.upgrade.uses import scripts

        return scripts.guarded(broken)


class Codebase:
    """`is_project` suits a whole project and many libraries: a file is parsed only for those it names."""

    def __init__(self, paths: Iterable[Path], *, is_project: bool = False) -> None:
        self._unlisted: list[SkippedFile] = []
        self._files = (
            _project_files(paths, self._unlisted) if is_project else find_files(paths, self._unlisted)
        )
        self._is_project = is_project
        self._own = frozenset({".", *(part for file in self._files for part in file.with_suffix("").parts)})
        self._bytes = cache(_bytes_of) if is_project else _bytes_of

    def read(self, library: Library, words: frozenset[str], skipped: list[SkippedFile]) -> Iterator[Reading]:
        """The references that lead to the library, or hold one of `words`."""
        skipped += self._unlisted
        files = [file for file in self._files if file.suffix not in _FOREIGN.get(library.ecosystem, ())]
        relays, roots = Relays(library.roots), _pattern(library.roots)
        for file in (file for file in files if file.suffix == ".py"):
            with suppress(*_UNREADABLE):  # it is named below
                if roots.search(data := self._bytes(file)):
                    relays.add(file, _parse(decode_source(data)))
        leads = library.roots | relays.modules
        wanted = _pattern(leads)
        for file in files:
            try:
                data = self._bytes(file)
                if self._is_project and not wanted.search(data):
                    yield Reading(file, [], [])
                    continue
                reading = _read(file, data, library, words | leads, skipped)
            except _UNREADABLE as error:
                skipped.append(SkippedFile(str(file), _reason(error)))
            else:
                yield replace(reading, references=relays.followed(reading.references, self._own))


def find_files(paths: Iterable[Path], skipped: list[SkippedFile]) -> list[Path]:
    """Hidden folders, environments and build caches are entered only when they are named."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"'{path}' does not exist. Give --uses a file or a folder of your code.")
        inside = list(_walk(path, skipped)) if path.is_dir() else [path]
        if not inside:
            raise InputError(
                f"'{path}' holds no code. Give --uses a folder with Python, Rust, C++ or the like."
            )
        for file in inside:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _project_files(folders: Iterable[Path], skipped: list[SkippedFile]) -> list[Path]:
    """What git ignores is built or fetched, and no code of the project's own."""
    found: list[Path] = []
    for folder in folders:
        ignored = ignored_paths(folder)
        found += (file for file in _walk(folder, skipped) if ignored.isdisjoint((file, *file.parents)))
    return found


def _bytes_of(file: Path) -> bytes:
    if not file.is_file():
        raise OSError("not a regular file")
    return file.read_bytes()


def _pattern(words: Iterable[str]) -> re.Pattern[bytes]:
    return re.compile(b"|".join(re.escape(word.encode(errors="replace")) for word in words))


def _read(
    file: Path, data: bytes, library: Library, words: frozenset[str], skipped: list[SkippedFile]
) -> Reading:
    if file.suffix == _NOTEBOOK:
        return _notebook(file, data, words, skipped)
    if file.suffix in _PYTHON or (data.startswith(b"#!") and b"python" in data.partition(b"\n")[0]):
        text = decode_source(data)
        tree, lines = _parse(text), text.split("\n")
        is_relevant = any(word in text for word in words)
        return Reading(
            file, list(python.references(tree, lines, words)) if is_relevant else [], lines, tree=tree
        )
    text = data.decode("utf-8", "replace")
    if file.suffix in _SCRIPTS:
        return Reading(file, _script(file, text, library, words), text.split("\n"))
    reader = tokens.in_settings if (file.suffix or file.name) in _SETTINGS else tokens.in_code
    return Reading(file, list(reader(text, words)), text.split("\n"))


def _script(file: Path, text: str, library: Library, words: frozenset[str]) -> list[Reference]:
    """Nothing in a file that does not import the library can be the library's."""
    from changegraph.answers.upgrade.uses import scripts
    from changegraph.language.scripts import parse

    if not any(root in text for root in library.roots):
        return []
    if is_component := file.suffix in _COMPONENTS:  # its scripts, each on its own lines
        pieces = enumerate(_SCRIPT_TAG.split(text))
        text = "".join(piece if index % 2 else "\n" * piece.count("\n") for index, piece in pieces)
    root = parse(text.encode(), ".ts" if is_component else file.name)
    found = [each for each in scripts.references(root) if library.owns(each.name[0])]
    members = (each for each in tokens.in_code(text, words) if each.origin is Origin.ATTRIBUTE)
    lines = {each.line for each in found}
    return found and [*found, *(each for each in members if each.line not in lines)]


def _walk(folder: Path, skipped: list[SkippedFile]) -> Iterator[Path]:
    def failed(error: OSError) -> None:
        skipped.append(SkippedFile(str(error.filename), _reason(error)))

    for parent, folders, names in os.walk(folder, onerror=failed):
        folders[:] = sorted(name for name in folders if _is_the_users(Path(parent, name)))
        files = (Path(parent, name) for name in sorted(names))
        yield from (file for file in files if (file.suffix or file.name) in _KNOWN)


def _is_the_users(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in _NOT_THE_USERS:
        return False
    return not any(os.path.lexists(folder / mark) for mark in _MARKS_OF_A_TOOL)


def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # the user's invalid escapes are not our business
        return ast.parse(text)


def _notebook(file: Path, data: bytes, words: frozenset[str], skipped: list[SkippedFile]) -> Reading:
    """Its cells are one module, so that an import serves those below. A bad cell costs only itself."""
    document = json.loads(data)
    cells = document.get("cells") if isinstance(document, dict) else None
    if not isinstance(cells, list):
        raise ValueError("not a notebook of format 4")
    module, lines, places = ast.Module([], []), list[str](), list[tuple[int, int]]()
    for number, cell in enumerate(cells, 1):
        if not isinstance(cell, dict) or cell.get("cell_type") != "code":
            continue
        source = cell.get("source") or ""
        text = "".join(map(str, source)) if isinstance(source, list) else str(source)
        if text.startswith("%%") and not text.startswith(_PYTHON_CELL_MAGICS):
            continue
        own = re.split(r"\r\n?|\n", text)
        try:
            tree = _parse("\n".join(map(_without_magic, own)))
        except SyntaxError as error:
            skipped.append(SkippedFile(str(file), f"cell {number}, {_reason(error)}"))
            continue
        module.body += ast.increment_lineno(tree, len(lines)).body
        lines += own
        places += [(number, line) for line in range(1, len(own) + 1)]
    return Reading(file, list(python.references(module, lines, words)), lines, places, module)


def _without_magic(line: str) -> str:
    if line.startswith("%%"):
        return ""
    magic = _MAGIC.fullmatch(line)
    return f"{magic['indent']}{magic['code'] or 'pass'}" if magic else line


def _reason(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"line {error.lineno}: {error.msg}" if error.lineno else error.msg
    if isinstance(error, RecursionError | MemoryError):
        return "nested too deeply"
    return getattr(error, "strerror", None) or str(error)
