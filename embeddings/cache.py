"""Vectors by model and text, kept outside the generations so that no text is embedded twice."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

_SCHEMA = """
CREATE TABLE IF NOT EXISTS vectors (
    model TEXT, digest BLOB, vector BLOB NOT NULL, checksum INTEGER NOT NULL, UNIQUE (model, digest)
)"""
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


class VectorCache:
    """A file that turns out to be damaged is dropped, and begun anew."""

    def __init__(self, path: Path, model: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        self._model = model
        self._database = sqlite3.connect(path, timeout=60)

    def close(self) -> None:
        self._database.close()

    def add(self, vectors: Collection[tuple[bytes, bytes]]) -> None:
        """Commit at once, so that an interrupted run keeps its work."""
        rows = [(self._model, key, vector, zlib.crc32(vector)) for key, vector in vectors]
        self._run(
            lambda: self._database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)
        )

    def vectors(self, wanted: Collection[bytes]) -> dict[bytes, bytes]:
        """By digest. One that fails its checksum is left out, and so will be replaced."""
        marks = ",".join("?" * len(wanted))
        query = f"SELECT digest, vector, checksum FROM vectors WHERE model = ? AND digest IN ({marks})"
        found = self._run(lambda: self._database.execute(query, (self._model, *wanted)))
        # Zeros may read as NULL.
        return {
            key: vector for key, vector, crc in found if type(vector) is bytes and zlib.crc32(vector) == crc
        }

    def _run(self, statement: Callable[[], sqlite3.Cursor]) -> list[Any]:
        def attempt() -> list[Any]:
            with self._database:
                self._database.execute(_SCHEMA)
                return statement().fetchall()

        try:
            return attempt()
        except sqlite3.DatabaseError as error:
            if not getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
                raise
        self._database.close()
        self._path.unlink()
        self._database = sqlite3.connect(self._path, timeout=60)
        return attempt()
