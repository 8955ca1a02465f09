"""The packages that moved between a project's lock files and their state at an earlier commit."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from changegraph.answers.check import locks
from changegraph.answers.check.locks import Pin, Read
from changegraph.decoding import decode
from changegraph.errors import InputError
from changegraph.language.phrases import some
from changegraph.ontology import versions
from changegraph.ontology.packages import Ecosystem, Package
from changegraph.repository.files import list_files, read_blobs
from changegraph.repository.git import GitError, Repository

_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_ENDINGS = (".txt", ".in", ".lock", ".toml", ".json", ".yaml")


class Move(NamedTuple):
    package: Package
    before: str | None
    after: str | None
    lock: str
    obstacle: str = ""


@dataclass
class Moves:
    folder: Path  # that of the lock files
    code: Path
    locks: list[str]
    found: list[Move] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    base: str | None = None

    def read(self, path: str) -> str | None:
        file = self.folder / path
        return decode(path, file.read_bytes()) if file.is_file() else None


def find_moves(path: Path, base: str | None, to: Sequence[str]) -> Moves:
    """`path` is a lock file, or a folder of code with lock files in or above it."""
    if base is not None and to:
        raise InputError("Give --base or --to, not both.")
    moves = _located(path)
    if to:
        pinned = [
            (lock, pin) for lock in moves.locks for pin in sorted(locks.read_pins(lock, moves.read), key=str)
        ]
        moves.found = [move for typed in to for move in _asked(typed, pinned)]
    else:
        _compare(moves, base)
    distinct = {move[:3]: move for move in reversed(moves.found)}.values()
    moves.found = [move._replace(lock=os.path.normpath(moves.folder / move.lock)) for move in distinct]
    return moves


def _located(path: Path) -> Moves:
    if path.is_file():
        if not (locks.is_lock(path.name) or path.suffix == ".txt"):
            raise InputError(f"{path} is no lock file. Give a project's folder, or its {locks.KINDS}.")
        folder = path.parent / ".." if path.resolve().parent.name == "requirements" else path.parent
        return Moves(folder, Path(os.path.normpath(folder)), [Path(os.path.relpath(path, folder)).as_posix()])
    if not path.is_dir():
        raise InputError(f"{path} does not exist. Give the folder of a project, or its lock file.")
    for folder in (path, *path.resolve().parents):
        files = (
            file.relative_to(folder).as_posix()
            for each in ("*", "requirements/*")
            for file in folder.glob(each)
        )
        if found := sorted(filter(locks.is_lock, files)):
            return Moves(folder, path, found)
        if (folder / ".git").exists():
            break
    raise InputError(f"{path} has no lock file. Give a folder with {locks.KINDS}.")


def _asked(typed: str, pinned: list[tuple[str, Pin]]) -> list[Move]:
    ecosystem, is_told, rest = typed.partition(":")
    found = []
    for each in [Ecosystem(ecosystem)] if is_told and ecosystem in set(Ecosystem) else Ecosystem:
        with suppress(InputError):
            package, version = Package.requested(each, rest or typed)
            own = [(lock, pin) for lock, pin in pinned if pin.package == package]
            exact = [(lock, pin) for lock, pin in own if pin.version] or own
            found += [
                Move(package, pin.version, version or "latest", lock, pin.obstacle) for lock, pin in exact
            ]
    if not found:
        raise InputError(
            f"The lock file has no package for --to {typed}. Give NAME==VERSION for one that it pins."
        )
    return found


def _compare(moves: Moves, base: str | None) -> None:
    here = moves.folder.resolve()
    top = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), None)
    if not top:
        raise InputError(f"{here} is in no git repository to compare with. Give --to NAME==VERSION.")
    repository, prefix = Repository(top), here.relative_to(top).as_posix()
    now = {lock: locks.read_pins(lock, moves.read) for lock in moves.locks}
    moves.base = repository.resolve("HEAD" if base is None else base)
    earlier, paths = _at(repository, moves.base, prefix)
    if base is None and all(locks.read_pins(lock, earlier) == pins for lock, pins in now.items()):
        moves.base = _merge_base(repository, moves.base)
        earlier, paths = _at(repository, moves.base, prefix)
    # A project that changes its tool keeps its versions in another file.
    former = {
        pin
        for lock in filter(locks.is_lock, paths)
        if moves.read(lock) is None
        for pin in locks.read_pins(lock, earlier)
    }
    added: set[str] = set()
    for lock, pins in now.items():
        before = locks.read_pins(lock, earlier) if lock in paths else former
        moves.found += _moved(lock, before, pins)
        added |= {pin.package.name for pin in pins} - {pin.package.name for pin in before}
    if added:
        moves.notes.append(f"New, so with no earlier version to compare: {some(sorted(added), 10)}.")
    nested = (path for path in paths if not locks.is_lock(path) and locks.is_lock(posixpath.basename(path)))
    if others := sorted(path for path in nested if not path.startswith("../")):
        moves.notes.append(
            f"Not compared, as they stand in other folders: {some(others, 5)}. Give each as PATH."
        )
    if not moves.found:
        moves.notes.append(
            f"No package moved since {moves.base[:12]}. --base REV compares with another commit."
        )


def _at(repository: Repository, commit: str, prefix: str) -> tuple[Read, set[str]]:
    """A commit's files, by their paths from the folder `prefix`."""
    blobs = {path: blob for path, blob in list_files(repository, commit) if path.endswith(_ENDINGS)}
    blobs = {posixpath.relpath(f"/{path}", f"/{prefix}"): blob for path, blob in blobs.items()}

    def read(path: str) -> str | None:
        if path not in blobs:
            return None
        if (content := next(read_blobs(repository, [blobs[path]]))) is None:
            raise GitError(f"The clone lacks {path} as of {commit[:12]}. Clone it again without --filter.")
        return decode(path, content)

    return read, set(blobs)


def _merge_base(repository: Repository, head: str) -> str:
    target = os.environ.get("GITHUB_BASE_REF") or os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
    for tip in repository.find([f"origin/{target}", target] if target else _DEFAULT_BRANCHES).values():
        with suppress(GitError):  # they share no history that the clone has
            return repository.text("merge-base", head, tip).strip()
    raise InputError(
        "The lock file has no uncommitted change, and the clone shows no merge base with a default branch. "
        "Give --base REV; in CI, fetch the whole history."
    )


def _moved(lock: str, before: set[Pin], after: set[Pin]) -> Iterator[Move]:
    """Where a lock file has several versions of a package, each new one follows the nearest that went."""
    for pin in sorted(after - before, key=str):
        own = [each for each in before if each.package == pin.package]
        ranked = sorted([each for each in own if each not in after] or own, key=_order)
        if old := next(
            (each for each in reversed(ranked) if _order(each) <= _order(pin)), ranked[0] if ranked else None
        ):
            obstacle = pin.obstacle or old.obstacle
            if obstacle or _order(old) != _order(pin):
                yield Move(pin.package, old.version, pin.version, lock, obstacle)


def _order(pin: Pin) -> versions.VersionOrder:
    return versions.order(pin.version or "0")
