"""Asking git for everything that bears on one fix. Its message plays no part."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from changegraph.answers.suspects.clues import Clue, Tie, clues_in
from changegraph.answers.suspects.code import bare_lines
from changegraph.answers.suspects.footprints import Footprint, footprints_of, read_lines
from changegraph.answers.suspects.patches import Patch
from changegraph.answers.suspects.rewrites import earlier_form
from changegraph.repository.blame import Origin, blame, declared_cosmetic
from changegraph.repository.git import Repository
from changegraph.repository.log import latest_to_touch

_LATEST = 8  # also candidates, since a commit that only deleted lines is in no blame
_MOST_REWRITES = 3  # on top of each other, and side by side in one file
_MOST_TRACED = 60  # lines of one file


@dataclass(frozen=True)
class Case:
    """A fix, and all that git says of the commits that may have caused it."""

    fix: Footprint
    patches: list[Patch]
    clues: dict[str, list[Clue]]  # by the commit that wrote the line
    candidates: dict[str, Footprint]  # with clues or without


def case_of(repository: Repository, parent: str, fix: str, patches: list[Patch]) -> Case:
    paths = {patch.path for patch in patches}
    inquiry = _Inquiry(repository, paths)
    found = [clues_in(patch) for patch in patches]
    blamed = [
        inquiry.blame(parent, patch.path, {clue.line for clue in clues})
        for patch, clues in zip(patches, found, strict=True)
    ]
    latest = set(latest_to_touch(repository, parent, paths, _LATEST)) - inquiry.cosmetic
    inquiry.meet(latest | {origin.commit for origins in blamed for origin in origins.values()})
    by_commit: dict[str, list[Clue]] = defaultdict(list)
    for patch, clues, origins in zip(patches, found, blamed, strict=True):
        earlier = inquiry.look_past_rewrites(patch, origins)
        for clue in clues:
            if clue.tie is Tie.CHANGED and clue.line in earlier:
                by_commit[origins[clue.line].commit].append(replace(clue, tie=Tie.REWRITTEN))
                by_commit[earlier[clue.line]].append(replace(clue, tie=Tie.EARLIER_FORM))
            else:
                by_commit[origins[clue.line].commit].append(clue)
    return Case(footprints_of(repository, [fix])[fix], patches, dict(by_commit), inquiry.candidates)


class _Trail(NamedTuple):
    """A line that the fix changed, at some point of its past."""

    origin: Origin
    text: str
    repaired: tuple[str, ...]


class _Inquiry:
    def __init__(self, repository: Repository, paths: Collection[str]) -> None:
        self._repository = repository
        self._paths = set(paths)  # also those that the lines came from
        self.cosmetic = declared_cosmetic(repository)
        self.candidates: dict[str, Footprint] = {}

    def blame(self, commit: str, path: str, lines: Collection[int]) -> dict[int, Origin]:
        """Whatever was reindented or moved since. A cosmetic commit's lines go to the one before."""
        ignored = (f"--ignore-rev={other}" for other in sorted(self.cosmetic))
        origins = blame(self._repository, commit, path, lines, "-w", "-M", "-C", *ignored)
        self._paths |= {origin.path for origin in origins.values()}
        return origins

    def meet(self, commits: set[str]) -> None:
        if new := footprints_of(self._repository, commits - self.candidates.keys()):
            read_lines(self._repository, new, self._paths)
            self.candidates |= new

    def look_past_rewrites(self, patch: Patch, origins: dict[int, Origin]) -> dict[int, str]:
        """The earlier writer of each changed line that was last rewritten in passing."""
        changed = ((line, hunk) for hunk in patch.hunks for line in hunk.removed if line in origins)
        trails = {
            line: _Trail(origins[line], patch.code[line - 1], hunk.added)
            for line, hunk in islice(changed, _MOST_TRACED)
        }
        earlier: dict[int, str] = {}
        for _ in range(_MOST_REWRITES):
            trails = dict(self._step_back(trails))
            earlier |= {line: trail.origin.commit for line, trail in trails.items()}
            self.meet(set(earlier.values()))
        return earlier

    def _step_back(self, trails: dict[int, _Trail]) -> Iterator[tuple[int, _Trail]]:
        by_file: dict[tuple[str, str], dict[int, tuple[int, str]]] = defaultdict(dict)
        for line, (origin, text, repaired) in trails.items():
            for edit in self.candidates[origin.commit].edits.get(origin.path, ()):
                if origin.line in edit.new_lines and edit.old_path:
                    replaced = bare_lines(edit.old_path, edit.folded("-"))
                    if (index := earlier_form(text, replaced, repaired)) is not None:
                        by_file[origin.commit, edit.old_path][line] = edit.old_start + index, replaced[index]
        for (commit, path), forms in sorted(by_file.items(), key=lambda file: -len(file[1]))[:_MOST_REWRITES]:
            origins = self.blame(f"{commit}^", path, {number for number, _ in forms.values()})
            for line, (number, text) in forms.items():
                yield line, trails[line]._replace(origin=origins[number], text=text)
