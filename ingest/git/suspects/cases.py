"""Asking git for everything that bears on one fix. Its message is never read."""

from collections import defaultdict

from changegraph.ingest.git.repository import Repository
from changegraph.ingest.git.suspects.blame import blame
from changegraph.ingest.git.suspects.clues import Clue, clues_in
from changegraph.ingest.git.suspects.footprints import add_lines, headlines, latest_to_touch
from changegraph.ingest.git.suspects.patches import Patch
from changegraph.ingest.git.suspects.traits import Case

_LATEST = 8  # a commit that only deleted lines is in no blame


def case_of(repository: Repository, parent: str, fix: str, patches: list[Patch]) -> Case:
    clues: dict[str, list[Clue]] = defaultdict(list)
    for patch in patches:
        found = clues_in(patch)
        writers = blame(repository, parent, patch.path, {clue.line for clue in found})
        for clue in found:
            clues[writers[clue.line]].append(clue)
    paths = [patch.path for patch in patches]
    footprints = headlines(repository, {fix, *clues, *latest_to_touch(repository, parent, paths, _LATEST)})
    time = footprints.pop(fix).time
    add_lines(repository, footprints, paths)
    return Case(time, patches, dict(clues), footprints)
