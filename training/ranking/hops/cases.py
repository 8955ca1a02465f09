"""The hop questions, each with the workspace that it is put to and the keys that answer it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from changegraph.answers.questions.relations import Hop
from changegraph.graph.catalog import Catalog
from changegraph.graph.catalog.rows import api_path
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import NodeType, Relation
from training.corpus.projects import DEV, TRAIN
from training.ranking.cases import Case
from training.ranking.hops.workspaces import STORY, STORY_BY_RULES, LinkedWorkspaces, window_of
from training.ranking.workspaces import Window

QUESTIONS_FILE = Path(__file__).with_name("questions.txt")
HOP, ALIKE, UNRECORDED = "hop", "no hop", "no such edge"
DEV_STORIES = ("reviews-3", "monthly-3")  # none is in test, since the reader was fitted to them all

_SECTION = re.compile(r"\[(?P<name>\S+)(?: (?P<genre>\w+))?\]")


class Written(NamedTuple):
    window: Window
    genre: str
    hop: Hop
    answers: list[str]  # as the file spells them
    question: str

    @property
    def split(self) -> str:
        if self.genre != STORY:
            return self.window.project.split
        return DEV if self.window.project.name in DEV_STORIES else TRAIN


def written(split: str) -> Iterator[Written]:
    for line in QUESTIONS_FILE.read_text(encoding="utf-8").splitlines():
        if section := _SECTION.fullmatch(line):
            window, genre = window_of(section["name"]), section["genre"] or STORY
        elif line and not line.startswith("# "):
            hop, answers, question = line.split(" | ")
            each = Written(window, genre, Hop(hop), [] if answers == "-" else answers.split(","), question)
            if each.split == split:
                yield each


def hop_cases(workspaces: LinkedWorkspaces, split: str) -> Iterator[Case]:
    """An answer that the graph lacks stays as it is spelt, so that the question counts as a miss."""
    for each in written(split):
        for genre in (STORY, STORY_BY_RULES) if each.genre == STORY else (each.genre,):
            catalog = workspaces.of(each.window, genre).catalog
            answers = {key for answer in each.answers for key in _keys(catalog, answer) or [answer]}
            group = UNRECORDED if not answers else ALIKE if each.hop is Hop.NONE else HOP
            yield Case(f"{group}: {genre}", each.question, each.window, genre, frozenset(answers))


def _keys(catalog: Catalog, answer: str) -> list[str]:
    if answer.startswith("hw:"):
        return [answer]
    if answer.startswith("L"):
        entries = (each for _, each in catalog.each_excerpt() if each.evidence.line == int(answer[1:]))
        return [key for entry in entries for key in entry.keys]
    if answer.startswith("`"):
        path = api_path(answer.strip("`"))
        named = catalog.keys_of_type(NodeType.API)
        return [key for key in named if api_path(keys.parts_of(key).name)[-len(path) :] == path]
    found = [
        node.key
        for node in catalog.each_node()
        if node.key.endswith(f"#{answer}")
        or (len(answer) > 6 and any(commit.startswith(answer) for commit in node.commits))
    ]
    return [*found, *(edge.object for edge in catalog.edges_from(found, [Relation.PART_OF]))]
