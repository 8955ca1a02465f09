"""Cherry-picks tried in a scratch repository that borrows a clone's objects and none of its settings."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from changegraph.repository.git import GitError, Repository, decode

_CONFLICTED = 1  # merge-tree's exit code
_NOBODY = "changegraph <> 0 +0000"


class Trial(NamedTuple):
    commit: str
    conflicts: tuple[str, ...]  # paths
    is_empty: bool


def try_picks(clone: Repository, onto: str, commits: Sequence[str]) -> list[Trial]:
    """Each on top of the last, conflict markers included. A merge is picked against its first parent."""
    objects = os.fsdecode(clone.run("rev-parse", "--path-format=absolute", "--git-path", "objects"))
    hashing = clone.text("rev-parse", "--show-object-format").strip()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Repository(Path(folder))
        scratch.run("init", "--bare", "--quiet", "--template=", f"--object-format={hashing}")
        Path(folder, "objects/info/alternates").write_bytes(os.fsencode(objects))
        tree, trials = _tree_of(scratch, onto), []
        for commit in commits:
            header = clone.text("cat-file", "commit", commit).partition("\n\n")[0].splitlines()
            parent = next((line.split()[1] for line in header if line.startswith("parent ")), None)
            # With the pick's parent as their only common ancestor, a merge of the two is the pick.
            base = _commit(scratch, _tree_of(scratch, parent) if parent else scratch.text("mktree").strip())
            sides = (_commit(scratch, side, base) for side in (tree, _tree_of(scratch, commit)))
            options = ("--write-tree", "--name-only", "--no-messages", "-z")
            output = scratch.run("merge-tree", *options, *sides, accepted=_CONFLICTED)
            if not output:
                raise GitError(f"git cannot merge {commit} in {clone.path}. Check the clone with `git fsck`.")
            merged, *paths = map(decode, filter(None, output.split(b"\0")))
            trials.append(Trial(commit, tuple(dict.fromkeys(paths)), merged == tree and not paths))
            tree = merged
    return trials


def _tree_of(scratch: Repository, commit: str) -> str:
    return scratch.text("rev-parse", "--verify", f"{commit}^{{tree}}").strip()


def _commit(scratch: Repository, tree: str, *parents: str) -> str:
    header = [f"tree {tree}", *(f"parent {each}" for each in parents)]
    lines = [*header, f"author {_NOBODY}", f"committer {_NOBODY}", "", "Trial"]
    return scratch.text("hash-object", "-t", "commit", "-w", "--stdin", lines=lines).strip()
