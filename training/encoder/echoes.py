"""Counting which words of a question its answer repeats, and which it has in their place."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from statistics import fmean

from changegraph.answers.questions.echoes import Echoes
from changegraph.embeddings.words import terms
from training.encoder.questions import Written

LEAST_PROJECTS = 3  # what fewer have is one project's own vocabulary
USUAL_CHANCE, USUAL_COUNT = 0.3, 4  # a word starts as if it had been seen so often
DISCOUNT, DOUBT = 1.5, 6  # counts, against pairs that meet by chance
LEAST_CHANCE, LEAST_LIFT = 0.02, 4


def count_echoes(written: Sequence[Written]) -> Echoes:
    repeats: dict[str, list[bool]] = defaultdict(list)
    pairs: Counter[tuple[str, str]] = Counter()
    answered: Counter[str] = Counter()
    projects: dict[object, set[str]] = defaultdict(set)
    for each in written:
        asked, said = set(terms(each.question)), set(terms(each.passage))
        swaps = list(product(asked - said, said - asked))
        answered.update(said)
        pairs.update(swaps)
        for term in asked:
            repeats[term].append(term in said)
        for seen in (*asked, *swaps):
            projects[seen].add(each.repository)
    common = {seen for seen, own in projects.items() if len(own) >= LEAST_PROJECTS}
    stand_ins: dict[str, dict[str, float]] = defaultdict(dict)
    for term, other in sorted(common & pairs.keys()):
        chance = (pairs[term, other] - DISCOUNT) / (repeats[term].count(False) + DOUBT)
        if chance > max(LEAST_CHANCE, LEAST_LIFT * answered[other] / len(written)):
            stand_ins[term][other] = round(chance, 2)
    repeated = {
        term: round((sum(own) + USUAL_CHANCE * USUAL_COUNT) / (len(own) + USUAL_COUNT), 2)
        for term, own in sorted(repeats.items())
        if term in common
    }
    rare = fmean(is_repeated for term, own in repeats.items() if term not in common for is_repeated in own)
    return Echoes(repeated, round(rare, 2), stand_ins)
