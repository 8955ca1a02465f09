"""all-MiniLM-L6-v2 through ONNX Runtime: the vectors of sentence-transformers, without torch."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from changegraph.embeddings.encoders.base import Vectors
from changegraph.embeddings.encoders.hub import HubFile, obtain

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER = HubFile(
    _REPOSITORY,
    _REVISION,
    "tokenizer.json",
    711_661,
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
)
WEIGHTS = HubFile(
    _REPOSITORY,
    _REVISION,
    "onnx/model.onnx",
    90_387_606,
    "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
)
DIMENSIONS = 384
LONGEST_INPUT = 256  # tokens; the tokenizer's own file says 128, the model was published with 256
BATCH_TOKENS = 256  # larger batches leave the processor's cache and run slower
MOST_THREADS = 16


class OnnxEncoder:
    """For a question, all cores work on one batch. For indexing, each has its own, which wastes less."""

    def __init__(self, *, indexing: bool = False) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        self._indexing = indexing
        vocabulary = obtain(TOKENIZER, verify=True)
        self._open = _opener(indexing=indexing)
        # Opening the model releases the GIL, so the caller goes on with its own preparations.
        background = ThreadPoolExecutor(1)
        self._opening = background.submit(self._open, obtain(WEIGHTS, verify=indexing))
        background.shutdown(wait=False)

        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(vocabulary))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(LONGEST_INPUT)

    @cached_property
    def _session(self) -> Any:
        from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidGraph, InvalidProtobuf

        try:
            return self._opening.result()
        except (Fail, InvalidGraph, InvalidProtobuf):
            return self._open(obtain(WEIGHTS, verify=True))

    def encode_passages(self, texts: Sequence[str]) -> Vectors:
        rows = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts))]
        batches = list(_batches_by_length(rows))
        inputs = [[rows[index] for index in batch] for batch in batches]
        embed = partial(_pooled, self._session)
        vectors = np.empty((len(rows), DIMENSIONS), dtype=np.float32)
        with ThreadPoolExecutor(_cores()) as threads:
            each = threads.map if self._indexing else map
            for batch, embedded in zip(batches, each(embed, inputs), strict=True):
                vectors[batch] = embedded
        return vectors

    def encode_questions(self, texts: Sequence[str]) -> Vectors:
        return self.encode_passages(texts)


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


def _cores() -> int:
    """ONNX Runtime would count the host's, not the container's."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, MOST_THREADS)


def _opener(*, indexing: bool) -> Callable[[Path], Any]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Idle threads that spin starve FAISS and every other process on a small machine.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.intra_op_num_threads = 1 if indexing else _cores()
    if not indexing:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return lambda path: onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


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
