"""What each row of the glossary adds to the ranking of written questions."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

from changegraph.answers.finding.ranking import ranked
from changegraph.answers.questions import glossary
from changegraph.embeddings.words import phrase
from training.ranking.asking import propose
from training.ranking.cases import WRITTEN, Case
from training.ranking.workspaces import Workspaces


def reciprocal_rank(
    workspaces: Workspaces, case: Case, synonyms: glossary.Glossary, *, has_vectors: bool
) -> float:
    proposal = propose(case.finder(workspaces, has_vectors=has_vectors), case, synonyms)
    places = (at for at, found in enumerate(ranked(proposal.candidates), 1) if proposal.is_right(found))
    return next((1 / place for place in places), 0.0)


def gains(workspaces: Workspaces, cases: Iterable[Case]) -> dict[str, float]:
    """For each row in use: the reciprocal ranks that are lost without it, with vectors and with none."""
    triggers = {row: glossary.parse([row]).forms for row in glossary.rows()}
    gained: dict[str, float] = defaultdict(float)
    for case, has_vectors in product((case for case in cases if case.group == WRITTEN), (True, False)):
        said = f" {phrase(case.question)} "
        used = [row for row, forms in triggers.items() if any(f" {form} " in said for form in forms)]
        whole = reciprocal_rank(workspaces, case, glossary.parse(used), has_vectors=has_vectors)
        for row in used:
            others = glossary.parse(other for other in used if other != row)
            gained[row] += whole - reciprocal_rank(workspaces, case, others, has_vectors=has_vectors)
    return gained
