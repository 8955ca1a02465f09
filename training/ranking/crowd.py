"""A workspace of 50,000 passages, to see whether answers and silence hold among so many."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from changegraph import KnowledgeBase
from changegraph.answers.finding.matches import Finder
from training.encoder.passages import passages
from training.encoder.questions import projects
from training.ranking.cases import ABSENT, LARGE, OFF_TOPIC_FILE, PLACED, Case, large, sources_of_large
from training.ranking.reporting import Outcome, asked
from training.ranking.workspaces import Workspaces

SIZE = 50_000
PHRASE_WORDS = 5
NAME = "crowd"


def in_a_crowd(workspaces: Workspaces, cases: Sequence[Case]) -> Iterator[Outcome]:
    """The large workspace's questions again, with passages of other projects added to it."""
    finder = _crowd(workspaces)
    own = [case for case in cases if case.genre == LARGE]
    absent = {case.question: case for case in cases if case.group == ABSENT}
    off_topic = OFF_TOPIC_FILE.read_text(encoding="utf-8").splitlines()
    for case in (
        *(replace(case, group="names its project") if case.group == PLACED else case for case in own),
        *_phrases(finder, [case for case in own if case.answers and case.group == LARGE]),
        *absent.values(),
        *(Case("off the subject", text, own[0].window, LARGE) for text in off_topic),
    ):
        yield asked(finder, case)


def _phrases(finder: Finder, cases: Sequence[Case]) -> Iterator[Case]:
    chance = random.Random(0)
    for case in cases:
        words = finder.catalog.describing(min(case.answers))[0].text.split()
        start = chance.randrange(max(len(words) - PHRASE_WORDS, 1))
        yield replace(case, group="an exact phrase", question=" ".join(words[start : start + PHRASE_WORDS]))


def _crowd(workspaces: Workspaces) -> Finder:
    generation = workspaces.holding(NAME, sources_of_large())
    if generation.index.keywords.size < SIZE:
        lacking, knowledge = (
            SIZE - large(workspaces).index.keywords.size,
            KnowledgeBase(workspaces.root(NAME)),
        )
        share = lacking // len(projects()) * 11 // 10  # some passages repeat, and some projects have few
        for project in projects():
            texts = list(passages(project, workspaces.clones).values())[-share:]
            path = workspaces.folder / "changelogs" / project.name / "crowd.md"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("# Changelog\n\n" + "".join(f"- {text}\n" for text in texts), encoding="utf-8")
            knowledge.ingest(path, project=project.name, rules_only=True, embed=project == projects()[-1])
        generation = knowledge._generation()
    return Finder(generation.catalog, generation.index)
