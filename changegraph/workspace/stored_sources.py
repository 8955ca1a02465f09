"""The text of every source, kept so that any release can extract again without the originals."""

import heapq
import sqlite3
from collections.abc import ItemsView, Iterable, Iterator, Mapping, ValuesView
from contextlib import closing
from itertools import starmap
from operator import attrgetter
from pathlib import Path
from typing import Any

from changegraph.ontology.sources import Source
from changegraph.workspace.manifest import DamageError

FILE_NAME = "sources.sqlite"
TAXONOMY = "taxonomy"  # the kind of a source that extends the taxonomy

_TABLE = """
CREATE TABLE IF NOT EXISTS sources (
    name TEXT PRIMARY KEY, text TEXT, kind TEXT, project TEXT, home TEXT, origin TEXT
);
CREATE INDEX IF NOT EXISTS sources_as_listed ON sources (coalesce(origin, name), kind);
"""
_MOST_LOOKUPS = 200  # after which reading all sources at once is quicker


class StoredSources:
    def __init__(self, folder: Path) -> None:
        self._uri = f"{(folder / FILE_NAME).resolve().as_uri()}?immutable=1"

    def all(self) -> dict[str, Source]:
        return {row[0]: Source(*row) for row in self._query("SELECT * FROM sources")}

    def each(self) -> Iterator[Source]:
        """By name, a few at a time."""
        last = ""
        while page := self._query("SELECT * FROM sources WHERE name > ? ORDER BY name LIMIT 500", last):
            yield from starmap(Source, page)
            last = page[-1][0]

    def of_kind(self, kind: str) -> list[Source]:
        return list(starmap(Source, self._query("SELECT * FROM sources WHERE kind = ? ORDER BY name", kind)))

    def get(self, name: str) -> Source | None:
        found = self._query("SELECT * FROM sources WHERE name = ?", name)
        return Source(*found[0]) if found else None

    def count(self) -> int:
        return int(self._query("SELECT count(*) FROM sources")[0][0])

    def listing(self) -> dict[str, str]:
        """The kind of each file and repository, by the name that users know it by."""
        return dict(
            self._query("SELECT coalesce(origin, name), min(kind) FROM sources GROUP BY 1 ORDER BY 1")
        )

    def _query(self, sql: str, *parameters: str) -> list[Any]:
        try:
            with closing(sqlite3.connect(self._uri, uri=True)) as database:
                return database.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise DamageError(FILE_NAME, f"is damaged ({error})") from error


class EditedSources(Mapping[str, Source]):
    """The stored sources as an edit leaves them. They are all read only if someone goes through them."""

    def __init__(self, stored: StoredSources | None) -> None:
        self._stored = stored
        self._all: dict[str, Source] | None = None if stored else {}
        self._lookups = 0
        self.changes: dict[str, Source | None] = {}  # None for one that is removed
        self.replaced: dict[str, Source | None] = {}  # what stood under each of those names

    def put(self, name: str, source: Source | None) -> None:
        earlier = self.replaced[name] if name in self.replaced else self.get(name)
        if source == earlier:
            self.changes.pop(name, None)
            self.replaced.pop(name, None)
        else:
            self.changes[name], self.replaced[name] = source, earlier
        if self._all is not None:
            _apply(self._all, {name: source})

    def drained(self) -> Iterator[Source]:
        """Every source, by name, for the last time: a long history's memory is needed for its graph."""
        changes, self.changes, self.replaced, self._all = self.changes, {}, {}, None
        kept = (
            source for source in (self._stored.each() if self._stored else ()) if source.name not in changes
        )
        edited = filter(None, map(changes.get, sorted(changes)))
        yield from heapq.merge(kept, edited, key=attrgetter("name"))

    def __getitem__(self, name: str) -> Source:
        self._lookups += 1
        if self._all is not None or not self._stored or self._lookups > _MOST_LOOKUPS:
            return self._read_all()[name]
        if source := self.changes[name] if name in self.changes else self._stored.get(name):
            return source
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._read_all())

    def __len__(self) -> int:
        return len(self._read_all())

    def items(self) -> ItemsView[str, Source]:
        return self._read_all().items()

    def values(self) -> ValuesView[Source]:
        return self._read_all().values()

    def _read_all(self) -> dict[str, Source]:
        if self._all is None:
            self._all = self._stored.all() if self._stored else {}
            _apply(self._all, self.changes)
        return self._all


def write_sources(folder: Path, sources: Iterable[Source], gone: Iterable[str] = ()) -> None:
    """Into a new file, or into the copy of an earlier one that `folder` holds."""
    with closing(sqlite3.connect(folder / FILE_NAME)) as database:
        database.executescript(
            f"PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA secure_delete=ON; {_TABLE}"
        )
        database.executemany("DELETE FROM sources WHERE name = ?", ((name,) for name in gone))
        database.executemany("INSERT INTO sources VALUES (?,?,?,?,?,?)", map(_row, sources))
        database.commit()


def _row(source: Source) -> tuple[str | None, ...]:
    return source.name, source.text, source.kind, source.project, source.home, source.origin


def listed_name(source: Source) -> str:
    return source.origin or source.name


def _apply(sources: dict[str, Source], changes: Mapping[str, Source | None]) -> None:
    for name, source in changes.items():
        if source:
            sources[name] = source
        else:
            sources.pop(name, None)
