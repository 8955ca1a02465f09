"""Fixes whose messages name their culprit, and the traits of each one's candidates."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from changegraph.answers.suspects.cases import case_of
from changegraph.answers.suspects.patches import patches_of
from changegraph.answers.suspects.traits import Traits, traits_of
from changegraph.repository import conventions
from changegraph.repository.git import Repository
from changegraph.repository.log import read_entries

# Only wordings that leave no doubt, since a missed fix costs nothing.
_BLAMES = re.compile(
    r"\b(?:regress(?:ion|ed)(?:\s(?:was\s)?(?:introduced|caused))?|broken?"
    r"|(?:bug|issue|error|problem|mistake)\s(?:was\s)?(?:introduced|caused))"
    r"[\s-](?:by|in|from|since|with):?\s(?:commit\s|PR\s)?(?P<name>[0-9a-f]{7,40}|#\d{1,9})\b",
    re.IGNORECASE,
)


class Example(NamedTuple):
    project: str
    culprit: str  # it may be no candidate
    candidates: dict[str, Traits]


def named_culprits(repository: Repository, tip: str) -> Iterator[tuple[str, str]]:
    """Each fix that blames one earlier commit, with that commit. Reverts and copies are left out."""
    entries = {entry.hash: entry for entry in read_entries(repository, [tip], "%B", "--no-merges")}
    commits: dict[str, str] = {}  # by the number or hash that a message may give
    blamed: dict[str, set[str]] = {}
    for digits, entry in entries.items():
        if squashed := conventions.squash_number(entry.subject.strip()):
            commits[f"#{squashed['number']}"] = digits
        text = f"{entry.subject}\n{entry.body}"
        if not (conventions.reverted_hash(text) or conventions.copied_from(text)):
            blamed[digits] = {*conventions.named_causes(text), *_BLAMES.findall(text)}
    commits |= repository.find(name for names in blamed.values() for name in names if name[0] != "#")
    for fix, names in blamed.items():
        culprit, *others = {commits.get(name, "") for name in names} or {""}
        if not others and culprit in entries and entries[culprit].committed < entries[fix].committed:
            yield fix, culprit


def example_of(repository: Repository, project: str, fix: str, culprit: str) -> Example:
    parent = repository.find([f"{fix}^"]).get(f"{fix}^")
    if not parent or not (patches := patches_of(repository, parent, fix)):
        return Example(project, culprit, {})
    return Example(project, culprit, traits_of(case_of(repository, parent, fix, patches)))
