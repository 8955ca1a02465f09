"""Embedding excerpts, newest first, and writing their index."""

import sqlite3
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from changegraph.embeddings.backlog import BACKLOG_FILE, update_backlog
from changegraph.embeddings.cache import VectorCache, digest, is_damage
from changegraph.embeddings.encoders import DEFAULT_MODEL, Encoder, load_encoder
from changegraph.embeddings.windows import windows
from changegraph.ontology import keys, versions
from changegraph.ontology.records import Excerpt

VECTORS_FILE = "vectors.faiss"
VECTOR_FILES = frozenset({VECTORS_FILE, BACKLOG_FILE})
TEXTS_PER_COMMIT = 256

Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class VectorCounts:
    vectors: int  # in the index
    embedded: int  # texts embedded by this call
    pending: int  # texts still without a vector


def write_vectors(
    folder: Path,
    excerpts: Sequence[tuple[int, Excerpt]],
    model: str | None,
    cache_path: Path,
    progress: Progress | None = None,
    *,
    most: int | None = None,
) -> VectorCounts:
    """Embed what the cache lacks, then index every excerpt that has vectors.

    `most` caps the texts embedded now; with 0, or with nothing new, no model is loaded. `progress` is told
    how many are done, and of how many. With no vector at all, no index is written.
    """
    for name in VECTOR_FILES:
        (folder / name).unlink(missing_ok=True)
    return patch_vectors(folder, (), excerpts, model, cache_path, progress, most=most)


def patch_vectors(
    folder: Path,
    gone: Collection[int],
    excerpts: Sequence[tuple[int, Excerpt]],
    model: str | None,
    cache_path: Path,
    progress: Progress | None = None,
    *,
    most: int | None = None,
) -> VectorCounts:
    """Like `write_vectors`, on the copies of earlier `VECTOR_FILES` that `folder` holds."""
    texts: dict[bytes, str] = {}
    owners: dict[bytes, list[int]] = {}
    for excerpt_id, excerpt in sorted(excerpts, key=_age, reverse=True):
        for text in windows(excerpt):
            key = digest(text)
            texts[key] = text
            owners.setdefault(key, []).append(excerpt_id)

    def attempt() -> tuple[dict[bytes, bytes], int]:
        with closing(VectorCache(cache_path, model or DEFAULT_MODEL)) as cache:
            found = dict(cache.vectors(texts))
            missing = [key for key in texts if key not in found][:most]
            if missing:
                encoder = load_encoder(model, indexing=True)
                found |= _embed({key: texts[key] for key in missing}, encoder, cache, progress)
        return found, len(missing)

    try:
        found, embedded = attempt()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        cache_path.unlink()
        found, embedded = attempt()
    replaced = {*gone, *(excerpt_id for excerpt_id, _ in excerpts)}
    rows = sorted((excerpt_id, vector) for key, vector in found.items() for excerpt_id in owners[key])
    waiting = ((excerpt_id, key) for key in texts if key not in found for excerpt_id in owners[key])
    pending = update_backlog(folder, replaced, waiting)
    return VectorCounts(_index(folder / VECTORS_FILE, replaced, rows), embedded, pending)


def _index(path: Path, replaced: Collection[int], rows: Sequence[tuple[int, bytes]]) -> int:
    if not (rows or path.exists()):
        return 0
    from changegraph.embeddings.neighbours import patch_index, write_index

    if path.exists():
        return patch_index(path, replaced, rows)
    write_index(path, rows)
    return len(rows)


def _embed(
    texts: dict[bytes, str], encoder: Encoder, cache: VectorCache, progress: Progress | None
) -> dict[bytes, bytes]:
    order = list(texts)
    embedded: dict[bytes, bytes] = {}
    for start in range(0, len(order), TEXTS_PER_COMMIT):
        if progress:
            progress(start, len(order))
        batch = order[start : start + TEXTS_PER_COMMIT]
        rows = encoder.encode_passages([texts[key] for key in batch])
        vectors = {key: row.tobytes() for key, row in zip(batch, rows, strict=True)}
        cache.add(vectors.items())
        embedded |= vectors
    if progress:
        progress(len(order), len(order))
    return embedded


def _age(pair: tuple[int, Excerpt]) -> tuple[str, versions.VersionOrder]:
    _, excerpt = pair
    return excerpt.date or "", _release_order(excerpt.release)


@lru_cache(maxsize=1024)
def _release_order(key: str | None) -> versions.VersionOrder:
    release = keys.parse(key) if key else None
    return versions.order(release.name if release else "")
