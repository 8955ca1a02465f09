"""The questions, each with the workspace that it is put to and the keys that answer it."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.scope import Scope
from changegraph.embeddings.scoring import Hit
from changegraph.embeddings.search import SearchIndex
from changegraph.embeddings.words import phrase
from changegraph.graph.catalog import Catalog
from changegraph.ontology import keys, versions
from changegraph.ontology.records import Excerpt, Node
from changegraph.ontology.vocabulary import Relation
from changegraph.workspace.generation import Generation
from training.ranking.mining import Pair, as_question, by_commit, pairs
from training.ranking.workspaces import HISTORY, NOTES, Window, Workspaces, windows

OFF_TOPIC_FILE = Path(__file__).with_name("off-topic.txt")
MINED, WRITTEN, TITLE, PLACED = "mined", "written", "an issue's title", "with a project, release or date"
SMALL, LARGE = "small workspace", "large workspace"
FOREIGN, ABSENT, LEFT_OUT = "another subject", "an absent name", "answer left out"
UNANSWERED = "written for the project"

MOST_PAIRS = 60  # of a project
MOST_REUSED = 20  # of a project's written questions, for the groups that are made from them
SHORTEST_QUESTION = 3  # words
SMALL_SIZES = (4, 10, 30, 80)  # passages
_AT_A_RELEASE = ("{} in {}", "{1}: {0}", "{}, using {}")
_AFTER_A_RELEASE = (*_AT_A_RELEASE, "{} since {}", "{} after upgrading to {}")


@dataclass(frozen=True)
class Case:
    group: str
    question: str
    window: Window
    genre: str  # HISTORY, NOTES or LARGE
    answers: frozenset[str] = frozenset()  # any one is right; none if it should be declined
    within: frozenset[int] | None = None  # the workspace is cut down to these excerpts

    def finder(self, workspaces: Workspaces, *, has_vectors: bool = True) -> Finder:
        generation = large(workspaces) if self.genre == LARGE else workspaces.of(self.window, self.genre)
        return finder_of(generation, self.within, has_vectors=has_vectors)


def finder_of(generation: Generation, within: frozenset[int] | None = None, *, has_vectors: bool) -> Finder:
    catalog, index = generation.catalog, generation.index
    if within is not None or not has_vectors:
        opened = SearchIndex if has_vectors else _KeywordsAlone
        index = opened(generation.folder, generation.manifest.model, within)
    if within is None:
        return Finder(catalog, index)
    described = frozenset(key for each in catalog.excerpts(within).values() for key in each.keys)
    return Finder(catalog, index, Scope(described, within))


class _KeywordsAlone(SearchIndex):
    def search(self, *arguments: Any, **options: Any) -> list[Hit]:
        return super().search(*arguments, **options | {"dense": False})


def large(workspaces: Workspaces) -> Generation:
    return workspaces.holding(LARGE, sources_of_large())


def sources_of_large() -> list[tuple[Window, str]]:
    return [(each, genre) for each in _in_large() for genre in (HISTORY, NOTES)]


def cases_of(workspaces: Workspaces, split: str) -> list[Case]:
    """A question is only ever put to projects of its own split, but for those in the large workspace."""
    chosen = [window for window in windows() if window.project.split == split]
    off_topic = OFF_TOPIC_FILE.read_text(encoding="utf-8").splitlines()
    cases: list[Case] = []
    for window, other in zip(chosen, [*chosen[2:], *chosen[:2]], strict=True):
        chance = random.Random(window.project.name)
        tied = list(pairs(workspaces, window))
        mined = list(_mined(workspaces, window, tied, chance))
        written = list(_written(workspaces, window, tied))
        shuffled = {case.question: case for case in chance.sample(written, len(written))}
        once = list(shuffled.values())[:MOST_REUSED]
        cases += [*mined, *written, *_placed(workspaces, [*once, *mined[:6]], chance)]
        cases += (Case(FOREIGN, case.question, other, case.genre) for case in [*once, *mined[:10]])
        cases += (Case(FOREIGN, text, window, NOTES) for text in chance.sample(off_topic, 3))
        cases += (_left_out(workspaces, case) for case in once[::2])
        cases += _small(workspaces, once, other, chance)
        unanswered = list(_without_answer(window))
        cases += [*unanswered, *_placed_in_vain(workspaces, unanswered, chance)]
        reused = {case.question for case in once}
        among_all = list(_large(workspaces, window, [case for case in written if case.question in reused]))
        named = (replace(c, group=PLACED, question=f"{window.project.name} {c.question}") for c in among_all)
        cases += [*among_all, *(case for case in named if case.answers)]
    return cases


def _in_large() -> list[Window]:
    """Every third project stays out, so that its questions have no answer there."""
    return [window for position, window in enumerate(windows()) if position % 3]


def _with_merge(history: Catalog, change: Node) -> frozenset[str]:
    edges = history.edges_at([change.key], [Relation.PART_OF])
    return frozenset({change.key, *(end for edge in edges for end in (edge.subject, edge.object))})


def _mined(workspaces: Workspaces, window: Window, tied: list[Pair], chance: random.Random) -> Iterator[Case]:
    """An entry asks for its commit, and the commit's subject for the entry, unless one copies the other."""
    history = workspaces.of(window, HISTORY).catalog
    worded = [(as_question(pair.entry.text), as_question(pair.change.title), pair) for pair in tied]
    distinct = {
        entry: (entry, subject, pair)
        for entry, subject, pair in worded
        if min(len(entry.split()), len(subject.split())) >= SHORTEST_QUESTION
        and not (phrase(entry) in phrase(pair.change.title) or phrase(subject) in phrase(pair.entry.text))
        and "contributor" not in " ".join(pair.entry.headings).lower()
    }
    for entry, subject, pair in chance.sample(list(distinct.values()), min(len(distinct), MOST_PAIRS)):
        entries = frozenset(key for other in tied if other.change == pair.change for key in other.entry.keys)
        yield Case(MINED, entry, window, HISTORY, _with_merge(history, pair.change))
        yield Case(MINED, subject, window, NOTES, entries)


def _written(workspaces: Workspaces, window: Window, tied: list[Pair]) -> Iterator[Case]:
    """A question on an entry is put to the history too, if the entry's commit is known."""
    history, notes = (workspaces.of(window, genre).catalog for genre in (HISTORY, NOTES))
    entries: dict[str, Excerpt] = {str(each.evidence.line): each for _, each in notes.each_excerpt()}
    changes = by_commit(history) | {str(pair.entry.evidence.line): pair.change for pair in tied}
    for group, file_name in ((WRITTEN, "written.tsv"), (TITLE, "titles.tsv")):
        for places, question in _rows(file_name, window):
            told = [key for place in places.split() if place in entries for key in entries[place].keys]
            made = [k for p in places.split() if p in changes for k in _with_merge(history, changes[p])]
            for genre, answers in ((NOTES, told), (HISTORY, made)):
                if answers:
                    yield Case(group, question, window, genre, frozenset(answers))


def _rows(file_name: str, window: Window) -> Iterator[list[str]]:
    lines = Path(__file__).with_name(file_name).read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return (rest for repository, *rest in rows if repository == window.project.repository)


def _placed(workspaces: Workspaces, cases: Sequence[Case], chance: random.Random) -> Iterator[Case]:
    """With the answer's month, its release, or one of the few releases before, in which a fault was seen."""
    for case in cases:
        catalog, project = workspaces.of(case.window, case.genre).catalog, case.window.project.name
        node = catalog.node(min(case.answers))
        releases = [each.key for each in catalog.releases(project)]
        if node.date and chance.random() < 0.25:
            question = f"{case.question} in {date.fromisoformat(node.date):%B %Y}"
            yield replace(case, group=PLACED, question=question)
        elif node.releases and node.releases[0] in releases:
            earlier = chance.choice((0, 0, 0, 1, 1, 2, 3, 5))
            version = keys.parts_of(releases[max(releases.index(node.releases[0]) - earlier, 0)]).name
            if not versions.is_prerelease(version):
                wording = chance.choice(_AFTER_A_RELEASE if earlier else _AT_A_RELEASE)
                question = wording.format(case.question.rstrip("?."), f"{project} {version.lstrip('v')}")
                yield replace(case, group=PLACED, question=question)


def _placed_in_vain(workspaces: Workspaces, cases: Sequence[Case], chance: random.Random) -> Iterator[Case]:
    """Otherwise a project, a release or a month in a question would prove that it has an answer."""
    asked = [case for case in cases if case.group == UNANSWERED]
    for case in chance.sample(asked, MOST_REUSED // 2):
        catalog, window = workspaces.of(case.window, case.genre).catalog, case.window
        any_change = chance.choice(sorted(node.key for node in catalog.each_node() if node.passages))
        for placed in _placed(workspaces, [replace(case, answers=frozenset({any_change}))], chance):
            yield replace(placed, answers=frozenset())
        if window in _in_large():
            yield Case(PLACED, f"{window.project.name} {case.question}", window, LARGE)


def _without_answer(window: Window) -> Iterator[Case]:
    """On a product that the project never names, or on the project itself but in no entry or commit."""
    for group, file_name in ((ABSENT, "absent.tsv"), (UNANSWERED, "unanswered.tsv")):
        for (question,) in _rows(file_name, window):
            yield from (Case(group, question, window, genre) for genre in (HISTORY, NOTES))


def _excerpt_ids(catalog: Catalog) -> list[int]:
    return sorted(row[0] for row in catalog.query("SELECT id FROM excerpts"))


def _left_out(workspaces: Workspaces, case: Case) -> Case:
    catalog = workspaces.of(case.window, case.genre).catalog
    rest = frozenset(_excerpt_ids(catalog)) - catalog.excerpt_ids(case.answers)
    return Case(LEFT_OUT, case.question, case.window, case.genre, within=rest)


def _small(
    workspaces: Workspaces, cases: Sequence[Case], other: Window, chance: random.Random
) -> Iterator[Case]:
    for case in cases[1::2]:
        size = chance.choice(SMALL_SIZES)
        own, foreign = (workspaces.of(window, case.genre).catalog for window in (case.window, other))
        kept = {*chance.sample(_excerpt_ids(own), size), *own.excerpt_ids(case.answers)}
        yield replace(case, group=SMALL, within=frozenset(kept))
        yield Case(
            SMALL,
            case.question,
            other,
            case.genre,
            within=frozenset(chance.sample(_excerpt_ids(foreign), size)),
        )


def _large(workspaces: Workspaces, window: Window, written: Sequence[Case]) -> Iterator[Case]:
    """There the entry and the commit are both right, under whatever keys they have."""
    catalog = large(workspaces).catalog
    answers: dict[str, set[str]] = {case.question: set() for case in written}
    for case in written if window in _in_large() else ():
        own = workspaces.of(window, case.genre).catalog.excerpts(
            workspaces.of(window, case.genre).catalog.excerpt_ids(case.answers)
        )
        there = (
            each for e in own.values() for each in catalog.excerpts_at(e.evidence.source, e.evidence.line)
        )
        answers[case.question].update(key for excerpt in there for key in excerpt.keys)
    return (Case(LARGE, question, window, LARGE, frozenset(found)) for question, found in answers.items())
