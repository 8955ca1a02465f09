"""Embedding excerpts, newest first, and writing their index."""

from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from changegraph.embeddings.backlog import BACKLOG_FILE, Backlog
from changegraph.embeddings.cache import VectorCache, digest
from changegraph.embeddings.encoders import DEFAULT_MODEL, Encoder, load_encoder, prefixes
from changegraph.embeddings.windows import windows
from changegraph.ontology import keys, versions
from changegraph.ontology.records import Excerpt

VECTORS_FILE = "vectors.faiss"
VECTOR_FILES = frozenset({VECTORS_FILE, BACKLOG_FILE})
TEXTS_PER_COMMIT = 256

_EXCERPTS_AT_ONCE = 2_000  # their windows must fit among the parameters of one SQL statement

Age = tuple[str, versions.VersionOrder]
Embed = Callable[[list[str]], list[bytes]]


def _one_by_one(embed: Embed, batches: Iterable[list[str]]) -> Generator[list[bytes], None, None]:
    yield from map(embed, batches)


class Embedding(NamedTuple):
    """How to embed what the cache lacks. `progress` is told how many texts are done, and of how many."""

    progress: Callable[[int, int], None] = lambda done, total: None
    executor: Callable[[Embed, Iterable[list[str]]], Generator[list[bytes], None, None]] = _one_by_one


@dataclass(frozen=True, slots=True)
class VectorCounts:
    vectors: int  # in the index
    embedded: int  # texts embedded by this call
    pending: int  # texts still without a vector


def write_vectors(
    folder: Path,
    excerpts: Iterable[tuple[int, Excerpt]],
    model: str | None,
    cache_path: Path,
    embedding: Embedding | None = None,
) -> VectorCounts:
    """Index every excerpt that has vectors; with none at all, no index is written.

    Without `embedding`, or with nothing new, no model is loaded.
    """
    for name in VECTOR_FILES:
        (folder / name).unlink(missing_ok=True)
    return patch_vectors(folder, (), excerpts, model, cache_path, embedding)


def patch_vectors(
    folder: Path,
    gone: Collection[int],
    excerpts: Iterable[tuple[int, Excerpt]],
    model: str | None,
    cache_path: Path,
    embedding: Embedding | None = None,
) -> VectorCounts:
    """Like `write_vectors`, on the copies of earlier `VECTOR_FILES` that `folder` holds."""
    rows: list[tuple[int, bytes]] = []
    owners: dict[str, list[int]] = {}  # of each text that is to be embedded
    ages: dict[str, Age] = {}
    with (
        closing(VectorCache(cache_path, _cached_as(model))) as cache,
        closing(Backlog(folder)) as backlog,
    ):
        backlog.remove(gone)
        unseen = iter(excerpts)
        while some := list(islice(unseen, _EXCERPTS_AT_ONCE)):
            wanted = [(number, each, text, digest(text)) for number, each in some for text in windows(each)]
            found = cache.vectors({key for *_, key in wanted})
            rows += ((number, found[key]) for number, *_, key in wanted if key in found)
            missing = [each for each in wanted if each[-1] not in found]
            backlog.add(() if embedding else ((number, key) for number, *_, key in missing))
            for number, excerpt, text, _ in missing if embedding else ():
                owners.setdefault(text, []).append(number)
                ages[text] = max(age := _age(excerpt), ages.get(text, age))
        if embedding and owners:
            newest_first = sorted(owners, key=lambda text: (ages[text], text), reverse=True)
            embedded = _embed(newest_first, _Embedder(model), cache, embedding)
            rows += ((number, vector) for text, vector in embedded.items() for number in owners[text])
        pending = backlog.commit()
    return VectorCounts(_index(folder / VECTORS_FILE, gone, sorted(rows)), len(owners), pending)


def _cached_as(model: str | None) -> str:
    """A stored workspace may hold vectors that were made without the model's prefix."""
    return " ".join((model or DEFAULT_MODEL, *(prefixes(model) or ())[1:]))


class _Embedder:
    """The model is loaded where it is first used. A worker keeps its own from one batch to the next."""

    def __init__(self, model: str | None) -> None:
        self._model = model

    def __call__(self, texts: list[str]) -> list[bytes]:
        return [row.tobytes() for row in self._encoder.encode_passages(texts)]

    def __reduce__(self) -> tuple[object, ...]:
        return _kept_embedder, (self._model,)

    @cached_property
    def _encoder(self) -> Encoder:
        return load_encoder(self._model, indexing=True)


@lru_cache(maxsize=1)
def _kept_embedder(model: str | None) -> _Embedder:
    return _Embedder(model)


def _embed(texts: list[str], embed: Embed, cache: VectorCache, embedding: Embedding) -> dict[str, bytes]:
    batches = [texts[start : start + TEXTS_PER_COMMIT] for start in range(0, len(texts), TEXTS_PER_COMMIT)]
    embedded: dict[str, bytes] = {}
    embedding.progress(0, len(texts))
    with closing(embedding.executor(embed, batches)) as done:
        for batch, vectors in zip(batches, done, strict=True):
            cache.add(list(zip(map(digest, batch), vectors, strict=True)))
            embedded.update(zip(batch, vectors, strict=True))
            embedding.progress(len(embedded), len(texts))
    return embedded


def _index(path: Path, gone: Collection[int], rows: Sequence[tuple[int, bytes]]) -> int:
    if not (rows or path.exists()):
        return 0
    from changegraph.embeddings.neighbours import patch_index, write_index

    if path.exists():
        return patch_index(path, gone, rows)
    write_index(path, rows)
    return len(rows)


def _age(excerpt: Excerpt) -> Age:
    return excerpt.date or "", _release_order(excerpt.release)


@lru_cache(maxsize=1024)
def _release_order(key: str | None) -> versions.VersionOrder:
    release = keys.parse(key) if key else None
    return versions.order(release.name if release else "")
