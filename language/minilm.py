"""all-MiniLM-L6-v2 in ONNX form, on which both search and the fitted reader build."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from changegraph.language.hub import HubFile, obtain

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
MOST_THREADS = 16


def tokenizer() -> Any:
    """It neither pads nor cuts, though its own file says to."""
    vocabulary = obtain(TOKENIZER, verify=True)
    from tokenizers import Tokenizer

    loaded = Tokenizer.from_file(str(vocabulary))
    loaded.no_padding()
    loaded.no_truncation()
    return loaded


def adapted(weights: Mapping[str, Any]) -> bytes:
    """With a change that we trained. The file is pinned, so each tensor goes by the offset of its bytes."""
    import numpy as np

    content = bytearray(obtain(WEIGHTS, verify=True).read_bytes())
    for name, values in weights.items():
        kind, _, offset = name.partition(".")
        if kind in ("left", "whole"):
            change = values.astype(np.float32)
            if kind == "left":
                change = change @ weights[f"right.{offset}"].astype(np.float32)
            np.frombuffer(content, "<f4", change.size, int(offset))[:] += change.ravel()
    return bytes(content)


def runtime() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    return onnxruntime


def open_session(model: Path | bytes, *, threads: int, optimised: bool = True) -> Any:
    """Optimising takes longer than it saves on one question."""
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Idle threads that spin starve FAISS and every other process on a small machine.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.intra_op_num_threads = threads
    if not optimised:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def cores() -> int:
    """ONNX Runtime would count the host's, not the container's."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, MOST_THREADS)
