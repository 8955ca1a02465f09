"""txtai's hybrid search on the same passages and questions, with the same encoder."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import groupby

from training.ranking.cases import LARGE, Case
from training.ranking.reporting import Outcome
from training.ranking.workspaces import Workspaces

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SHOWN = 10


def with_txtai(workspaces: Workspaces, cases: Iterable[Case]) -> Iterator[Outcome]:
    """It cannot decline, so it gets the questions with an answer, in the workspaces of one project."""

    def place(case: Case) -> tuple[str, str]:
        return case.window.project.name, case.genre

    embeddings = import_module("txtai").Embeddings(path=MODEL, hybrid=True, gpu=False)
    chosen = sorted((c for c in cases if c.answers and c.within is None and c.genre != LARGE), key=place)
    for own in (list(own) for _, own in groupby(chosen, place)):
        excerpts = [excerpt for _, excerpt in own[0].finder(workspaces).catalog.each_excerpt()]
        embeddings.index([excerpt.text for excerpt in excerpts])
        for case, found in zip(own, embeddings.batchsearch([c.question for c in own], SHOWN), strict=True):
            yield Outcome(case, [excerpts[number].keys for number, _ in found])
