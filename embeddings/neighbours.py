"""The FAISS index: exact while it is small, quantised and then partitioned as it grows."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from math import isqrt
from pathlib import Path
from typing import Any

import faiss
import numpy as np

from changegraph.embeddings.encoders.base import Vectors
from changegraph.errors import WorkspaceError

MOST_EXACT = 20_000
MOST_SCANNED = 400_000
MOST_GROWTH = 0.25
PROBED_SHARE = 3  # one partition in so many is searched
TRAINING_ROWS_PER_PARTITION = 50
HITS_PER_EXCERPT = 3  # an excerpt has several vectors, so more are fetched than asked for


def layout(count: int) -> str:
    """The FAISS factory string for so many vectors."""
    if count <= MOST_EXACT:
        return "IDMap,Flat"
    return "IDMap,SQ8" if count <= MOST_SCANNED else f"IVF{isqrt(count)},SQ8"


def write_index(path: Path, rows: Sequence[tuple[int, bytes]], factory: str | None = None) -> None:
    """Index (excerpt id, float32 vector) pairs. An id may have several vectors."""
    vectors, ids = _arrays(rows)
    index = faiss.index_factory(vectors.shape[1], factory or layout(len(rows)), faiss.METRIC_INNER_PRODUCT)
    if partitioned := faiss.try_extract_index_ivf(index):
        partitioned.nprobe = max(1, partitioned.nlist // PROBED_SHARE)
        partitioned.cp.max_points_per_centroid = TRAINING_ROWS_PER_PARTITION
    index.train(vectors)
    index.add_with_ids(vectors, ids)
    _save(path, index)


def patch_index(path: Path, gone: Collection[int], rows: Sequence[tuple[int, bytes]]) -> int:
    """Remove some ids from the index at `path`, then add rows. Returns its size; an empty one is deleted."""
    index: Any = faiss.deserialize_index(np.fromfile(path, dtype=np.uint8))
    index.remove_ids(np.fromiter(gone, dtype=np.int64))
    if rows:
        index.add_with_ids(*_arrays(rows))
    if index.ntotal:
        _save(path, index)
    else:
        path.unlink()
    return int(index.ntotal)


def can_grow(count: int, added: int) -> bool:
    """Whether an index of `count` vectors can take more and keep its layout and its training."""
    crosses = any(count <= bound < count + added for bound in (MOST_EXACT, MOST_SCANNED))
    return added <= count * MOST_GROWTH and not crosses


def _arrays(rows: Sequence[tuple[int, bytes]]) -> tuple[Vectors, Any]:
    vectors = np.frombuffer(b"".join(vector for _, vector in rows), dtype=np.float32).reshape(len(rows), -1)
    return vectors, np.array([excerpt_id for excerpt_id, _ in rows], dtype=np.int64)


def _save(path: Path, index: Any) -> None:
    # Python writes the file: FAISS cannot open every path, and hides a full disk.
    path.write_bytes(faiss.serialize_index(index).data)


@contextmanager
def _one_thread() -> Iterator[None]:
    """One question is one thread's work. OpenMP's others would only spin, and be waited for."""
    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)  # for the calling thread alone
    try:
        yield
    finally:
        faiss.omp_set_num_threads(threads)


class VectorIndex:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._mapped = np.memmap(path, dtype=np.uint8, mode="r")
            reader = faiss.ZeroCopyIOReader(faiss.swig_ptr(self._mapped), self._mapped.size)  # type: ignore[attr-defined]
            self._index = faiss.read_index(reader)
        except (OSError, ValueError, RuntimeError, MemoryError) as error:
            raise self._damaged() from error

    def nearest(self, vector: Vectors, limit: int, among: Collection[int] | None = None) -> dict[int, float]:
        """Excerpt ids with the cosine of their best window, best first. Within `among` none is missed."""
        if vector.shape[-1] != self._index.d:
            raise self._damaged()
        if among is not None and not among:
            return {}
        selector = None if among is None else faiss.IDSelectorBatch(np.fromiter(among, dtype=np.int64))
        question, fetched = vector.reshape(1, -1), limit * HITS_PER_EXCERPT
        while True:
            with _one_thread():
                cosines, ids = self._index.search(question, fetched, params=self._narrowed(selector))
            best: dict[int, float] = {}
            for excerpt_id, cosine in zip(ids[0].tolist(), cosines[0].tolist(), strict=True):
                if excerpt_id != -1 and len(best) < limit:
                    best.setdefault(excerpt_id, cosine)
            if len(best) == limit or ids[0][-1] == -1:
                return best
            fetched *= HITS_PER_EXCERPT

    def _narrowed(self, selector: Any) -> Any:
        if selector is None:
            return None
        if partitioned := faiss.try_extract_index_ivf(self._index):
            parameters: Any = faiss.SearchParametersIVF()
            parameters.nprobe = partitioned.nlist
        else:
            parameters = faiss.SearchParameters()
        parameters.sel = selector
        return parameters

    def _damaged(self) -> WorkspaceError:
        return WorkspaceError(f"The vector index {self._path} is damaged. Run `changegraph rebuild`.")
