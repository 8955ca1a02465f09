"""The encoder of questions: the hub's, with the change that `python -m training.encoder` fits.

Passages keep the hub's vectors, so a new change needs no workspace to be embedded again.
"""

import io
import os
import zlib
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from changegraph.cache import cache_folder
from changegraph.language import minilm

WEIGHTS_FILE = "encoder.npz"  # in `data/`


def tuned_model(*, anew: bool = False) -> Path | bytes:
    """Applying the change takes longer than a whole question, so the result is cached where it can be."""
    change = resources.files("changegraph.data").joinpath(WEIGHTS_FILE).read_bytes()
    path = cache_folder() / "encoder" / f"{zlib.crc32(change):08x}.onnx"
    if not anew and os.access(path, os.R_OK):
        return path
    content = minilm.adapted(dict(np.load(io.BytesIO(change))))
    try:
        _keep(path, content)
    except OSError:
        return content
    return path


def _keep(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as stream:
            stream.write(content)
            os.fsync(stream.fileno())
        draft.replace(path)
