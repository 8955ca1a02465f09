"""Multinomial logistic regression on the features of questions."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from changegraph.answers.questions.kinds import Asked, Weights, features
from training.questions.examples import PROJECT, Example

_EPOCHS = 8
_RATE = 0.05
_DROPOUT = 0.5  # of features, so that no kind rests on one pair of words
_FAINTEST = 0.04  # a smaller weight is not kept
_RAREST = 2


def fit(examples: Sequence[Example]) -> Weights:
    """Stochastic gradient descent, seeded."""
    found = [features(example.question, [PROJECT]) for example in examples]
    counts = Counter(feature for row in found for feature in row)
    known = sorted(feature for feature, count in counts.items() if count >= _RAREST)
    column = {feature: position for position, feature in enumerate(known)}
    rows = [np.array([column[feature] for feature in row if feature in column]) for row in found]
    kinds = list(Asked)
    weights = np.zeros((len(known), len(kinds)))
    chance = np.random.default_rng(0)
    for epoch in range(_EPOCHS):
        for at in chance.permutation(len(rows)):
            kept = rows[at][chance.random(len(rows[at])) > _DROPOUT]
            scores = weights[kept].sum(axis=0) / (1 - _DROPOUT)
            slope = np.exp(scores - np.logaddexp.reduce(scores))
            slope[kinds.index(examples[at].kind)] -= 1
            weights[kept] -= _RATE * (1 - epoch / _EPOCHS) * slope
    strong = (
        {str(kind): round(float(w), 2) for kind, w in zip(kinds, row, strict=True) if abs(w) >= _FAINTEST}
        for row in weights
    )
    return {feature: row for feature, row in zip(known, strong, strict=True) if row}
