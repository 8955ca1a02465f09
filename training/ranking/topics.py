"""Topics, the changes that belong to each, and how well `trace` finds them."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from changegraph.answers.trace import trace
from changegraph.ontology.vocabulary import NodeType
from changegraph.workspace.generation import Generation
from training.ranking.mining import by_commit
from training.ranking.workspaces import HISTORY, Workspaces, windows

TOPICS_FILE = Path(__file__).with_name("topics.tsv")


class Topic(NamedTuple):
    words: str
    history: Generation
    members: frozenset[str]
    debatable: frozenset[str]  # these count neither way

    def f1(self, steps: Iterable[Collection[str]]) -> float:
        """Each step is given by its keys."""
        judged = [keys for keys in steps if self.members & {*keys} or self.debatable.isdisjoint(keys)]
        precision = sum(not self.members.isdisjoint(keys) for keys in judged) / (len(judged) or 1)
        recall = len(self.members & {key for keys in judged for key in keys}) / len(self.members)
        return 2 * precision * recall / (precision + recall or 1)

    def traced(self) -> float:
        """Issues, and changes from before the window, were not labelled."""
        catalog = self.history.catalog
        steps = trace(catalog, lambda: self.history.index, self.words).steps
        described = (s for s in steps if s.type is not NodeType.ISSUE and catalog.excerpt_ids(s.keys))
        return self.f1(step.keys for step in described)


def topics_of(workspaces: Workspaces, split: str) -> Iterator[Topic]:
    rows = [(*row.split("\t"), "") for row in TOPICS_FILE.read_text(encoding="utf-8").splitlines()]
    for window in (window for window in windows() if window.project.split == split):
        history = workspaces.of(window, HISTORY)
        changes = by_commit(history.catalog)
        for repository, words, *labels in rows:
            if repository == window.project.repository:
                members, debatable = (frozenset(changes[c].key for c in each.split()) for each in labels[:2])
                yield Topic(words, history, members, debatable)
