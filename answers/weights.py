"""The fitted weights by which `ask` ranks and declines, and by which a topic gets its members."""

import json
from collections.abc import Mapping
from functools import cache
from importlib import resources
from math import exp
from typing import NamedTuple

WEIGHTS_FILE = "ranking.json"  # in `data/`, written by `python -m training.ranking`
RANK, HOPS, SILENCE = "rank", "hops", "silence"
MEMBER, MEMBER_ALONE = "member", "member alone"

Features = Mapping[str, float]  # one that is absent is 0


class Linear(NamedTuple):
    weights: Features
    threshold: float

    def parts(self, features: Features) -> dict[str, float]:
        """What each feature adds to the score."""
        return {name: self.weights.get(name, 0.0) * value for name, value in features.items()}

    def score(self, features: Features) -> float:
        """In log odds."""
        return sum(self.parts(features).values())


def chance_of(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


def model_name(task: str, *, has_vectors: bool) -> str:
    return task if has_vectors else f"{task} by keywords"


def fitted(task: str, *, has_vectors: bool) -> Linear:
    return _bundled()[model_name(task, has_vectors=has_vectors)]


@cache
def _bundled() -> dict[str, Linear]:
    saved = json.loads(resources.files("changegraph.data").joinpath(WEIGHTS_FILE).read_bytes())
    return {name: Linear(**model) for name, model in saved.items()}
