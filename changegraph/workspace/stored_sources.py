"""The text of every source, kept so that any release can extract again without the originals."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from changegraph.ontology.sources import Source
from changegraph.workspace.manifest import DamageError

FILE_NAME = "sources.sqlite"

_TABLE = """
CREATE TABLE sources (name TEXT PRIMARY KEY, text TEXT, kind TEXT, project TEXT, home TEXT, origin TEXT);
CREATE INDEX sources_by_origin ON sources (origin);
"""


class StoredSources:
    def __init__(self, folder: Path) -> None:
        self._uri = f"{(folder / FILE_NAME).resolve().as_uri()}?immutable=1"

    def all(self) -> dict[str, Source]:
        return {row[0]: Source(*row) for row in self._query("SELECT * FROM sources ORDER BY name")}

    def get(self, name: str) -> Source | None:
        found = self._query("SELECT * FROM sources WHERE name = ?", name)
        return Source(*found[0]) if found else None

    def listing(self) -> dict[str, str]:
        """The kind of each file and repository, by the name that users know it by."""
        found = self._query("SELECT coalesce(origin, name), min(kind) FROM sources GROUP BY 1 ORDER BY 1")
        return {row[0]: row[1] for row in found}

    def _query(self, sql: str, *parameters: str) -> list[tuple[str, ...]]:
        try:
            with closing(sqlite3.connect(self._uri, uri=True)) as database:
                return database.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise DamageError(FILE_NAME, f"is damaged ({error})") from error


def write_sources(folder: Path, sources: Iterable[Source]) -> None:
    with closing(sqlite3.connect(folder / FILE_NAME)) as database:
        database.executescript(f"PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; {_TABLE}")
        rows = ((s.name, s.text, s.kind, s.project, s.home, s.origin) for s in sources)
        database.executemany("INSERT INTO sources VALUES (?,?,?,?,?,?)", rows)
        database.commit()


def listed_name(source: Source) -> str:
    return source.origin or source.name
