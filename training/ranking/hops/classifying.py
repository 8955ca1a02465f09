"""The classifier of the asked edge: its examples, and its fitting."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from changegraph.answers.questions.relations import Hop, Weights, features, word_classes
from changegraph.answers.questions.wording import tokens_of
from training.corpus.projects import TRAIN
from training.ranking.hops.cases import Written
from training.ranking.topics import SETS_FILE
from training.ranking.workspaces import windows

DRAWS = 20  # from each line
_REPEATS = 3  # of a whole question, against one draw of a wording
_STRAY = 0.4  # the share of descriptions that get a word of some relation
_EPOCHS = 8
_RATE = 0.1
_DROPOUT = 0.5  # of features, so that no hop rests on one pair of words
_FAINTEST = 0.1  # a smaller weight is not kept
_RAREST = 2
_CHOICE = re.compile(r"\{(?P<options>[^{}]*)\}")
_SLOT = re.compile(r"\$(?P<name>[A-Z])")


def wordings() -> Iterator[tuple[str, Hop]]:
    sections: dict[str, list[str]] = {}
    for line in Path(__file__).with_name("wordings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            rows = sections.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("# "):
            rows.append(line)
    slots = {name: " | ".join(rows).split(" | ") for name, rows in sections.items()}
    chance = random.Random(0)
    strays = sorted(word_classes().relations)

    def filled(name: str) -> str:
        """A description may hold any word of a relation, and then that word asks for nothing."""
        words = chance.choice(slots[name]).split()
        if len(words) > 2 and chance.random() < _STRAY:
            words.insert(chance.randrange(2, len(words)), f"grain {chance.choice(strays)}")
        return " ".join(words)

    def drawn(line: str) -> str:
        while _SLOT.search(line) or _CHOICE.search(line):
            line = _CHOICE.sub(lambda match: chance.choice(match["options"].split("|")), line)
            line = _SLOT.sub(lambda match: filled(match["name"]), line)
        return " ".join(line.split())

    return ((drawn(line), hop) for hop in Hop for line in sections[hop] for _ in range(DRAWS))


def ordinary(split: str) -> list[tuple[str, Hop]]:
    own = {window.project.repository for window in windows() if window.project.split == split}
    files = (SETS_FILE.with_name("written.tsv"), SETS_FILE)
    rows = (row.split("\t") for path in files for row in path.read_text(encoding="utf-8").splitlines())
    return [(row[2], Hop.NONE) for row in rows if row[0] in own]


def fit(examples: Sequence[tuple[str, Hop]]) -> Weights:
    found = [list(dict(features(question, tokens_of(question)))) for question, _ in examples]
    counts = Counter(feature for row in found for feature in row)
    known = sorted(feature for feature, count in counts.items() if count >= _RAREST)
    column = {feature: position for position, feature in enumerate(known)}
    rows = [np.array([column[feature] for feature in row if feature in column]) for row in found]
    kinds = list(Hop)
    weights = np.zeros((len(known), len(kinds)))
    chance = np.random.default_rng(0)
    for epoch in range(_EPOCHS):
        for at in chance.permutation(len(rows)):
            kept = rows[at][chance.random(len(rows[at])) > _DROPOUT]
            scores = weights[kept].sum(axis=0)
            slope = np.exp(scores - np.logaddexp.reduce(scores))
            slope[kinds.index(examples[at][1])] -= 1
            weights[kept] -= _RATE * (1 - epoch / _EPOCHS) * slope
    weights *= 1 - _DROPOUT
    strong = (
        {str(kind): round(float(w), 2) for kind, w in zip(kinds, row, strict=True) if abs(w) >= _FAINTEST}
        for row in weights
    )
    return {feature: row for feature, row in zip(known, strong, strict=True) if row}


def fit_classifier(asked: Iterable[Written]) -> Weights:
    """On the wordings, on these hop questions, and on train's ordinary ones."""
    hops = [(each.question, each.hop) for each in asked]
    return fit([*wordings(), *hops * _REPEATS, *ordinary(TRAIN) * 2])
