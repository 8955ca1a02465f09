"""Which of a backport's picks conflict on the branch, and in which files."""

from collections.abc import Sequence

from changegraph.answers.backport.inventory import Inventory
from changegraph.answers.records.backports import Conflict
from changegraph.language.phrases import counted, some
from changegraph.ontology import keys
from changegraph.repository.git import GitError
from changegraph.repository.picking import try_picks


def conflicts_of(
    inventory: Inventory, commits: Sequence[str]
) -> tuple[tuple[Conflict, ...] | None, list[str]]:
    """None if the picks were not tried; and the notes to give."""
    clone, branch = inventory.clone, inventory.branch
    if not commits:
        return None, []
    if not (clone and branch):
        return None, ["Conflicts not checked."]
    if absent := [digits[: keys.KEY_HASH] for digits in commits if digits not in inventory.in_clone]:
        return None, [f"Conflicts not checked: the clone lacks {some(absent, 3)}. Fetch them."]
    try:
        trials = try_picks(clone.git, branch.tip, commits)
    except GitError:
        return None, [
            "Conflicts not checked: that takes git 2.38 or later, and a clone with all their files."
        ]
    found: list[Conflict] = []
    for trial in (trial for trial in trials if trial.conflicts):
        earlier = {file for conflict in found for file in conflict.files}
        found.append(Conflict(trial.commit, trial.conflicts, earlier.issuperset(trial.conflicts)))
    outcome = f"{len(found)} with a conflict" if found else "no conflict. Nothing was built or tested"
    notes = [f"Tried {counted(len(trials), 'pick')} on {branch.name}: {outcome}."]
    if empty := [trial.commit[: keys.KEY_HASH] for trial in trials if trial.is_empty]:
        notes.append(f"Would change nothing there, so git will stop at: {some(empty, 5)}.")
    return tuple(found), notes
