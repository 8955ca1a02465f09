"""The writer's side: take the lock, fill a draft, and publish it by one atomic rename."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from changegraph.errors import InputError, WorkspaceError
from changegraph.workspace.generation import Generation, move_unless_in_use
from changegraph.workspace.location import Layout
from changegraph.workspace.manifest import SPARE_FOLDER, Manifest, Seal, flush
from changegraph.workspace.recovery import check_format, last_state
from changegraph.workspace.stored_sources import FILE_NAME as SOURCES_FILE

_DRAFT = "draft"
_KEPT_GENERATIONS = 2  # the one before the newest is there to go back to
_GIT_IGNORE = "# Only the corrections belong under version control.\n*\n!.gitignore\n!corrections.txt\n"


@contextmanager
def writing(layout: Layout, on_wait: Callable[[], None], *, disposable: bool = False) -> Iterator[None]:
    """Be the workspace's one writer, after any other has finished. Disk faults become `WorkspaceError`.

    If the writer fails before a first generation, the folders that it made go again. A `disposable`
    workspace holds nothing of the user's, so generations that cannot be built on are dropped.
    """
    try:
        made = [path for path in (layout.root, *layout.root.parents) if not path.exists()]
        _check_is_workspace(layout)
        with _locked(layout, on_wait), ExitStack() as afterwards:
            afterwards.callback(_remove_if_unused, layout, made)
            if disposable:
                _drop_if_unusable(layout)
            check_format(layout)
            afterwards.callback(_clear_away, layout)
            _clear_away(layout)
            _prepare(layout)
            yield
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

    def copy(self, generation: Generation, names: Iterable[str]) -> None:
        """A file that is about to change must be no link."""
        for name in names:
            shutil.copyfile(generation.folder / name, self.folder / name)

    def seal(self) -> dict[str, Seal]:
        """Add the spare of the sources, which is no link and so no victim of the same damage."""
        spare = self.folder / SPARE_FOLDER / SOURCES_FILE
        if not spare.exists():
            spare.parent.mkdir(exist_ok=True)
            shutil.copyfile(self.folder / SOURCES_FILE, spare)
        seals = {}
        for path in sorted(self.folder.rglob("*")):
            if path.is_file():
                name = path.relative_to(self.folder).as_posix()
                seals[name] = self._inherited.get(name) or Seal.of(path)
        return seals

    def publish(self, manifest: Manifest) -> Generation:
        manifest.write(self.folder)
        for path in (*self.folder.rglob("*"), self.folder):
            flush(path)
        number = max((int(folder.name) for folder in self._layout.published()), default=0) + 1
        published = self.folder.rename(self._layout.generations / f"{number:06}")
        flush(self._layout.generations)
        return Generation(published)


def replace_text(path: Path, text: str) -> None:
    """Rewrite a file so that a crash leaves the old text or the new."""
    path = path.resolve()  # it may be a link into the user's repository
    draft = path.with_name(f"{path.name}.{_DRAFT}")
    try:
        draft.write_text(text, encoding="utf-8")
        flush(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    flush(path.parent)


@contextmanager
def _locked(layout: Layout, on_wait: Callable[[], None]) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(layout.lock)
    has_waited = False
    while not lock.is_locked:
        layout.root.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=has_waited)
        except Timeout:
            if not has_waited:
                on_wait()
            has_waited = True
        except FileNotFoundError:
            if not has_waited:  # else the other writer failed, and took its new workspace away
                raise
    try:
        yield
    finally:
        lock.release()


def _check_is_workspace(layout: Layout) -> None:
    root = layout.root
    try:
        os.fsencode(root).decode()
    except UnicodeDecodeError:  # Oxigraph cannot open such a path
        raise InputError(f"The path {root} is not UTF-8. Name another workspace with --workspace.") from None
    own = {".gitignore", layout.corrections.name, layout.lock.name, layout.vector_cache.name}
    held = {path.name for path in root.iterdir()} if root.is_dir() else set()
    if root.is_file() or (held - own and layout.generations.name not in held):
        raise InputError(f"{root} holds other files. Name a new or empty folder as the workspace.")


def _prepare(layout: Layout) -> None:
    layout.generations.mkdir(exist_ok=True)
    if not (layout.root / ".gitignore").exists():
        replace_text(layout.root / ".gitignore", _GIT_IGNORE)


def _drop_if_unusable(layout: Layout) -> None:
    try:
        last_state(layout)
    except WorkspaceError:
        shutil.rmtree(layout.generations)


def _clear_away(layout: Layout) -> None:
    """What cannot be removed now is left to the next writer."""
    for folder in layout.published()[_KEPT_GENERATIONS:]:
        with suppress(OSError):
            move_unless_in_use(folder, folder.with_name(f"{_DRAFT}-{folder.name}"))
    for leftover in layout.generations.glob(f"{_DRAFT}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    for leftover in layout.root.glob(f"*.{_DRAFT}"):
        with suppress(OSError):
            leftover.unlink()


def _remove_if_unused(layout: Layout, made: list[Path]) -> None:
    """This runs under the lock, whose file goes last: a waiting writer then makes the folder anew."""
    if made and not layout.published() and not any(layout.downloads.rglob("*")):
        with suppress(OSError):
            for folder in filter(Path.exists, (layout.generations, layout.downloads)):
                folder.rmdir()
            for path in (layout.root / ".gitignore", layout.vector_cache, layout.lock):
                path.unlink(missing_ok=True)
            for folder in made:
                folder.rmdir()


def _unwritable(layout: Layout, error: Exception) -> WorkspaceError:
    if getattr(error, "errno", None) in (errno.EACCES, errno.EPERM, errno.EROFS):
        remedy = "Make it writable, or name another with --workspace."
    else:
        remedy = "Check that the disk has room, then run the command again."
    reason = getattr(error, "strerror", None) or error
    return WorkspaceError(
        f"Cannot write to the workspace {layout.root} ({reason}); its last finished state stands. {remedy}"
    )
