"""The weights by which `ask` chooses between a match and what it leads to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from changegraph.answers.finding.hops import ways_from
from changegraph.answers.finding.matches import find_matches
from changegraph.answers.questions import glossary
from changegraph.answers.questions.reading import read_question, with_conditions
from changegraph.answers.questions.relations import Weights, relating
from changegraph.answers.questions.wording import read_wording
from changegraph.answers.weights import Linear
from training.corpus.projects import DEV, TRAIN
from training.ranking.cases import MINED, TITLE, WRITTEN, Case
from training.ranking.fitting import Choice, fit
from training.ranking.hops.cases import hop_cases, written
from training.ranking.hops.classifying import fit_classifier
from training.ranking.hops.workspaces import LinkedWorkspaces
from training.ranking.workspaces import Workspaces

PENALTY = 0.3
CUT = 0.01  # the share of dev's answers at the end of a step that the threshold may cost
ORDINARY = 600  # questions that ask for no hop, about as many as those that do
FOLDS = 3


def fit_hops(workspaces: Workspaces, ordinary: Sequence[Case], rank: Linear, *, has_vectors: bool) -> Linear:
    """Train's `ordinary` questions teach it when to stay with the match."""
    linked = LinkedWorkspaces.beside(workspaces)
    plain = [case for case in ordinary if case.group in (MINED, WRITTEN, TITLE)]
    plain = plain[:: max(len(plain) // ORDINARY, 1)]
    train, dev, staying = (
        list(choices(place, cases, rank, has_vectors=has_vectors))
        for place, cases in (
            (linked, list(hop_cases(linked, TRAIN))),
            (linked, list(hop_cases(linked, DEV))),
            (workspaces, plain),
        )
    )
    return with_threshold(Linear(fit([*train, *staying], PENALTY), 0.0), dev)


def with_threshold(model: Linear, dev: Sequence[Choice]) -> Linear:
    """The threshold is how far below the closest match a step may score and still be shown."""
    gaps = []
    for choice in dev:
        ways = list(zip(choice.candidates, choice.right, strict=True))
        best = max((way for way, is_right in ways if is_right), key=model.score, default={})
        if "step" in best:
            gaps.append(model.score(best) - model.score(choice.candidates[0]))
    return model._replace(threshold=round(float(np.quantile(gaps, CUT)), 2))


def choices(
    workspaces: Workspaces, cases: Sequence[Case], rank: Linear, *, has_vectors: bool
) -> Iterator[Choice]:
    """Where no edge is recorded, the best match is right."""
    for case in cases:
        finder, synonyms = case.finder(workspaces, has_vectors=has_vectors), glossary.load()
        catalog, index = finder.catalog, finder.index.keywords
        reading = read_question(catalog, index, synonyms, read_wording(case.question))
        reading = with_conditions(catalog, index, synonyms, reading)
        if matches := find_matches(finder, reading, rank):
            if weights := _unseen().get(case.question):
                hops = relating(case.question, reading.parse.wording.tokens, weights)
                reading = replace(reading, parse=replace(reading.parse, hops=hops))
            ways, answers = ways_from(finder, reading, matches), case.answers or set(matches[0].keys)
            right = [not answers.isdisjoint((*way.end.keys, *way.end.twins)) for way in ways]
            yield Choice([way.features for way in ways], right)


@cache
def _unseen() -> dict[str, Weights]:
    """For each question of train, a classifier that has not met it. The shipped one seems never to err."""
    asked = list(written(TRAIN))
    folds = [
        fit_classifier(each for at, each in enumerate(asked) if at % FOLDS != fold) for fold in range(FOLDS)
    ]
    return {each.question: folds[at % FOLDS] for at, each in enumerate(asked)}
