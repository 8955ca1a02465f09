"""Vectors by model and text, kept outside the generations so that no text is embedded twice."""

import hashlib
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

_SCHEMA = """
CREATE TABLE IF NOT EXISTS vectors (
    model TEXT, digest BLOB, vector BLOB NOT NULL, checksum INTEGER NOT NULL, UNIQUE (model, digest)
)"""
_MOST_LOOKUPS = 5_000  # after which one pass over the file is quicker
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

    def add(self, vectors: Iterable[tuple[bytes, bytes]]) -> None:
        """Commit at once, so that an interrupted run keeps its work."""
        rows = ((self._model, key, vector, zlib.crc32(vector)) for key, vector in vectors)
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)

    def vectors(self, wanted: Collection[bytes] | None = None) -> Iterator[tuple[bytes, bytes]]:
        """These digests, or all, with their vectors. One that fails its checksum is dropped."""
        execute, columns = self._database.execute, "SELECT digest, vector, checksum FROM vectors"
        found: Iterable[tuple[bytes, object, int]]
        if wanted is not None and len(wanted) <= _MOST_LOOKUPS:
            query = f"{columns} WHERE model = ? AND digest = ?"
            found = (row for key in wanted for row in execute(query, (self._model, key)))
        else:
            every = execute(f"{columns} NOT INDEXED WHERE model = ?", (self._model,))
            found = (row for row in every if wanted is None or row[0] in wanted)
        damaged = []
        for key, vector, checksum in found:
            if isinstance(vector, bytes) and zlib.crc32(vector) == checksum:  # zeros may read as NULL
                yield key, vector
            else:
                damaged.append((self._model, key))
        with self._database:
            self._database.executemany("DELETE FROM vectors WHERE model = ? AND digest = ?", damaged)
