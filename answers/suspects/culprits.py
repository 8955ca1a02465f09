"""Which commit probably introduced what a fix repairs, judged from the fix's diff and from blame."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from changegraph.answers.suspects.cases import case_of
from changegraph.answers.suspects.clues import Clue, Tie
from changegraph.answers.suspects.patches import patches_of
from changegraph.answers.suspects.ranking import bundled_model
from changegraph.answers.suspects.traits import traits_of
from changegraph.ontology.records import Evidence
from changegraph.repository.git import Repository, decode

CONFIDENT = 0.8  # enough to store an edge
LIKELY = 0.2  # enough to name a suspect

_PLAUSIBLE = 0.02
_SUREST = 0.99  # an inference is never certain
_MOST_QUOTES = 3
_LONGEST_QUOTE = 300
_UNSHALLOW = "Run `git fetch --unshallow` in it."


@dataclass(frozen=True, slots=True)
class Culprit:
    commit: str
    confidence: float
    title: str
    date: str
    evidence: tuple[Evidence, ...]  # lines that it wrote, by their path and number just before the fix


@dataclass(frozen=True, slots=True)
class Finding:
    culprits: tuple[Culprit, ...] = ()  # likeliest first
    notes: tuple[str, ...] = ()


def investigate(repository: Repository, fix: str) -> Finding:
    """`fix` is a full hash. A merge is judged by all that it brought in."""
    parent = repository.find([f"{fix}^"]).get(f"{fix}^")
    if fix in repository.shallow_boundary:
        return Finding(notes=(f"The clone is shallow and holds nothing before this commit. {_UNSHALLOW}",))
    if not parent:
        return Finding(notes=("This is a first commit: nothing came before it.",))
    patches = patches_of(repository, parent, fix)
    if not patches:
        return Finding(notes=("It changes only new files, comments, layout or news: nothing to blame.",))
    case = case_of(repository, parent, fix, patches)
    ranked = sorted(bundled_model().chances(traits_of(case)).items(), key=lambda pair: (-pair[1], pair[0]))
    plausible = {commit: chance for commit, chance in ranked if chance >= _PLAUSIBLE}
    culprits = tuple(
        Culprit(
            commit,
            min(round(chance, 2), _SUREST),
            case.candidates[commit].title,
            case.candidates[commit].date,
            tuple(_evidence(case.clues.get(commit, [])))[:_MOST_QUOTES],
        )
        for commit, chance in plausible.items()
        if commit not in repository.shallow_boundary
    )
    if len(culprits) < len(plausible):
        return Finding(culprits, (f"Some of the lines are older than this shallow clone. {_UNSHALLOW}",))
    return Finding(culprits)


def confident_culprit(repository: Repository, fix: str) -> tuple[str, float, Evidence] | None:
    """The likeliest culprit, its confidence and its best evidence, if that is enough to store an edge."""
    for first in investigate(repository, fix).culprits[:1]:
        if first.confidence >= CONFIDENT and first.evidence:
            return first.commit, first.confidence, first.evidence[0]
    return None


def _evidence(clues: list[Clue]) -> Iterator[Evidence]:
    """Runs of adjacent lines, for the most telling tie that there is."""
    tie = min((clue.tie for clue in clues), key=list(Tie).index, default=None)
    runs: list[list[Clue]] = []
    for _, clue in sorted({(clue.path, clue.line): clue for clue in clues if clue.tie is tie}.items()):
        if runs and (runs[-1][-1].path, runs[-1][-1].line + 1) == (clue.path, clue.line):
            runs[-1].append(clue)
        else:
            runs.append([clue])
    for run in sorted(runs, key=lambda run: -sum(clue.weight for clue in run)):
        path, quote = decode(os.fsencode(run[0].path)), " ".join(clue.text for clue in run)
        yield Evidence(path, run[0].line, run[-1].line, quote[:_LONGEST_QUOTE], run[0].tie.value)
