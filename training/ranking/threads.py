"""The weights by which a change is admitted to a topic, in a trace or in a set."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple, TypeVar

from changegraph.answers.finding import sets
from changegraph.answers.finding.belonging import Proposal, in_company, proposed
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions import glossary
from changegraph.answers.questions.reading import read_question, with_conditions
from changegraph.answers.questions.wording import read_wording
from changegraph.answers.trace.topics import read_topic
from changegraph.answers.weights import MEMBER, MEMBER_ALONE, Features, Linear, model_name
from training.corpus.projects import DEV, TRAIN
from training.ranking.cases import finder_of
from training.ranking.fitting import fit, yes_or_no
from training.ranking.topics import SETS_FILE, Topic, topics_of
from training.ranking.workspaces import Workspaces

PENALTY = 0.3
USUAL_MEMBERS = 4
THRESHOLDS = [step / 4 for step in range(-8, 9)]  # log odds

Value = TypeVar("Value")


class Example(NamedTuple):
    topic: Topic
    finder: Finder
    proposals: Sequence[Proposal]

    def paired(self, values: Iterable[Value]) -> list[tuple[tuple[str, ...], Value]]:
        """The keys of each proposal that the labels judge, with its value."""
        found = zip((each.passage.excerpt.keys for each in self.proposals), values, strict=True)
        return [(keys, own) for keys, own in found if keys and self.topic.judges(keys)]


def fit_members(workspaces: Workspaces, *, has_vectors: bool) -> Iterator[tuple[str, Linear]]:
    train, dev = (list(_examples(workspaces, split, has_vectors=has_vectors)) for split in (TRAIN, DEV))
    alone = _fitted((each, [proposal.features for proposal in each.proposals]) for each in train)
    yield model_name(MEMBER_ALONE, has_vectors=has_vectors), alone
    model = _fitted((each, in_company(each.finder, each.proposals, alone)) for each in train)
    scored = [
        (each.topic, each.paired(map(model.score, in_company(each.finder, each.proposals, alone))))
        for each in dev
    ]

    def mean_f1(least: float) -> float:
        return fmean(topic.f1(_admitted(found, least)) for topic, found in scored)

    yield model_name(MEMBER, has_vectors=has_vectors), model._replace(threshold=max(THRESHOLDS, key=mean_f1))


def _examples(workspaces: Workspaces, split: str, *, has_vectors: bool) -> Iterator[Example]:
    for topic in topics_of(workspaces, split):
        finder = finder_of(topic.workspace, has_vectors=has_vectors)
        yield Example(topic, finder, proposed(finder, read_topic(finder, topic.words)))
    for topic in topics_of(workspaces, split, SETS_FILE):
        finder = finder_of(topic.workspace, has_vectors=has_vectors)
        sources = finder.catalog, finder.index.keywords, glossary.load()
        reading = with_conditions(*sources, read_question(*sources, read_wording(topic.words)))
        if reading.wanted and reading.wanted.topic:
            yield Example(topic, finder, sets.proposed_for(finder, reading.as_set()))


def _fitted(described: Iterable[tuple[Example, Sequence[Features]]]) -> Linear:
    """A large topic counts for more than a small one, but not by as much as it is larger."""
    choices = [
        yes_or_no(own, each.topic.has(keys), (USUAL_MEMBERS / len(each.topic.members)) ** 0.5)
        for each, features in described
        for keys, own in each.paired(features)
    ]
    return Linear(fit(choices, PENALTY), 0.0)


def _admitted(found: Sequence[tuple[tuple[str, ...], float]], least: float) -> set[tuple[str, ...]]:
    least = min(least, max((odds for _, odds in found), default=0.0))
    return {keys for keys, odds in found if odds >= least}
