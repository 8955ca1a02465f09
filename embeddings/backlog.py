"""The texts of a generation that have no vector yet, so that filling them in reads no others."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

BACKLOG_FILE = "backlog.sqlite"

_TABLE = "CREATE TABLE IF NOT EXISTS backlog (excerpt INTEGER, digest BLOB, PRIMARY KEY (excerpt, digest))"


class Backlog:
    """A new one, or the copy of an earlier one that `folder` holds."""

    def __init__(self, folder: Path) -> None:
        self._database = sqlite3.connect(folder / BACKLOG_FILE)
        self._database.executescript(
            f"PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; {_TABLE} WITHOUT ROWID"
        )

    def close(self) -> None:
        self._database.close()

    def remove(self, excerpts: Iterable[int]) -> None:
        self._database.executemany(
            "DELETE FROM backlog WHERE excerpt = ?", ((number,) for number in excerpts)
        )

    def add(self, waiting: Iterable[tuple[int, bytes]]) -> None:
        """Pairs of an excerpt's id and a text's digest."""
        self._database.executemany("INSERT OR IGNORE INTO backlog VALUES (?, ?)", waiting)

    def commit(self) -> int:
        """Returns how many different texts wait."""
        self._database.commit()
        return int(self._database.execute("SELECT count(DISTINCT digest) FROM backlog").fetchone()[0])


def waiting_excerpts(folder: Path) -> list[int]:
    uri = f"{(folder / BACKLOG_FILE).resolve().as_uri()}?immutable=1"
    with closing(sqlite3.connect(uri, uri=True)) as database:
        return [number for (number,) in database.execute("SELECT DISTINCT excerpt FROM backlog")]
