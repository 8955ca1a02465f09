"""Topics and questions for a set, the changes that belong to each, and how well they are found."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from changegraph.answers.ask import ask
from changegraph.answers.trace import trace
from changegraph.graph.catalog import Catalog
from changegraph.ontology.vocabulary import NodeType, Relation
from changegraph.workspace.generation import Generation
from training.ranking.mining import by_commit
from training.ranking.workspaces import HISTORY, Workspaces, windows

TOPICS_FILE = Path(__file__).with_name("topics.tsv")
SETS_FILE = Path(__file__).with_name("sets.tsv")


class Topic(NamedTuple):
    words: str
    workspace: Generation
    members: frozenset[frozenset[str]]  # the keys of each; an entry may have several
    debatable: frozenset[str]  # these count neither way

    def has(self, keys: Collection[str]) -> bool:
        return any(not member.isdisjoint(keys) for member in self.members)

    def judges(self, keys: Collection[str]) -> bool:
        return self.has(keys) or self.debatable.isdisjoint(keys)

    def f1(self, shown: Iterable[Collection[str]]) -> float:
        """Each step or result is given by its keys."""
        judged = list(filter(self.judges, shown))
        precision = sum(map(self.has, judged)) / (len(judged) or 1)
        found = {key for keys in judged for key in keys}
        recall = sum(not member.isdisjoint(found) for member in self.members) / len(self.members)
        return 2 * precision * recall / (precision + recall or 1)

    def traced(self) -> list[tuple[str, ...]]:
        """Issues, and changes from before the window, were not labelled."""
        catalog = self.workspace.catalog
        steps = trace(catalog, lambda: self.workspace.index, self.words).steps
        return [s.keys for s in steps if s.type is not NodeType.ISSUE and catalog.excerpt_ids(s.keys)]

    def listed(self) -> list[tuple[str, ...]]:
        """A pull request stands for the commits that it brought in."""
        catalog = self.workspace.catalog
        return [
            (*each.keys, *(edge.subject for edge in catalog.edges_to(each.keys, [Relation.PART_OF])))
            for each in ask(catalog, self.workspace.index, self.words).results
        ]


def topics_of(workspaces: Workspaces, split: str, labels: Path = TOPICS_FILE) -> Iterator[Topic]:
    rows = [(*row.split("\t"), "") for row in labels.read_text(encoding="utf-8").splitlines()]
    chosen = {window.project.repository: window for window in windows() if window.project.split == split}
    for repository, genre in dict.fromkeys(row[:2] for row in rows if row[0] in chosen):
        workspace = workspaces.of(chosen[repository], genre)
        keys_at = _places(workspace.catalog, genre)
        for words, members, debatable, *_ in (row[2:] for row in rows if row[:2] == (repository, genre)):
            yield Topic(
                words,
                workspace,
                frozenset(keys_at[place] for place in members.split()),
                frozenset(key for place in debatable.split() for key in keys_at[place]),
            )


def _places(catalog: Catalog, genre: str) -> dict[str, frozenset[str]]:
    """A label names a commit, or a line of the changelog."""
    if genre == HISTORY:
        return {commit: frozenset([node.key]) for commit, node in by_commit(catalog).items()}
    return {str(e.evidence.line): frozenset(e.keys) for _, e in catalog.each_excerpt() if e.keys}
