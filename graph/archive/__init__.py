"""What was extracted from each source, kept so that an update reads only what changed.

A source is filed in one *piece*, or in one for each release of a long document. The archive's tables stand in
the catalog's file, since the two share the texts.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from functools import lru_cache
from typing import NamedTuple

from changegraph.graph.archive import codec
from changegraph.graph.catalog import AMONG, listed
from changegraph.graph.catalog.texts import address
from changegraph.graph.resolution import reach
from changegraph.ontology.claims import Correction, Extraction, Piece
from changegraph.ontology.vocabulary import Relation

_TABLES = """
CREATE TABLE IF NOT EXISTS pieces (
    id INTEGER PRIMARY KEY, source TEXT, name TEXT, line INT, end_line INT, shift INT,
    first_text INT, texts INT, summary INT, memo TEXT, extraction TEXT
);
CREATE INDEX IF NOT EXISTS pieces_by_source ON pieces (source);
CREATE TABLE IF NOT EXISTS tags (tag TEXT, piece INT, PRIMARY KEY (tag, piece)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS summaries (id INTEGER PRIMARY KEY, uses INT, text TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS families (family TEXT, summary INT, PRIMARY KEY (family, summary)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS corrections (denies, subject, relation, object, reason, source, line);
CREATE TEMP TABLE new_tags (tag, piece);
"""

Position = tuple[str, int, int]  # a piece's source, first line and id: the order in which pieces are resolved


class Shift(NamedTuple):
    """Lines of a source that moved by some distance."""

    source: str
    first: int
    last: int
    distance: int


class Filed(NamedTuple):
    """A piece, ready for the archive. One that the archive has already tells only where it stands now."""

    name: str
    line: int
    end_line: int
    memo: str = ""
    extraction: str = ""
    texts: Sequence[str] = ()
    summary: str = ""
    tags: str = ""

    @classmethod
    def of(cls, piece: Piece) -> "Filed":
        if not (found := piece.extraction):
            return cls(piece.name, piece.line, piece.end_line)
        encoded = codec.encode(found, piece.name, piece.line)
        tags, summary = reach.tags_and_summary(found)
        place = piece.name, piece.line, piece.end_line
        return cls(*place, piece.memo, *encoded, _encoded_summary(summary), listed(sorted(tags)))


@lru_cache(maxsize=256)  # the commits of a release have the same one
def _encoded_summary(summary: Extraction) -> str:
    return codec.encode(summary)[0]


class Archive:
    """A draft's archive, new or copied from the last generation. Its extractions hold texts' addresses."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._execute, self._execute_many = database.execute, database.executemany
        database.executescript(_TABLES)
        # No id of a text is used again within one edit, so nothing filed anew equals what it replaces.
        self._next_text: int = self._execute("SELECT coalesce(max(id), 0) + 1 FROM texts").fetchone()[0]
        self._summary_ids: dict[str, int] = {}
        self._new_uses: Counter[int] = Counter()
        self.removed: dict[Position, Extraction] = {}
        self.added: dict[Position, Extraction] = {}
        self.shifts: list[Shift] = []

    def earlier_pieces(self, source: str) -> list[Piece]:
        """Those of a long document, without their extractions."""
        query = "SELECT name, line, end_line, memo FROM pieces WHERE source = ? AND name != '' ORDER BY line"
        return [Piece(None, *row) for row in self._execute(query, (source,))]

    def replace(self, source: str, pieces: Sequence[Filed]) -> None:
        """Make these the pieces of a source that may have had others."""
        query = "SELECT name, id, line, end_line FROM pieces WHERE source = ?"
        earlier = {row[0]: row[1:] for row in self._execute(query, (source,))}
        kept = [(earlier.pop(filed.name), filed) for filed in pieces if not filed.extraction]
        self._remove([number for number, *_ in earlier.values()])
        for (number, line, end_line), filed in kept:
            if distance := filed.line - line:
                moving = "UPDATE pieces SET line = line + ?1, end_line = end_line + ?1, shift = shift + ?1"
                self._execute(f"{moving} WHERE id = ?2", (distance, number))
            last = self.shifts[-1] if self.shifts else None
            if last and (last.source, last.distance) == (source, distance):
                self.shifts[-1] = last._replace(last=end_line)
            else:
                self.shifts.append(Shift(source, line, end_line, distance))
        self.add(source, (filed for filed in pieces if filed.extraction))

    def add(self, source: str, pieces: Iterable[Filed]) -> None:
        for filed in pieces:
            first_text, summary = self._store(filed.texts), self._summary_id(filed.summary)
            place = source, filed.name, filed.line, filed.end_line
            row = *place, first_text, len(filed.texts), summary, filed.memo, filed.extraction
            number = self._execute("INSERT INTO pieces VALUES (NULL,?,?,?,?,0,?,?,?,?,?)", row).lastrowid or 0
            self._execute("INSERT INTO new_tags SELECT value, ? FROM json_each(?)", (number, filed.tags))
            self._new_uses[summary] += 1
            self.added[source, filed.line, number] = codec.decode(filed.extraction, first_text)

    def swap_corrections(
        self, corrections: Sequence[Correction]
    ) -> tuple[list[Correction], list[Correction]]:
        """Keep these. Returns those of the last generation, and these, with addresses for reasons."""
        stored = self._execute("SELECT * FROM corrections ORDER BY rowid").fetchall()
        earlier = [Correction(bool(row[0]), row[1], Relation(row[2]), *row[3:]) for row in stored]
        self._execute_many("DELETE FROM texts WHERE id = ?", (each.reason.split()[:1] for each in earlier))
        self._execute("DELETE FROM corrections")
        filed = [replace(c, reason=address(self._store([c.reason]), 0, len(c.reason))) for c in corrections]
        self._execute_many("INSERT INTO corrections VALUES (?,?,?,?,?,?,?)", map(astuple, filed))
        return earlier, filed

    def settle(self) -> None:
        """Call this after the last edit, and before the tags are searched."""
        # A B-tree fills several times quicker in its own order.
        self._execute("INSERT INTO tags SELECT * FROM new_tags ORDER BY 1, 2")
        self._execute("DELETE FROM new_tags")
        uses = ((count, number) for number, count in self._new_uses.items())
        self._execute_many("UPDATE summaries SET uses = uses + ? WHERE id = ?", uses)

    def tidy(self) -> None:
        """Call this last: it forgets the summaries of the state before."""
        for number in (number for number, count in self._new_uses.items() if count < 0):
            unused = "DELETE FROM summaries WHERE id = ? AND uses = 0 RETURNING text"
            for (text,) in self._execute(unused, (number,)).fetchall():
                families = listed(reach.families_of(codec.decode(text)))
                self._execute(
                    f"DELETE FROM families WHERE summary = ? AND family {AMONG}", (number, families)
                )

    def pieces_with(self, tags: Iterable[str]) -> set[int]:
        return {row[0] for row in self._execute(f"SELECT piece FROM tags WHERE tag {AMONG}", (listed(tags),))}

    def extractions(self, ids: Iterable[int] | None = None) -> dict[Position, Extraction]:
        """Of these pieces, or of all."""
        condition, values = ("", []) if ids is None else (f"WHERE id {AMONG}", [listed(ids)])
        query = f"SELECT source, line, id, extraction, first_text, shift FROM pieces {condition}"
        return {row[:3]: codec.decode(*row[3:]) for row in self._execute(query, values)}

    def summaries(self, families: Iterable[str]) -> tuple[list[str], list[str]]:
        """The encoded summaries of these families, before the edit and after it."""
        chosen = f"SELECT summary FROM families WHERE family {AMONG}"
        query = f"SELECT id, uses, text FROM summaries WHERE id IN ({chosen}) ORDER BY text"
        found = self._execute(query, (listed(families),)).fetchall()
        before = [text for number, uses, text in found if uses - self._new_uses[number]]
        return before, [text for _, uses, text in found if uses]

    def _store(self, texts: Sequence[str]) -> int:
        first = self._next_text
        self._execute_many("INSERT INTO texts VALUES (?,?)", enumerate(texts, first))
        self._next_text += len(texts)
        return first

    def _summary_id(self, text: str) -> int:
        if text not in self._summary_ids:
            found = self._execute("SELECT id FROM summaries WHERE text = ?", (text,)).fetchone()
            adding = "INSERT INTO summaries VALUES (NULL, 0, ?) RETURNING id"
            (number,) = found or self._execute(adding, (text,)).fetchall()[0]
            families = () if found else reach.families_of(codec.decode(text))
            self._execute_many("INSERT INTO families VALUES (?,?)", ((name, number) for name in families))
            self._summary_ids[text] = number
        return self._summary_ids[text]

    def _remove(self, ids: Sequence[int]) -> None:
        for position, extraction in self.extractions(ids).items():
            self.removed[position], number = extraction, position[2]
            removing = "DELETE FROM pieces WHERE id = ? RETURNING first_text, texts, summary"
            ((first_text, texts, summary),) = self._execute(removing, (number,)).fetchall()
            self._execute("DELETE FROM texts WHERE id >= ?1 AND id < ?1 + ?2", (first_text, texts))
            tags = listed(reach.tags_and_summary(extraction)[0])
            self._execute(f"DELETE FROM tags WHERE piece = ? AND tag {AMONG}", (number, tags))
            self._new_uses[summary] -= 1


def in_order(extractions: dict[Position, Extraction]) -> list[Extraction]:
    return [extractions[position] for position in sorted(extractions)]
