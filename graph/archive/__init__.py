"""What was extracted from each source, kept so that an update reads only the sources that changed."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import astuple
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from changegraph.graph.archive import codec
from changegraph.graph.catalog import AMONG, listed
from changegraph.graph.resolution import reach
from changegraph.ontology.claims import Correction, Extraction
from changegraph.ontology.vocabulary import Relation

FILE_NAME = "extractions.sqlite"

_TABLES = """
CREATE TABLE IF NOT EXISTS extractions (id INTEGER PRIMARY KEY, source TEXT UNIQUE, text TEXT);
CREATE TABLE IF NOT EXISTS tags (tag TEXT, extraction INTEGER, PRIMARY KEY (tag, extraction)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS summaries (text TEXT PRIMARY KEY, uses INTEGER);
CREATE TABLE IF NOT EXISTS corrections (denies, subject, relation, object, reason, source, line);
"""
_COUNT_USE = "INSERT INTO summaries VALUES (?1, ?2) ON CONFLICT DO UPDATE SET uses = uses + ?2"

_encode_summary = lru_cache(maxsize=256)(codec.encode)  # the commits of a release have the same one


class Filed(NamedTuple):
    """An extraction, ready for the archive. No field holds a tab or a line end."""

    text: str
    summary: str
    tags: str

    @classmethod
    def of(cls, extraction: Extraction) -> "Filed":
        tags = sorted(reach.local_tags(extraction) | reach.release_tags(extraction))
        return cls(codec.encode(extraction), _encode_summary(reach.summary(extraction)), json.dumps(tags))

    def extraction(self) -> Extraction:
        return codec.decode(self.text)


class Archive:
    """A draft's archive, new or copied from the last generation. `close` keeps what was written."""

    def __init__(self, folder: Path) -> None:
        self._database = sqlite3.connect(folder / FILE_NAME)
        self._database.executescript(
            f"PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-32768; {_TABLES}"
        )

    def close(self) -> None:
        try:
            self._database.commit()
        finally:
            self._database.close()

    def add(self, source: str, filed: Filed) -> None:
        execute = self._database.execute
        number = execute("INSERT INTO extractions VALUES (NULL, ?, ?)", (source, filed.text)).lastrowid
        execute("INSERT INTO tags SELECT value, ? FROM json_each(?)", (number, filed.tags))
        execute(_COUNT_USE, (filed.summary, 1))

    def remove(self, source: str, extraction: Extraction) -> None:
        execute, filed = self._database.execute, Filed.of(extraction)
        (number,) = execute("SELECT id FROM extractions WHERE source = ?", (source,)).fetchone()
        execute("DELETE FROM extractions WHERE id = ?", (number,))
        execute(f"DELETE FROM tags WHERE extraction = ? AND tag {AMONG}", (number, filed.tags))
        execute(_COUNT_USE, (filed.summary, -1))
        execute("DELETE FROM summaries WHERE text = ? AND uses = 0", (filed.summary,))

    def extractions(self, sources: Iterable[str]) -> dict[str, Extraction]:
        found = self._database.execute(
            f"SELECT source, text FROM extractions WHERE source {AMONG}", (listed(sources),)
        )
        return {source: codec.decode(text) for source, text in found}

    def all_extractions(self) -> dict[str, Extraction]:
        found = self._database.execute("SELECT source, text FROM extractions")
        return {source: codec.decode(text) for source, text in found}

    def swap_corrections(self, corrections: Iterable[Correction]) -> list[Correction]:
        """Keep these, and return those that the last generation obeyed."""
        earlier = self._database.execute("SELECT * FROM corrections ORDER BY rowid").fetchall()
        self._database.execute("DELETE FROM corrections")
        self._database.executemany(
            "INSERT INTO corrections VALUES (?,?,?,?,?,?,?)", map(astuple, corrections)
        )
        return [Correction(bool(row[0]), row[1], Relation(row[2]), *row[3:]) for row in earlier]

    def sources_with(self, tags: Iterable[str]) -> set[str]:
        query = f"SELECT source FROM tags JOIN extractions ON id = extraction WHERE tag {AMONG}"
        return {source for (source,) in self._database.execute(query, (listed(tags),))}

    def summaries(self) -> list[str]:
        """Each once, encoded."""
        return [text for (text,) in self._database.execute("SELECT text FROM summaries ORDER BY text")]
