"""Asking git for everything that bears on one fix. Its message plays no part."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from changegraph.ingest.git.repository import Repository
from changegraph.ingest.git.suspects.blame import blame
from changegraph.ingest.git.suspects.clues import Clue, Tie, clues_in
from changegraph.ingest.git.suspects.footprints import Footprint, footprints_of, latest_to_touch, read_lines
from changegraph.ingest.git.suspects.patches import Patch
from changegraph.ingest.git.suspects.rewrites import earlier_form, tokenised

_LATEST = 8  # also candidates, since a commit that only deleted lines is in no blame
_MOST_REWRITES = 3  # on top of each other
_MOST_TRACED = 60  # lines of one file
_LISTED_HASH = re.compile(r"^[0-9a-f]{40,64}\b", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    """A fix, and all that git says of the commits that may have caused it."""

    fix: Footprint
    patches: list[Patch]
    clues: dict[str, list[Clue]]  # by the commit that wrote the line
    candidates: dict[str, Footprint]  # with clues or without


def case_of(repository: Repository, parent: str, fix: str, patches: list[Patch]) -> Case:
    inquiry = _Inquiry(repository, parent, {patch.path for patch in patches})
    blamed = [inquiry.blame_clues(patch) for patch in patches]
    latest = set(latest_to_touch(repository, parent, inquiry.paths, _LATEST)) - inquiry.cosmetic
    inquiry.meet(latest | {commit for writers in blamed for _, commit in writers})
    clues: dict[str, list[Clue]] = defaultdict(list)
    for patch, writers in zip(patches, blamed, strict=True):
        for clue, commit in inquiry.look_past_rewrites(patch, writers):
            clues[commit].append(clue)
    return Case(footprints_of(repository, [fix])[fix], patches, dict(clues), inquiry.candidates)


class _Inquiry:
    def __init__(self, repository: Repository, parent: str, paths: set[str]) -> None:
        self._repository, self._parent = repository, parent
        self._former_paths: set[str] = set()
        self.paths = paths
        self.cosmetic = _declared_cosmetic(repository)
        self.candidates: dict[str, Footprint] = {}

    def blame_clues(self, patch: Patch) -> list[tuple[Clue, str]]:
        clues = clues_in(patch)
        writers = self._blame(patch, {clue.line for clue in clues}, ())
        return [(clue, writers[clue.line]) for clue in clues]

    def meet(self, commits: set[str]) -> None:
        if new := footprints_of(self._repository, commits - self.candidates.keys()):
            read_lines(self._repository, new, self.paths | self._former_paths)
            self.candidates |= new

    def look_past_rewrites(self, patch: Patch, blamed: list[tuple[Clue, str]]) -> Iterator[tuple[Clue, str]]:
        """A changed line that was last rewritten in passing also counts against the commit before."""
        last = {clue.line: commit for clue, commit in blamed if clue.tie is Tie.CHANGED}
        first = self._first_writers(patch, dict(islice(last.items(), _MOST_TRACED)))
        for clue, commit in blamed:
            if clue.tie is Tie.CHANGED and first.get(clue.line, commit) != commit:
                yield replace(clue, tie=Tie.REWRITTEN), commit
                yield replace(clue, tie=Tie.EARLIER_FORM), first[clue.line]
            else:
                yield clue, commit

    def _first_writers(self, patch: Patch, writers: dict[int, str]) -> dict[int, str]:
        repaired = tokenised(line for hunk in patch.hunks for line in hunk.added)
        forms = {line: patch.code[line - 1] for line in writers}
        passed: set[str] = set()
        for _ in range(_MOST_REWRITES):
            replaced = {c: tokenised(sorted(self.candidates[c].removed)) for c in {writers[n] for n in forms}}
            earlier = {n: earlier_form(form, replaced[writers[n]], repaired) for n, form in forms.items()}
            forms = {line: form for line, form in earlier.items() if form}
            passed |= {writers[line] for line in forms}
            behind = self._blame(patch, forms, passed)
            forms = {line: form for line, form in forms.items() if behind[line] not in passed}
            writers = writers | {line: behind[line] for line in forms}
            self.meet(set(writers.values()))
        return writers

    def _blame(self, patch: Patch, lines: Collection[int], passed: Collection[str]) -> dict[int, str]:
        found = blame(self._repository, self._parent, patch.path, lines, {*self.cosmetic, *passed})
        self._former_paths |= found.paths
        return found.writers


def _declared_cosmetic(repository: Repository) -> set[str]:
    """The commits of `.git-blame-ignore-revs`. `--batch` takes a missing file in its stride."""
    listing = repository.text("cat-file", "--batch", lines=["HEAD:.git-blame-ignore-revs"])
    return set(repository.find(_LISTED_HASH.findall(listing.partition("\n")[2])).values())
