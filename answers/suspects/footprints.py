"""What each candidate commit did, as far as it bears on a fix's files."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from changegraph.repository.git import Repository
from changegraph.repository.log import NO_WALK, PATHS, read_entries
from changegraph.repository.patches import read_hunks


class Edit(NamedTuple):
    """Some lines of a file took the place of others."""

    lines: range
    old_path: str
    old_start: int
    replaced: list[str]


@dataclass(frozen=True, slots=True)
class Footprint:
    landed: int
    date: str
    title: str
    paths: set[str] = field(default_factory=set)  # of the whole commit
    added: set[str] = field(default_factory=set)  # lines of the fix's files, with whitespace folded
    removed: set[str] = field(default_factory=set)
    edits: dict[str, list[Edit]] = field(default_factory=dict)  # of the fix's files, by path


def footprints_of(repository: Repository, commits: Collection[str]) -> dict[str, Footprint]:
    """Without their lines, which `read_lines` fills in."""
    entries = read_entries(repository, sorted(commits), "%s", NO_WALK, *PATHS)
    return {
        entry.hash: Footprint(entry.committed, entry.day, entry.text, set(entry.paths)) for entry in entries
    }


def read_lines(repository: Repository, footprints: Mapping[str, Footprint], paths: Collection[str]) -> None:
    options = ("--stdin", "--root", "-M", "-w", "-U0", "--", *sorted(paths))
    for hunk in read_hunks(repository, *options, lines=sorted(footprints)):
        added, removed = ([" ".join(row[1:].split()) for row in hunk.rows if row[0] == sign] for sign in "+-")
        footprint = footprints[hunk.commit]
        footprint.added.update(added)
        footprint.removed.update(removed)
        edit = Edit(hunk.new_lines, hunk.old_path, hunk.old_start, removed)
        footprint.edits.setdefault(hunk.new_path, []).append(edit)
