"""The texts of a generation that have no vector yet, so that filling them in reads no others."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

BACKLOG_FILE = "backlog.sqlite"

_TABLE = "CREATE TABLE IF NOT EXISTS backlog (excerpt INTEGER, digest BLOB, PRIMARY KEY (excerpt, digest))"


def update_backlog(folder: Path, settled: Iterable[int], waiting: Iterable[tuple[int, bytes]]) -> int:
    """Drop some excerpts, and add (excerpt id, digest) pairs. Returns how many different texts wait."""
    with closing(sqlite3.connect(folder / BACKLOG_FILE)) as database, database:
        database.executescript(f"PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; {_TABLE} WITHOUT ROWID")
        database.executemany("DELETE FROM backlog WHERE excerpt = ?", ((number,) for number in settled))
        database.executemany("INSERT OR IGNORE INTO backlog VALUES (?, ?)", sorted(waiting))
        return int(database.execute("SELECT count(DISTINCT digest) FROM backlog").fetchone()[0])


def waiting_excerpts(folder: Path) -> list[int]:
    uri = f"{(folder / BACKLOG_FILE).resolve().as_uri()}?immutable=1"
    with closing(sqlite3.connect(uri, uri=True)) as database:
        return [number for (number,) in database.execute("SELECT DISTINCT excerpt FROM backlog")]
