"""How a word of a question comes back in its answer, as `python -m training.encoder` counted it."""

import json
from collections.abc import Mapping
from functools import cache
from importlib import resources
from typing import NamedTuple

ECHOES_FILE = "echoes.json"  # in `data/`


class Echoes(NamedTuple):
    """All by stems. An answer seldom repeats "slow", but often says "performance" for it."""

    repeated: Mapping[str, float]  # the chance that the answer has the word
    rare_repeated: float  # that of any other word
    stand_ins: Mapping[str, Mapping[str, float]]  # where it has not, the chance of each other word

    def chance(self, term: str) -> float:
        return self.repeated.get(term, self.rare_repeated)


@cache
def load() -> Echoes:
    return Echoes(**json.loads(resources.files("changegraph.data").joinpath(ECHOES_FILE).read_bytes()))
