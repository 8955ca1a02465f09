"""all-MiniLM-L6-v2 through ONNX Runtime: the vectors of sentence-transformers, without torch."""

import os
from collections.abc import Iterator, Sequence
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
BATCH_TOKENS = 768  # larger batches leave the processor's cache and run slower


class OnnxEncoder:
    def __init__(self, *, indexing: bool = False) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidGraph, InvalidProtobuf
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(obtain(TOKENIZER, verify=True)))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(LONGEST_INPUT)
        try:
            self._session = _open_session(obtain(WEIGHTS, verify=indexing), optimise=indexing)
        except (Fail, InvalidGraph, InvalidProtobuf):
            self._session = _open_session(obtain(WEIGHTS, verify=True), optimise=indexing)

    def encode_passages(self, texts: Sequence[str]) -> Vectors:
        rows = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts))]
        vectors = np.empty((len(rows), DIMENSIONS), dtype=np.float32)
        for batch in _batches_by_length(rows):
            vectors[batch] = self._pool([rows[index] for index in batch])
        return vectors

    def encode_questions(self, texts: Sequence[str]) -> Vectors:
        return self.encode_passages(texts)

    def _pool(self, rows: list[list[int]]) -> Vectors:
        tokens = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
        mask = np.zeros_like(tokens)
        for index, row in enumerate(rows):
            tokens[index, : len(row)] = row
            mask[index, : len(row)] = 1
        inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": np.zeros_like(tokens)}
        states = self._session.run(None, inputs)[0]
        sums = (states * mask[:, :, None].astype(np.float32)).sum(axis=1)
        unit: Vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return unit


def _open_session(path: Path, *, optimise: bool) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Idle threads that spin starve FAISS and every other process on a small machine.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if hasattr(os, "sched_getaffinity"):  # ONNX Runtime counts the host's cores, not the container's
        options.intra_op_num_threads = min(len(os.sched_getaffinity(0)), 16)
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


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
