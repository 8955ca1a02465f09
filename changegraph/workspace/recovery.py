"""What a writer starts from: the newest stored sources and model, from whichever copy is whole."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from changegraph.errors import WorkspaceError
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout
from changegraph.workspace.manifest import SPARE_FOLDER, DamageError, Manifest, Seal
from changegraph.workspace.stored_sources import FILE_NAME as SOURCES_FILE


class LostSourcesError(WorkspaceError):
    """No copy of the newest stored sources is whole. To go on would drop sources, so the user decides."""

    def __init__(self, published: list[Path]) -> None:
        super().__init__(
            f"The workspace's {SOURCES_FILE} and its spare are both damaged; nothing was changed. "
            f"Restore {published[0]} from a backup, or move it out of {published[0].parent.name}/ to "
            + (f"go back to generation {int(published[1].name)}" if published[1:] else "start afresh")
            + ", then ingest again what `changegraph sources` lacks. Corrections and vectors stay."
        )


class LastState(NamedTuple):
    generation: Generation | None = None  # only if its manifest and its own sources are sound
    sources: Path | None = None  # the folder of a whole copy
    model: str | None = None
    warnings: tuple[str, ...] = ()


def last_state(layout: Layout) -> LastState:
    """Checksums are always computed here: a writer would give rotten text a fresh seal."""
    published = layout.published()
    if not published:
        return LastState()
    newest = published[0]
    manifest = next(_manifests(published[:1]), None)
    seal = manifest.files.get(SOURCES_FILE) if manifest else _seal_if_copies_agree(newest)
    whole = (
        folder
        for folder in _copies(published)
        if seal and not seal.fault(folder / SOURCES_FILE, thorough=True)
    )
    if not (sources := next(whole, None)):
        raise LostSourcesError(published)
    if not manifest:
        earlier = next(_manifests(published[1:]), None)
        warning = (
            f"The workspace's manifest is lost; the model is {earlier.model if earlier else 'the default'}. "
            "If it was another, run `changegraph rebuild --model MODEL`."
        )
        return LastState(None, sources, earlier.model if earlier else None, (warning,))
    with suppress(DamageError):
        if sources == newest:
            return LastState(Generation(newest), sources, manifest.model)
    return LastState(None, sources, manifest.model)


def check_format(layout: Layout) -> None:
    """Raises for a workspace of a newer release, in which nothing may be cleared away."""
    next(_manifests(layout.published()), None)


def _copies(generations: list[Path]) -> list[Path]:
    return [folder for generation in generations for folder in (generation, generation / SPARE_FOLDER)]


def _manifests(generations: list[Path]) -> Iterator[Manifest]:
    for folder in _copies(generations):
        with suppress(DamageError):
            yield Manifest.read(folder)


def _seal_if_copies_agree(generation: Path) -> Seal | None:
    """With no manifest left to tell, two equal copies that SQLite finds sound are taken to be whole."""
    path = generation / SOURCES_FILE
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as database:
            is_sound = database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        seal = Seal.of(path)
    except (OSError, sqlite3.DatabaseError):
        return None
    agree = not seal.fault(generation / SPARE_FOLDER / SOURCES_FILE, thorough=True)
    return seal if is_sound and seal.size and agree else None
