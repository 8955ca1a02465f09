"""The weights by which `ask` ranks, and those by which it declines."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from changegraph.answers.finding.candidates import Candidate
from changegraph.answers.finding.matches import Finder, proposed
from changegraph.answers.finding.ranking import ranked
from changegraph.answers.finding.silence import support, unknown_names
from changegraph.answers.questions import glossary
from changegraph.answers.questions.reading import Reading, read_question, with_conditions
from changegraph.answers.questions.wording import read_wording
from changegraph.answers.weights import Features, Linear
from training.ranking.cases import LEFT_OUT, MINED, PLACED, TITLE, WRITTEN, Case
from training.ranking.fitting import Choice, fit, yes_or_no
from training.ranking.reporting import FIRST_FEW
from training.ranking.workspaces import Workspaces

RANK_PENALTY, SILENCE_PENALTY = 1.0, 0.3
# Mined questions share most words with their answers, as a user's do not.
COUNTS_FOR = {MINED: 0.3, PLACED: 0.5, LEFT_OUT: 0.3}


class Tolerance(NamedTuple):
    """What the thresholds may cost on dev."""

    cut: float  # of the answers among the first few, with the tail
    declined: float  # of the questions that have an answer


# By keywords alone, a faint match is only a shared word, so less is lost with it.
WITH_VECTORS, BY_KEYWORDS = Tolerance(0.005, 0.04), Tolerance(0.015, 0.07)


class Proposal(NamedTuple):
    case: Case
    reading: Reading
    candidates: list[Candidate]

    def is_right(self, candidate: Candidate) -> bool:
        return not self.case.answers.isdisjoint((*candidate.keys, *candidate.twins))


def propose(finder: Finder, case: Case, synonyms: glossary.Glossary | None = None) -> Proposal:
    catalog, index, synonyms = finder.catalog, finder.index.keywords, synonyms or glossary.load()
    reading = read_question(catalog, index, synonyms, read_wording(case.question))
    reading = with_conditions(catalog, index, synonyms, reading)
    # Without their texts they take little room.
    found = [replace(each, excerpt=None, why=()) for each in proposed(finder, reading) if each.keys]
    return Proposal(case, reading, found)


def fit_rank(train: Iterable[Proposal], dev: Iterable[Proposal], tolerance: Tolerance) -> Linear:
    choices = [
        Choice(
            [candidate.features for candidate in each.candidates],
            [each.is_right(candidate) for candidate in each.candidates],
            COUNTS_FOR.get(each.case.group, 1.0),
        )
        for each in train
    ]
    return with_tail(Linear(fit(choices, RANK_PENALTY), 0.0), dev, tolerance)


def with_tail(model: Linear, dev: Iterable[Proposal], tolerance: Tolerance) -> Linear:
    """The threshold is how far below the best a result may score and still be shown."""
    gaps = []
    for each in (each for each in dev if each.case.group in (MINED, WRITTEN, TITLE)):
        first = ranked(each.candidates, model)[:FIRST_FEW]
        if answer := next(filter(each.is_right, first), None):
            gaps.append(model.score(answer.features) - model.score(first[0].features))
    return model._replace(threshold=round(float(np.quantile(gaps, tolerance.cut)), 2))


def fit_silence(
    workspaces: Workspaces,
    rank: Linear,
    train: Sequence[Proposal],
    dev: Sequence[Proposal],
    tolerance: Tolerance,
) -> Linear:
    """Where the answer was not found anyway, declining is neither right nor wrong, so it teaches nothing."""
    choices = [
        yes_or_no(features, bool(case.answers), COUNTS_FOR.get(case.group, 1.0))
        for case, features, is_found in judged(workspaces, rank, train)
        if is_found or not case.answers
    ]
    model = Linear(fit(choices, SILENCE_PENALTY), 0.0)
    answered = [model.score(features) for case, features, _ in judged(workspaces, rank, dev) if case.answers]
    return model._replace(threshold=round(float(np.quantile(answered, tolerance.declined)), 2))


def judged(
    workspaces: Workspaces, rank: Linear, proposals: Iterable[Proposal]
) -> Iterator[tuple[Case, Features, bool]]:
    """With whether its answer is among the first few."""
    for each in (each for each in proposals if each.candidates and not each.candidates[0].is_looked_up):
        matches, finder = ranked(each.candidates, rank), each.case.finder(workspaces)
        features = support(finder, each.reading, matches, unknown_names(finder, each.reading))
        yield each.case, features, any(map(each.is_right, matches[:FIRST_FEW]))
