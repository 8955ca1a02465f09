"""Text to vectors. Each library has a module here, imported only when its model is asked for."""

from changegraph.embeddings.encoders.base import Encoder

__all__ = ["DEFAULT_MODEL", "Encoder", "load_encoder"]

DEFAULT_MODEL = "all-MiniLM-L6-v2"


def load_encoder(name: str | None = None, *, verify: bool = False) -> Encoder:
    """The default model through ONNX Runtime, or any hub model or folder through sentence-transformers.

    `verify` checksums the default model's files first, which is worth its time before vectors are stored.
    Raises `ModelError` when the model cannot be had, and `MissingExtraError` without its library.
    """
    if name is None or name == DEFAULT_MODEL:
        from changegraph.embeddings.encoders.onnx import OnnxEncoder

        return OnnxEncoder(verify=verify)
    from changegraph.embeddings.encoders.sentence_transformers import LibraryEncoder

    return LibraryEncoder(name)
