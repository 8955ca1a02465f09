"""Score: the hub's encoder with our low-rank change applied, and the small layers on top of it."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from changegraph.ingest.extraction.reader.pairs import Pair
from changegraph.ingest.extraction.reader.windows import Window
from changegraph.language import minilm

Floats = NDArray[np.float32]
WEIGHTS = resources.files("changegraph.data") / "reader.npz"


class Scores(NamedTuple):
    """Logits."""

    pairs: Floats  # a row for each pair, a column for each of `RELATIONS`
    demands: Floats  # a row for each piece in focus, a column for each `Demand`


class Model:
    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self.tokenizer = minilm.tokenizer()
        self._head = {
            name.removeprefix("head."): values.astype(np.float32)
            for name, values in weights.items()
            if name.startswith("head.")
        }
        self._session = minilm.open_session(minilm.adapted(weights), threads=1)

    def score(self, window: Window, pairs: Sequence[Pair]) -> Scores:
        """Each window runs alone and unpadded, so its scores depend on nothing else."""
        ids = np.array([window.ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Floats = self._session.run(None, inputs)[0][0]
        demands = self._linear("demand", states[window.focus :]) + self._linear("passage", states[:1])
        if not pairs:
            return Scores(np.empty((0, 0), np.float32), demands)
        subjects = [pair.subject.at if pair.subject else 0 for pair in pairs]
        targets = [pair.object.at for pair in pairs]
        features = self._head["features.weight"][[pair.features for pair in pairs]].sum(axis=1)
        hidden = (
            self._linear("subject", states)[subjects]
            + self._linear("object", states)[targets]
            + self._linear("left", states)[subjects] * self._linear("right", states)[targets]
            + features
        )
        alone = self._linear("alone", states)[targets]
        return Scores(alone + self._linear("relation", np.maximum(hidden, 0)), demands)

    def _linear(self, name: str, values: Floats) -> Floats:
        result: Floats = values @ self._head[f"{name}.weight"].T + self._head[f"{name}.bias"]
        return result


@cache
def shipped() -> Model:
    """Raises ModelError if the encoder is neither in the hub's cache nor to be downloaded."""
    with resources.as_file(WEIGHTS) as path, np.load(os.fspath(path)) as weights:
        return Model(dict(weights))
