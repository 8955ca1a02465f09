"""all-MiniLM-L6-v2 through ONNX Runtime: as published for passages, and with our change for questions."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any

import numpy as np

from changegraph.embeddings.encoders.base import Vectors
from changegraph.embeddings.encoders.tuned import tuned_model
from changegraph.language import minilm
from changegraph.language.hub import obtain

DIMENSIONS = 384
LONGEST_INPUT = 256  # tokens; the tokenizer's own file says 128, the model was published with 256
BATCH_TOKENS = 256  # larger batches leave the processor's cache and run slower


class OnnxEncoder:
    """For a question, all cores work on one batch. For indexing, each has its own, which wastes less."""

    def __init__(self, *, indexing: bool = False) -> None:
        self._indexing = indexing
        minilm.runtime()
        obtain(minilm.WEIGHTS, verify=False)
        # Opening the model releases the GIL, so the caller goes on with its own preparations.
        background = ThreadPoolExecutor(1)
        self._opening = background.submit(_for_passages if indexing else _for_questions)
        background.shutdown(wait=False)
        self._tokenizer = minilm.tokenizer()
        self._tokenizer.enable_truncation(LONGEST_INPUT)

    @cached_property
    def _other(self) -> Any:
        return _for_questions() if self._indexing else _for_passages()

    def encode_passages(self, texts: Sequence[str]) -> Vectors:
        with ThreadPoolExecutor(minilm.cores()) as threads:
            return self._encode(self._opening.result() if self._indexing else self._other, texts, threads.map)

    def encode_questions(self, texts: Sequence[str]) -> Vectors:
        return self._encode(self._other if self._indexing else self._opening.result(), texts, map)

    def _encode(self, session: Any, texts: Sequence[str], each: Callable[..., Iterator[Vectors]]) -> Vectors:
        rows = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts))]
        batches = list(_batches_by_length(rows))
        inputs = [[rows[index] for index in batch] for batch in batches]
        vectors = np.empty((len(rows), DIMENSIONS), dtype=np.float32)
        for batch, embedded in zip(batches, each(partial(_pooled, session), inputs), strict=True):
            vectors[batch] = embedded
        return vectors


def _for_passages() -> Any:
    return minilm.open_session(obtain(minilm.WEIGHTS, verify=True), threads=1)


def _for_questions() -> Any:
    from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidGraph, InvalidProtobuf

    opened = partial(minilm.open_session, threads=minilm.cores(), optimised=False)
    try:
        return opened(tuned_model())
    except (Fail, InvalidGraph, InvalidProtobuf):
        return opened(tuned_model(anew=True))


def _pooled(session: Any, rows: list[list[int]]) -> Vectors:
    tokens = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
    mask = np.zeros_like(tokens)
    for index, row in enumerate(rows):
        tokens[index, : len(row)] = row
        mask[index, : len(row)] = 1
    inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": np.zeros_like(tokens)}
    states = session.run(None, inputs)[0]
    sums = (states * mask[:, :, None].astype(np.float32)).sum(axis=1)
    unit: Vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return unit


def _batches_by_length(rows: list[list[int]]) -> Iterator[list[int]]:
    """Rows of like length go together, so that little work is spent on padding."""
    batch: list[int] = []
    for index in sorted(range(len(rows)), key=lambda index: len(rows[index])):
        if batch and (len(batch) + 1) * len(rows[index]) > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
