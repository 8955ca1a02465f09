"""The keyword index: SQLite FTS5 over the terms of each excerpt."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from typing import Any

from changegraph.embeddings.words import terms
from changegraph.errors import WorkspaceError
from changegraph.ontology.records import Excerpt

KEYWORDS_FILE = "keywords.sqlite"
EVERY = -1  # as a limit
LONGEST_CODE = 2_000

_UNJOURNALLED = "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;"

# Excerpt ids are hashes; FTS5 is much smaller and faster with consecutive row numbers.
_SCHEMA = """
CREATE TABLE excerpts (row INTEGER PRIMARY KEY, id INTEGER UNIQUE, body TEXT, context TEXT, length INTEGER);
CREATE VIRTUAL TABLE search USING fts5(
    body, context, content=excerpts, content_rowid=row, tokenize="ascii tokenchars '_'"
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(search, row);
CREATE TABLE totals (excerpts INTEGER, mean_length REAL);
"""
_INSERT = "INSERT INTO excerpts(id, body, context, length) VALUES (?, ?, ?, ?)"
_ROWS_OF = "SELECT row FROM excerpts WHERE id IN (SELECT value FROM json_each(?))"

Numbered = tuple[int, Excerpt]


@dataclass(frozen=True, slots=True)
class Terms:
    """An excerpt's terms in order, parted and enclosed by spaces."""

    body: str
    context: str  # its headings and code
    length: int


@contextmanager
def writing_keywords(folder: Path) -> Iterator[Callable[[Iterable[Numbered]], Iterator[Numbered]]]:
    """Gives a filter that indexes the excerpts which pass through it, so one pass serves both indexes."""
    (folder / KEYWORDS_FILE).unlink(missing_ok=True)
    with closing(sqlite3.connect(folder / KEYWORDS_FILE)) as database, database:
        database.executescript(f"{_UNJOURNALLED} {_SCHEMA}")

        def indexed(excerpts: Iterable[Numbered]) -> Iterator[Numbered]:
            for each in excerpts:
                database.execute(_INSERT, _row(*each))
                yield each

        yield indexed
        _index_rows(database, after=0)


def patch_keywords(folder: Path, gone: Collection[int], new: Iterable[Numbered]) -> None:
    """Change the copy of an earlier index that `folder` holds."""
    with closing(sqlite3.connect(folder / KEYWORDS_FILE)) as database, database:
        database.executescript(_UNJOURNALLED)
        ids = [(excerpt_id,) for excerpt_id in gone]
        database.executemany(
            "INSERT INTO search(search, rowid, body, context) "
            "SELECT 'delete', row, body, context FROM excerpts WHERE id = ?",
            ids,
        )
        database.executemany("DELETE FROM excerpts WHERE id = ?", ids)
        (last,) = database.execute("SELECT coalesce(max(row), 0) FROM excerpts").fetchone()
        database.executemany(_INSERT, starmap(_row, new))
        _index_rows(database, after=last)


def _index_rows(database: sqlite3.Connection, after: int) -> None:
    database.execute(
        "INSERT INTO search(rowid, body, context) SELECT row, body, context FROM excerpts WHERE row > ?",
        (after,),
    )
    database.execute("DELETE FROM totals")
    database.execute("INSERT INTO totals SELECT count(*), coalesce(avg(length), 0) FROM excerpts")


def _row(excerpt_id: int, excerpt: Excerpt) -> tuple[int, str, str, int]:
    body = terms(excerpt.text)
    code = " ".join(sample.text for sample in excerpt.code)[:LONGEST_CODE]
    context = terms(" ".join((*excerpt.headings, code)))
    return excerpt_id, f" {' '.join(body)} ", f" {' '.join(context)} ", len(body)


class KeywordIndex:
    def __init__(self, folder: Path, within: Collection[int] | None = None) -> None:
        self._path = folder / KEYWORDS_FILE
        try:
            self._database = sqlite3.connect(
                f"{self._path.resolve().as_uri()}?immutable=1&mode=ro", uri=True, check_same_thread=False
            )
        except sqlite3.DatabaseError as error:
            raise self._damaged() from error
        weakref.finalize(self, self._database.close).atexit = False  # a thread may be reading then
        self._lock = threading.Lock()
        self._frequencies: dict[str, int] = {}
        self._by_initial: dict[str, list[tuple[str, int]]] = {}
        totals = self._rows("SELECT excerpts, mean_length FROM totals")
        if not totals:
            raise self._damaged()
        self.size: int = totals[0][0]
        self.mean_length: float = totals[0][1] or 1.0
        self._within = "" if within is None else "AND +rowid IN within"
        if within is not None:
            self.size = len(within)
            self._rows("PRAGMA temp_store=MEMORY")
            self._rows("CREATE TEMP TABLE within (row INTEGER PRIMARY KEY)")
            self._rows(f"INSERT INTO within {_ROWS_OF}", json.dumps(list(within)))

    def frequency(self, term: str) -> int:
        """How many excerpts hold this term, or these terms in a row."""
        if term not in self._frequencies:
            if " " in term or self._within:
                rows = self._rows(
                    f"SELECT count(*) FROM search WHERE search MATCH ? {self._within}", _quoted(term)
                )
            else:
                rows = self._rows("SELECT doc FROM vocabulary WHERE term = ?", term)
            if not rows or not rows[0][0]:
                return 0  # not remembered, so that the memory cannot outgrow the vocabulary
            self._frequencies[term] = rows[0][0]
        return self._frequencies[term]

    def terms_starting(self, prefix: str) -> dict[str, int]:
        """The known terms with this prefix, and their frequencies."""
        query = "SELECT term, doc FROM vocabulary WHERE term >= ? AND term < ?"
        rows = self._by_initial.get(prefix) or self._rows(query, prefix, prefix + "\U0010ffff")
        if rows and len(prefix) == 1:  # counting these reads a good part of the index
            self._by_initial[prefix] = rows
        return dict(rows)

    def holding_any(
        self, wanted: Iterable[str], limit: int, among: Collection[int] | None = None
    ) -> list[int]:
        """The ids of the best excerpts by BM25 that hold one of these terms."""
        return self._best(" OR ".join(map(_quoted, wanted)), limit, among)

    def holding_all(
        self, groups: Iterable[Iterable[str]], limit: int, among: Collection[int] | None = None
    ) -> list[int]:
        """The ids of the best excerpts by BM25 that hold a term of each group."""
        return self._best(
            " AND ".join(f"({' OR '.join(map(_quoted, group))})" for group in groups), limit, among
        )

    def terms_of(self, ids: Iterable[int]) -> dict[int, Terms]:
        query = "SELECT id, body, context, length FROM excerpts WHERE id IN (SELECT value FROM json_each(?))"
        return {row[0]: Terms(*row[1:]) for row in self._rows(query, json.dumps(list(ids)))}

    def _best(self, expression: str, limit: int, among: Collection[int] | None) -> list[int]:
        if not expression:
            return []
        # The plus keeps SQLite from running the whole search once for each allowed row.
        allowed = f"AND +rowid IN ({_ROWS_OF})"
        query = f"""
            SELECT id FROM (
                SELECT rowid AS row, bm25(search, 1.0, 0.5) AS cost FROM search
                WHERE search MATCH ? {self._within if among is None else allowed} ORDER BY cost LIMIT ?
            ) JOIN excerpts USING (row) ORDER BY cost, id"""
        narrowing = () if among is None else (json.dumps(list(among)),)
        return [row[0] for row in self._rows(query, expression, *narrowing, limit)]

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._damaged() from error

    def _damaged(self) -> WorkspaceError:
        return WorkspaceError(f"The keyword index {self._path} is damaged. Run `changegraph rebuild`.")


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'
