"""The user's files: finding them, and reading each in its language."""

import ast
import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

from changegraph.answers.records.upgrades import SkippedFile
from changegraph.answers.upgrade.uses import python, tokens
from changegraph.answers.upgrade.uses.records import Reference
from changegraph.errors import InputError

_PYTHON = {".py", ".pyi", ".pyw"}
_NOTEBOOK = ".ipynb"
_CODE = {".rs", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".cu", ".cuh", ".hip", ".m", ".mm", ".go"}
_CODE |= {".java", ".kt", ".scala", ".swift", ".cs", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"}
_SETTINGS = {".sh", ".bash", ".yml", ".yaml", ".toml", ".cfg", ".ini", ".cmake", "Dockerfile", "Makefile"}
_KNOWN = {*_PYTHON, _NOTEBOOK, *_CODE, *_SETTINGS}
_NOT_THE_USERS = {"node_modules", "__pycache__", "site-packages"}
_MARKS_OF_A_TOOL = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")
_MAGIC = re.compile(
    r"(?P<indent>[ \t]*+)(?:%(?:time|timeit) (?P<code>[^-].*)|(?:\w++ *+= *+)?[%!][A-Za-z./].*|[\w.]++\?\??)"
)
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun")
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError, OSError, LookupError)


@dataclass(frozen=True, slots=True)
class Reading:
    references: list[Reference]
    lines: list[str]
    cells: Sequence[tuple[int, int]] = ()  # in a notebook, each line's cell and its number there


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


def read(file: Path, words: frozenset[str], skipped: list[SkippedFile]) -> Reading | None:
    try:
        if not file.is_file():
            raise OSError("not a regular file")
        data = file.read_bytes()
        if file.suffix == _NOTEBOOK:
            return _notebook(file, data, words, skipped)
        if file.suffix in _PYTHON or (data.startswith(b"#!") and b"python" in data.partition(b"\n")[0]):
            text = decode_source(data)
            tree, lines = _parse(text), text.split("\n")
            is_relevant = any(word in text for word in words)
            return Reading(list(python.references(tree, lines, words)) if is_relevant else [], lines)
    except _UNREADABLE as error:
        skipped.append(SkippedFile(str(file), _reason(error)))
        return None
    text = data.decode("utf-8", "replace")
    reader = tokens.in_settings if (file.suffix or file.name) in _SETTINGS else tokens.in_code
    return Reading(list(reader(text, words)), text.split("\n"))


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
    return Reading(list(python.references(module, lines, words)), lines, places)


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
