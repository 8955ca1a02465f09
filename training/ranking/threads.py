"""The weights by which `trace` admits a change to a topic's thread."""

from collections.abc import Sequence
from statistics import fmean

from changegraph.answers.trace import membership
from changegraph.answers.trace.topics import HITS
from changegraph.answers.weights import Features, Linear
from training.ranking.fitting import fit, yes_or_no
from training.ranking.topics import Topic

PENALTY = 0.3
THRESHOLDS = [step / 4 for step in range(-8, 9)]  # log odds


def fit_thread(train: Sequence[Topic], dev: Sequence[Topic], *, has_vectors: bool) -> Linear:
    choices = [
        yes_or_no(features, key in topic.members)
        for topic in train
        for key, features in _proposed(topic, has_vectors=has_vectors)
        if key not in topic.debatable
    ]
    model = Linear(fit(choices, PENALTY), 0.0)
    scored = [
        (topic, [(k, model.score(f)) for k, f in _proposed(topic, has_vectors=has_vectors)]) for topic in dev
    ]

    def mean_f1(least: float) -> float:
        return fmean(topic.f1([key] for key, odds in found if odds >= least) for topic, found in scored)

    return model._replace(threshold=max(THRESHOLDS, key=mean_f1))


def _proposed(topic: Topic, *, has_vectors: bool) -> list[tuple[str, Features]]:
    index = topic.history.index
    if not (hits := index.search(topic.words, HITS, dense=has_vectors)):
        return []
    excerpts = topic.history.catalog.excerpts(hit.id for hit in hits)
    found = membership.features(index.keywords, topic.words, hits, excerpts)
    return [(key, each) for hit, each in zip(hits, found, strict=True) for key in excerpts[hit.id].keys]
