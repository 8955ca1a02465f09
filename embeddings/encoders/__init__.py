"""Text to vectors. Each library has a module here, imported only when its model is asked for."""

import re

from changegraph.embeddings.encoders.base import Encoder

__all__ = ["DEFAULT_MODEL", "Encoder", "load_encoder", "prefixes"]

DEFAULT_MODEL = "all-MiniLM-L6-v2"

_E5 = re.compile(r"(?i)(?<![a-z0-9])e5-(?:small|base|large)(?!-instruct)")


def prefixes(name: str | None) -> tuple[str, str] | None:
    """For questions and for passages, where a model was trained with some and its files do not say so."""
    return ("query: ", "passage: ") if name and _E5.search(name) else None


def load_encoder(name: str | None = None, *, indexing: bool = False) -> Encoder:
    """The default model through ONNX Runtime, or any hub model or folder through sentence-transformers.

    `indexing` checksums and optimises the default model first, which one question would not repay.
    Raises `ModelError` when the model cannot be had, and `MissingExtraError` without its library.
    """
    if name is None or name == DEFAULT_MODEL:
        from changegraph.embeddings.encoders.onnx import OnnxEncoder

        return OnnxEncoder(indexing=indexing)
    from changegraph.embeddings.encoders.sentence_transformers import LibraryEncoder

    return LibraryEncoder(name, prefixes(name))
