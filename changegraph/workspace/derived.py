"""What a reader makes from a generation when it first needs it, such as the RDF store.

It is built aside and renamed into place, so a kill leaves all or none. If it is damaged, it is made again.
"""

import atexit
import errno
import json
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from changegraph.errors import WorkspaceError
from changegraph.workspace.manifest import Seal, flush

_SEALS = "seals.json"
_UNWRITABLE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EEXIST)


def derived(
    homes: Sequence[Path], name: str, build: Callable[[Path], None], *, thorough: bool = False
) -> Path:
    """The folder `name` in the first home that has it, or else can take it. Else a temporary one."""
    if found := next((home / name for home in homes if _is_whole(home / name, thorough=thorough)), None):
        return found
    try:
        home = next(_writable(homes, name), None) or _private_home() / homes[-1].name
        return _built(home / name, build, thorough=thorough)
    except (OSError, sqlite3.OperationalError) as error:
        reason = getattr(error, "strerror", None) or error
        raise WorkspaceError(
            f"Cannot write the workspace's {name} ({reason}). "
            "Check that the disk has room, then run the command again."
        ) from error


def _writable(homes: Iterable[Path], name: str) -> Iterator[Path]:
    for home in homes:
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            (home / f"{name}.lock").open("a").close()
        except OSError as error:
            if error.errno not in _UNWRITABLE:
                raise
        else:
            yield home


@cache
def _private_home() -> Path:
    import tempfile

    folder = tempfile.mkdtemp(prefix="changegraph-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _built(folder: Path, build: Callable[[Path], None], *, thorough: bool) -> Path:
    from filelock import FileLock

    draft = folder.with_name(f"{folder.name}.unfinished")
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        if _is_whole(folder, thorough=thorough):  # another reader was first
            return folder
        for leftover in (folder, draft):
            shutil.rmtree(leftover, ignore_errors=True)
        try:
            draft.mkdir()
            build(draft)
            seals = {path.name: Seal.of(path) for path in draft.iterdir()}
            (draft / _SEALS).write_text(json.dumps(seals), encoding="utf-8")
            for path in (*draft.iterdir(), draft):
                flush(path)
            return draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _is_whole(folder: Path, *, thorough: bool) -> bool:
    try:
        seals = json.loads((folder / _SEALS).read_bytes())
        return not any(Seal(*seal).fault(folder / name, thorough=thorough) for name, seal in seals.items())
    except (OSError, ValueError, TypeError, AttributeError):
        return False
