"""Linear weights by maximum likelihood: a choice among candidates, or a yes or no for each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from changegraph.answers.weights import Features

_MOST_STEPS = 60
_CONVERGED = 1e-4


class Choice(NamedTuple):
    candidates: Sequence[Features]
    right: Sequence[bool]  # any one of them will do
    weight: float = 1.0


def yes_or_no(features: Features, is_yes: bool, weight: float = 1.0) -> Choice:
    """Logistic regression is the choice between these features and none."""
    return Choice([features, {}], [is_yes, not is_yes], weight)


def fit(choices: Sequence[Choice], penalty: float) -> dict[str, float]:
    """A conditional logit model, by Newton's method. `penalty` is on the squared weights."""
    choices = [choice for choice in choices if any(choice.right)]
    names = sorted({name for c in choices for each in c.candidates for name, value in each.items() if value})
    rows = np.array([[each.get(name, 0.0) for name in names] for c in choices for each in c.candidates])
    right = np.array([is_right for choice in choices for is_right in choice.right])
    sizes = np.array([len(choice.right) for choice in choices])
    starts, counts = np.cumsum(sizes) - sizes, np.array([choice.weight for choice in choices])
    row_counts = np.repeat(counts, sizes)

    def shares(odds: Any) -> Any:
        return odds / np.repeat(np.add.reduceat(odds, starts), sizes)

    weights = np.zeros(len(names))
    for _ in range(_MOST_STEPS):
        scores = rows @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        chances = shares(odds)
        slope = rows.T @ (row_counts * (shares(odds * right) - chances)) - penalty * weights
        expected = np.add.reduceat(rows * chances[:, None], starts)
        curvature = (rows.T * (row_counts * chances)) @ rows - (expected.T * counts) @ expected
        step = np.linalg.solve(curvature + penalty * np.eye(len(names)), slope)
        weights += step / max(1, np.abs(step).max() / 2)  # a full step can overshoot
        if np.abs(step).max() < _CONVERGED:
            break
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}
