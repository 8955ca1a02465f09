"""From the candidates' traits to the chance that each is the culprit: a conditional logit model."""

import json
from collections.abc import Mapping
from functools import cache
from importlib import resources
from math import exp, fsum
from typing import NamedTuple

from changegraph.answers.suspects.traits import Traits

WEIGHTS_FILE = "suspects.json"  # in `data/`, written by `python -m training.suspects`


class Model(NamedTuple):
    weights: Traits
    someone_else: float  # the score of "none of these"

    def chances(self, candidates: Mapping[str, Traits]) -> dict[str, float]:
        """They sum to less than 1, since the culprit may be no candidate at all."""
        odds = {
            commit: exp(fsum(weight * value for weight, value in zip(self.weights, traits, strict=True)))
            for commit, traits in candidates.items()
        }
        total = fsum(odds.values()) + exp(self.someone_else)
        return {commit: value / total for commit, value in odds.items()}


@cache
def bundled_model() -> Model:
    saved = json.loads(resources.files("changegraph.data").joinpath(WEIGHTS_FILE).read_bytes())
    return Model(Traits(**saved["weights"]), saved["someone_else"])
