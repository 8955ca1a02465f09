"""The conditional logit model's weights by maximum likelihood, and how well they rank."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from changegraph.answers.suspects.culprits import CONFIDENT, LIKELY
from changegraph.answers.suspects.ranking import Model
from changegraph.answers.suspects.traits import Traits
from training.suspects.mining import Example

_PENALTY = 0.3  # on the squared weights; it keeps that of a rare trait finite
_MOST_STEPS = 100
_CONVERGED = 1e-6


class Guess(NamedTuple):
    """The first suspect of one fix."""

    confidence: float
    is_right: bool


def fit(examples: Iterable[Example]) -> Model:
    """Newton's method. "None of these" is a last candidate with one trait of its own."""
    size = len(Traits._fields) + 1
    choices = []
    for _, culprit, candidates in examples:
        rows = np.array([*((*traits, 0) for traits in candidates.values()), np.eye(size)[-1]], dtype=float)
        choices.append((rows, rows[[*candidates, culprit].index(culprit)]))
    weights = np.zeros(size)
    for _ in range(_MOST_STEPS):
        slope, curvature = -_PENALTY * weights, _PENALTY * np.eye(size)
        for rows, chosen in choices:
            scores = rows @ weights
            chances = np.exp(scores - np.logaddexp.reduce(scores))
            expected = chances @ rows
            slope += chosen - expected
            curvature += (rows.T * chances) @ rows - np.outer(expected, expected)
        step = np.linalg.solve(curvature, slope)
        weights += step / max(1, np.abs(step).max())  # a full step can overshoot
        if np.abs(step).max() < _CONVERGED:
            break
    *of_traits, someone_else = (round(float(weight), 2) for weight in weights)
    return Model(Traits(*of_traits), someone_else)


def guess(model: Model, example: Example) -> Guess:
    chances = model.chances(example.candidates)
    first = min(chances, key=lambda commit: (-chances[commit], commit), default="")
    return Guess(chances.get(first, 0), first == example.culprit)


def cross_validate(examples: Sequence[Example]) -> Iterator[Guess]:
    """Each project is judged by weights that were fitted to all the others."""
    for project in dict.fromkeys(example.project for example in examples):
        model = fit(example for example in examples if example.project != project)
        yield from (guess(model, example) for example in examples if example.project == project)


def figures(guesses: Sequence[Guess]) -> str:
    named = [each.is_right for each in guesses if each.confidence >= LIKELY]
    stored = [each.is_right for each in guesses if each.confidence >= CONFIDENT]
    return (
        f"precision {sum(named) / (len(named) or 1):.2f}, recall {sum(named) / len(guesses):.2f}, "
        f"F1 {2 * sum(named) / (len(named) + len(guesses)):.2f}; "
        f"{sum(stored)} of {len(stored)} confident ones right"
    )
