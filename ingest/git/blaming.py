"""Which commits are worth blaming, and what blame makes of them."""

import re
from collections.abc import Callable, Mapping

from changegraph.ingest.gathered import Progress
from changegraph.ingest.git.records import Commit, Suspected
from changegraph.ontology.records import Evidence
from changegraph.repository import conventions
from changegraph.repository.git import Repository
from changegraph.repository.log import Logged, without_addresses

_REPAIRS = re.compile(
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|repairs?|unbreak|regression|crash(?:es)?|leaks?|deadlocks?|segfault)\b",
    re.IGNORECASE,
)
_TIDIES = re.compile(
    r"\b(?:typos?|spelling|grammar|lint(?:er|ing)?|formatting|whitespace|revert)\b", re.IGNORECASE
)

# Given a fix, the commit that is sure enough to be its culprit, how sure, and lines that it wrote.
Accuse = Callable[[Repository, str], tuple[str, float, Evidence] | None]


def blame_fixes(
    repository: Repository,
    window: Mapping[str, Logged],
    before: Mapping[str, Commit],
    progress: Progress,
    accuse: Accuse,
) -> dict[str, tuple[Suspected, ...]]:
    """The confident suspects of every fix. Blame is slow, so no fix is blamed twice."""
    fixes = [digits for digits, commit in window.items() if _is_unexplained_fix(commit)]
    earlier = {digits: before[digits].suspects for digits in fixes if digits in before}
    suspects = {fix: earlier.get(fix) or () for fix in fixes}
    unblamed = [fix for fix in fixes if earlier.get(fix) is None]
    for done, fix in enumerate(unblamed, 1):
        if found := accuse(repository, fix):
            culprit, confidence, lines = found
            reason = without_addresses(f"{lines.source}:{lines.line}: {lines.quote}")
            suspects[fix] = (Suspected(culprit, confidence, reason),)
        progress("Blaming fixes", done, len(unblamed))
    return suspects


def _is_unexplained_fix(commit: Logged) -> bool:
    subject = conventions.subject_of(commit.message)
    if commit.is_merge or ("\nFixes: " in commit.message and conventions.named_causes(commit.message)):
        return False
    return bool(_REPAIRS.search(subject)) and not _TIDIES.search(subject)
