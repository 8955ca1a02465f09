"""Vectors by model and text, kept outside the generations so that no text is embedded twice."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

_SCHEMA = """
CREATE TABLE IF NOT EXISTS vectors (
    model TEXT, digest BLOB, vector BLOB NOT NULL, checksum INTEGER NOT NULL, UNIQUE (model, digest)
)"""
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


def is_damage(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(_DAMAGE)


class VectorCache:
    def __init__(self, path: Path, model: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._model = model
        self._database = sqlite3.connect(path, timeout=60)
        self._database.execute(_SCHEMA)

    def close(self) -> None:
        self._database.close()

    def digests(self) -> set[bytes]:
        return {
            row[0]
            for row in self._database.execute("SELECT digest FROM vectors WHERE model = ?", (self._model,))
        }

    def add(self, vectors: Iterable[tuple[bytes, bytes]]) -> None:
        """Commit at once, so that an interrupted run keeps its work."""
        rows = ((self._model, key, vector, zlib.crc32(vector)) for key, vector in vectors)
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)

    def vectors(self) -> Iterator[tuple[bytes, bytes]]:
        """Each digest with its vector. One that fails its checksum is dropped, to be embedded again."""
        query = "SELECT digest, vector, checksum FROM vectors NOT INDEXED WHERE model = ?"
        damaged = []
        for key, vector, checksum in self._database.execute(query, (self._model,)):
            if zlib.crc32(vector) == checksum:
                yield key, vector
            else:
                damaged.append((self._model, key))
        with self._database:
            self._database.executemany("DELETE FROM vectors WHERE model = ? AND digest = ?", damaged)
