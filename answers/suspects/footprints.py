"""What each candidate commit did, as far as it bears on a fix's files."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from changegraph.repository.git import Repository
from changegraph.repository.log import NO_WALK, PATHS, read_entries
from changegraph.repository.patches import DiffHunk, read_hunks


@dataclass(frozen=True, slots=True)
class Footprint:
    landed: int
    date: str
    title: str
    paths: set[str] = field(default_factory=set)  # of the whole commit
    added: set[str] = field(default_factory=set)  # lines of the fix's files, with whitespace folded
    removed: set[str] = field(default_factory=set)
    edits: dict[str, list[DiffHunk]] = field(default_factory=dict)  # of the fix's files, by path


def footprints_of(repository: Repository, commits: Collection[str]) -> dict[str, Footprint]:
    """Without their lines, which `read_lines` fills in."""
    entries = read_entries(repository, sorted(commits), "%s", NO_WALK, *PATHS)
    return {
        entry.hash: Footprint(entry.committed, entry.day, entry.subject, set(entry.paths))
        for entry in entries
    }


def read_lines(repository: Repository, footprints: Mapping[str, Footprint], paths: Collection[str]) -> None:
    options = ("--stdin", "--root", "-M", "-w", "-U0", "--", *sorted(paths))
    for hunk in read_hunks(repository, *options, lines=sorted(footprints)):
        footprint = footprints[hunk.commit]
        footprint.added.update(hunk.folded("+"))
        footprint.removed.update(hunk.folded("-"))
        footprint.edits.setdefault(hunk.new_path, []).append(hunk)
