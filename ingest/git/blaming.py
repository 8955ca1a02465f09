"""Which commits are worth blaming, and what blame makes of them."""

import re
from collections.abc import Mapping

from changegraph.ingest.gathered import Progress
from changegraph.ingest.git import conventions
from changegraph.ingest.git.log import without_addresses
from changegraph.ingest.git.records import Commit, Logged, Suspected
from changegraph.ingest.git.repository import Repository

_REPAIRS = re.compile(
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|repairs?|unbreak|regression|crash(?:es)?|leaks?|deadlocks?|segfault)\b",
    re.IGNORECASE,
)
_TIDIES = re.compile(
    r"\b(?:typos?|spelling|grammar|lint(?:er|ing)?|formatting|whitespace|revert)\b", re.IGNORECASE
)
_NAMES_ITS_CULPRIT = re.compile(r"\nFixes: (?:commit )?[0-9a-f]{7}")


def blame_fixes(
    repository: Repository, window: Mapping[str, Logged], before: Mapping[str, Commit], progress: Progress
) -> dict[str, tuple[Suspected, ...]]:
    """The confident suspects of every fix. Blame is slow, so no fix is blamed twice."""
    from changegraph.ingest.git.suspects import confident_suspects

    fixes = [digits for digits, commit in window.items() if _is_unexplained_fix(commit)]
    earlier = {digits: before[digits].suspects for digits in fixes if digits in before}
    found = confident_suspects(repository, [fix for fix in fixes if earlier.get(fix) is None], progress)
    suspects = {fix: earlier.get(fix) or () for fix in fixes}
    for fix, culprit in found.items():
        lines = culprit.evidence[0]
        suspects[fix] = (
            Suspected(
                culprit.commit,
                culprit.confidence,
                without_addresses(f"{lines.source}:{lines.line}: {lines.quote}"),
            ),
        )
    return suspects


def _is_unexplained_fix(commit: Logged) -> bool:
    subject = conventions.subject_of(commit.message)
    if commit.is_merge or _NAMES_ITS_CULPRIT.search(commit.message):
        return False
    return bool(_REPAIRS.search(subject)) and not _TIDIES.search(subject)
