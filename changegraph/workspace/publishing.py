"""The writer's side: take the lock, fill a draft, and publish it by one atomic rename."""

import errno
import os
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from changegraph.errors import InputError, WorkspaceError
from changegraph.workspace.generation import Generation, is_in_use
from changegraph.workspace.location import Layout
from changegraph.workspace.manifest import Manifest, Seal

_DRAFT = "draft"
_KEPT_GENERATIONS = 2  # the one before the newest is a spare copy of the sources
_GIT_IGNORE = "# Only the corrections belong under version control.\n*\n!.gitignore\n!corrections.txt\n"


@contextmanager
def writing(layout: Layout, on_wait: Callable[[], None]) -> Iterator[None]:
    """Be the workspace's one writer, after any other has finished. Disk faults become `WorkspaceError`."""
    from filelock import FileLock, Timeout

    try:
        _prepare(layout)
        lock = FileLock(layout.lock)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
        try:
            _clear_away(layout)
            yield
        finally:
            _clear_away(layout)
            lock.release()
    except (OSError, sqlite3.OperationalError) as error:
        raise _unwritable(layout, error) from error


class Draft:
    """The next generation. Readers do not see it before `publish`."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._inherited: dict[str, Seal] = {}
        self.folder = layout.generations / _DRAFT
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)

    def inherit(self, generation: Generation, names: Iterable[str]) -> None:
        """Share files that stay as they are."""
        for name in names:
            (self.folder / name).parent.mkdir(exist_ok=True)
            try:
                (self.folder / name).hardlink_to(generation.folder / name)
            except OSError:
                shutil.copy2(generation.folder / name, self.folder / name)
            self._inherited[name] = generation.manifest.files[name]

    def seal(self) -> dict[str, Seal]:
        seals = {}
        for path in sorted(self.folder.rglob("*")):
            if path.is_file():
                name = path.relative_to(self.folder).as_posix()
                seals[name] = self._inherited.get(name) or Seal.of(path)
        return seals

    def publish(self, manifest: Manifest) -> Generation:
        manifest.write(self.folder)
        for path in (*self.folder.rglob("*"), self.folder):
            _flush(path)
        number = max((int(folder.name) for folder in self._layout.published()), default=0) + 1
        published = self.folder.rename(self._layout.generations / f"{number:06}")
        _flush(self._layout.generations)
        return Generation(published)


def replace_text(path: Path, text: str) -> None:
    """Rewrite a file so that a crash leaves the old text or the new."""
    draft = path.with_name(f"{path.name}.{_DRAFT}")
    draft.write_text(text, encoding="utf-8")
    _flush(draft)
    draft.replace(path)


def _prepare(layout: Layout) -> None:
    root = layout.root
    own = {".gitignore", layout.corrections.name, layout.lock.name, layout.generations.name}
    is_new = root.exists() and not layout.generations.exists()
    if is_new and (not root.is_dir() or any(path.name not in own for path in root.iterdir())):
        raise InputError(f"{root} holds other files. Name a new or empty folder as the workspace.")
    layout.generations.mkdir(parents=True, exist_ok=True)
    if not (root / ".gitignore").exists():
        (root / ".gitignore").write_text(_GIT_IGNORE, encoding="utf-8")


def _clear_away(layout: Layout) -> None:
    for folder in layout.published()[_KEPT_GENERATIONS:]:
        if not is_in_use(folder):
            with suppress(OSError):  # the next writer tries again
                folder.rename(folder.with_name(f"{_DRAFT}-{folder.name}"))
    for leftover in layout.generations.glob(f"{_DRAFT}*"):
        shutil.rmtree(leftover, ignore_errors=True)


def _flush(path: Path) -> None:
    if sys.platform == "win32" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _unwritable(layout: Layout, error: Exception) -> WorkspaceError:
    if getattr(error, "errno", None) in (errno.EACCES, errno.EPERM, errno.EROFS):
        remedy = "Make it writable, or name another with --workspace."
    else:
        remedy = "Check that the disk has room, then run the command again."
    reason = getattr(error, "strerror", None) or error
    return WorkspaceError(
        f"Cannot write to the workspace {layout.root} ({reason}); it still answers as before. {remedy}"
    )
