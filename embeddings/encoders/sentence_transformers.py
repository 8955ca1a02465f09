"""Any model of the sentence-transformers library, on a GPU where there is one."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from changegraph.embeddings.encoders.base import Vectors
from changegraph.errors import MissingExtraError, ModelError
from changegraph.language.hub import cache_folder, check_reachable

RERANKING_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"


class LibraryEncoder:
    def __init__(self, name: str, prefixes: tuple[str, str] | None = None) -> None:
        self._model = _load(_library(f"The model {name}").SentenceTransformer, name, _is_described(name))
        if prefixes:
            self._model.prompts.update(zip(("query", "document"), prefixes, strict=True))

    def encode_passages(self, texts: Sequence[str]) -> Vectors:
        rows = self._model.encode_document(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(rows, dtype=np.float32)

    def encode_questions(self, texts: Sequence[str]) -> Vectors:
        rows = self._model.encode_query(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(rows, dtype=np.float32)


class Reranker:
    """A cross-encoder, which reads a question and a passage together."""

    def __init__(self) -> None:
        self._model = _load(_library("Reranking").CrossEncoder, RERANKING_MODEL)

    def score(self, question: str, passages: Sequence[str]) -> list[float]:
        """A logit for each passage; higher is better."""
        pairs = [(question, passage) for passage in passages]
        return [float(score) for score in self._model.predict(pairs, show_progress_bar=False)]


def _library(purpose: str) -> Any:
    try:
        import sentence_transformers
    except ImportError as error:
        raise MissingExtraError(purpose, "sentence-transformers") from error
    import_module("transformers.utils.logging").disable_progress_bar()
    return sentence_transformers


def _is_described(name: str) -> bool:
    """Another library may have cached only the weights, which would then be pooled and cut by defaults."""
    from huggingface_hub import try_to_load_from_cache

    try:
        return Path(name).exists() or try_to_load_from_cache(_repository(name), "modules.json") is not None
    except ValueError:  # no name on the hub, which loading then says
        return True


def _repository(name: str) -> str:
    return name if "/" in name else f"sentence-transformers/{name}"


def _load(model_class: Any, name: str, may_be_whole: bool = True) -> Any:
    """From the disk if it is there whole; the network is the second resort."""
    from safetensors import SafetensorError

    faults = (OSError, ValueError, TypeError, RuntimeError, SafetensorError)
    try:
        if may_be_whole:
            return model_class(name, local_files_only=True)
    except faults as error:
        if Path(name).exists() or Path(name).is_absolute():
            raise ModelError(
                f"{name} holds no model that sentence-transformers can load. Name the folder that a model "
                "was saved to, or a model on the Hugging Face hub."
            ) from error
    check_reachable(_repository(name), "config.json")
    try:
        return model_class(name)
    except faults as error:
        raise ModelError(
            f"The model {name} cannot be loaded. Check that it is a sentence-transformers model; if its "
            f"download was damaged, delete it from {cache_folder()} and run the command again."
        ) from error
