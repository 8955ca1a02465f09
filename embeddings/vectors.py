"""Embedding excerpts, newest first, and writing their index."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from changegraph.embeddings.cache import VectorCache, digest, is_damage
from changegraph.embeddings.encoders import DEFAULT_MODEL, Encoder, load_encoder
from changegraph.embeddings.windows import windows
from changegraph.ontology import keys, versions
from changegraph.ontology.records import Excerpt

VECTORS_FILE = "vectors.faiss"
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
    how many are done, and of how many. With no vector at all, no file is written.
    """
    texts: dict[bytes, str] = {}
    owners: dict[bytes, list[int]] = {}
    for excerpt_id, excerpt in sorted(excerpts, key=_age, reverse=True):
        for text in windows(excerpt):
            key = digest(text)
            texts[key] = text
            owners.setdefault(key, []).append(excerpt_id)

    def attempt() -> VectorCounts:
        with closing(VectorCache(cache_path, model or DEFAULT_MODEL)) as cache:
            found = {key: vector for key, vector in cache.vectors() if key in texts}
            missing = [key for key in texts if key not in found][:most]
            if missing:
                encoder = load_encoder(model, indexing=True)
                found |= _embed({key: texts[key] for key in missing}, encoder, cache, progress)
        rows = sorted((excerpt_id, vector) for key, vector in found.items() for excerpt_id in owners[key])
        if rows:
            from changegraph.embeddings.neighbours import write_index

            write_index(folder / VECTORS_FILE, rows)
        return VectorCounts(len(rows), len(missing), len(texts) - len(found))

    try:
        return attempt()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        cache_path.unlink()
        return attempt()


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
    release = keys.parse(excerpt.release) if excerpt.release else None
    return excerpt.date or "", versions.order(release.name if release else "")
