"""The fixed forms by which tools write a commit's own names, and those of others, into its message."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from changegraph.ontology import keys
from changegraph.ontology.vocabulary import Relation
from changegraph.repository.log import Logged

_N = r"(?P<number>[1-9]\d{0,8})"
_PULL_URL = rf"https?://[^/\s]+/(?P<repository>[\w.-]+/[\w.-]+)/pull/{_N}/?"
_SQUASHED = re.compile(rf" ?\((?:#|GH-){_N}\)\.?$")
_MERGED = re.compile(
    r"(?:Merge (?:pull request|PR) #|(?:Auto|Rollup) merge of #|Merge #|Merged PR |Pull request #"
    r"|Merged in \S+ \(pull request #|Merge pull request '(?P<title>.{1,300})' \(#)"
    rf"{_N}\b(?:: (?P<rest>.+))?"
)
_MERGE_REQUEST = re.compile(rf"^See merge request [\w./-]*!{_N}$", re.MULTILINE)
_LANDED = re.compile(
    rf"\n(?:Summary: )?(?:Pull Request resolved|PR-URL|Pull[ -]Request|Merges): {_PULL_URL}(?=\s|$)",
    re.IGNORECASE,
)
_CLOSED = re.compile(r"\nCloses:? (?:#|gh-|(?P<url>https?://\S+/pull/))" + _N + r"\.?(?=\n|$)", re.IGNORECASE)
_FIXED = re.compile(r"\nFixes:? #\d")
_OWN_DIFFERENTIAL = re.compile(r"\nDifferential Revision: \[?(?:https?://\S+/)?(?P<id>D\d{1,10})\b")
_HASH = r"(?P<hash>[0-9a-f]{7,64})\b"
_PICKED = re.compile(rf"cherry.picked from commit {_HASH}")
_COPIED = re.compile(
    r"(?:(?:cherry.picked|backported) from commit |^\[ ?upstream commit |^commit (?=[0-9a-f]{7,64} upstream)"
    rf"|^(?:upstream-commit|backport-of|backported-from|cherry-pick-of): ){_HASH}",
    re.IGNORECASE | re.MULTILINE,
)
_COPYING_WORDS = ("cherry", "upstream", "backport")  # much quicker to look for
_CAUSE = re.compile(rf"^Fixes: (?:commit )?{_HASH}", re.IGNORECASE | re.MULTILINE)
_REVERTED = re.compile(rf"This reverts commit\s{_HASH}")
_KEPT = re.compile(rf", reversing\schanges made to {_HASH}")
_REVERTING_BRANCH = re.compile(rf"Merge pull request #\d+ from [\w.-]+/revert-{_N}-")
_SYNCHRONISING = re.compile(
    r"Merge (?:remote.tracking |remote )?(?:branch |tag )?'?(?:\S+/)?(?:main|master|trunk|dev|develop)\b(?!-)"
    r"|Merge branch '(?P<branch>[^']+)' of \S+(?: into (?P=branch))?$|Merge remote.tracking "
)
_QUOTING = re.compile(
    r"(?:\[[^\]]{1,40}\] ?){0,4}(?:[\w./-]{1,40}: )?"
    r"(?P<verb>(?P<undoes>revert|back ?out)|re-?land|re-?apply|re-?commit|re-?submit)(?:\]| of)?:? "
    r"[\"“](?P<quoted>.{1,400})[\"”]",
    re.IGNORECASE,
)
_REPEATING = re.compile(
    r"(?P<backports>\[(?:release[/ -]|stable|backport|cherry|v?\d{1,4}\.\d)[^\]]{0,40}\])"
    r"|(?:\[[^\]]{1,40}\] ?){0,3}?\[?(?:(?P<relands>re-?land|re-?apply)|(?P<reverts>revert))\b(?! to )",
    re.IGNORECASE,
)
_VERSION = re.compile(r"\d{1,4}(?:\.\d{1,4}){1,3}")
_NAMES = re.compile(r"#\d{1,9}|D\d{4,10}|[0-9a-f]{7,64}")
_TRAILING_NUMBERS = re.compile(r"(?: ?\(#\d{1,9}\)){1,4}\.?$|\.$")


class Quotation(NamedTuple):
    """A subject that undoes a commit or applies it again, and names it by its own subject."""

    undoes: bool
    subject: str
    start: int  # of the verb
    end: int
    revert: str | None = None  # the subject of the revert that it undoes, where it quotes one


class Closings(NamedTuple):
    """How many commits have a `Closes` line, how many of those tell its sense, and how many a forge made."""

    closing: int = 0
    telling: int = 0
    merged: int = 0

    @property
    def name_pull_requests(self) -> bool:
        """Whether patches are landed by hand, with `Closes` for the pull request and `Fixes` for issues."""
        return self.telling > 0 and self.closing > self.merged


def subject_of(message: str) -> str:
    return message.partition("\n")[0].strip()


def squash_number(subject: str) -> re.Match[str] | None:
    return _SQUASHED.search(subject, max(0, len(subject) - 20)) if ")" in subject[-2:] else None


def merge_number(commit: Logged) -> int | None:
    """The pull request that a forge or a merge queue says it merged."""
    match = _MERGED.match(commit.message) or (commit.is_merge and _MERGE_REQUEST.search(commit.message))
    return int(match["number"]) if match else None


def merge_title(subject: str) -> str | None:
    match = _MERGED.match(subject)
    return match and (match["title"] or match["rest"])


def landed_number(message: str, project: str, home: str | None) -> int | None:
    """The pull request that a landing bot names in a trailer, if it is this repository's."""
    if "/pull/" not in message:
        return None
    names = {name.rpartition("/")[2] for name in (project, home or project)}
    found = [
        (keys.project_name(match["repository"]), int(match["number"])) for match in _LANDED.finditer(message)
    ]
    ours = [number for repository, number in found if repository == home]
    namesakes = [number for repository, number in found if repository.rpartition("/")[2] in names]
    return next(iter(ours or namesakes), None)


def closed_number(message: str) -> int | None:
    """The last number on a `Closes` line of its own."""
    found = _CLOSED.findall(message)
    return int(found[-1][1]) if found else None


def count_closings(commits: Iterable[Logged], earlier: Closings) -> Closings:
    closing, telling, merged = earlier
    for commit in commits:
        if commit.by_forge or merge_number(commit):
            merged += 1
        elif closed := _CLOSED.search(commit.message):
            closing += 1
            telling += bool(closed["url"] or _FIXED.search(commit.message))
    return Closings(closing, telling, merged)


def own_differential(message: str) -> str | None:
    """A bot's revert repeats the id of what it undoes, which its subject names too."""
    found = _OWN_DIFFERENTIAL.findall(message)
    return found[-1] if found and f"evert {found[-1]}" not in subject_of(message) else None


def picked_from(message: str) -> str | None:
    match = _PICKED.search(message)
    return match and match["hash"]


def copied_from(message: str) -> tuple[str, ...]:
    """The hashes in git's own cherry-pick marker, and in those that stable branches write."""
    lowered = message.lower()
    is_marked = any(word in lowered for word in _COPYING_WORDS)
    return tuple(map(str.lower, _COPIED.findall(message))) if is_marked else ()


def named_causes(message: str) -> list[str]:
    """The hashes in `Fixes:` trailers."""
    return [written.lower() for written in _CAUSE.findall(message)]


def reverted_hash(message: str) -> str | None:
    match = _REVERTED.search(message)
    return match and match["hash"]


def kept_parent(message: str) -> str | None:
    """The side of a merge that its revert goes back to."""
    match = _KEPT.search(message)
    return match and match["hash"]


def is_synchronising(subject: str) -> bool:
    """Whether a merge only brings a branch up to date."""
    return bool(_SYNCHRONISING.match(subject[:300]))


def quotation(subject: str) -> Quotation | None:
    """To revert a revert is to apply the commit again.

    >>> quotation('Revert "Revert "Keep the page" (#8)" (#9)')[:2]
    (False, 'Keep the page')
    """
    if not (('"' in subject or "“" in subject) and (match := _QUOTING.match(subject))):
        return None
    undoes, quoted = bool(match["undoes"]), match["quoted"]
    while (inner := _QUOTING.match(quoted)) and inner["undoes"]:
        undoes, quoted = not undoes, inner["quoted"]
    revert = match["quoted"] if match["undoes"] and quoted != match["quoted"] else None
    return Quotation(undoes, quoted, match.start("verb"), match.end(), revert)


def reverted_number(commit: Logged) -> int | None:
    """The pull request that GitHub's revert button named this merge's branch after."""
    match = _REVERTING_BRANCH.match(commit.message)
    return int(match["number"]) if match else None


def bare_subject(subject: str) -> str:
    """A subject as another commit may quote it."""
    tail = _TRAILING_NUMBERS.search(subject, max(0, len(subject) - 60))
    return subject[: tail.start()] if tail else subject


def subject_name(subject: str) -> str:
    """The name of a commit that is cited by its subject, which no hash or number can equal."""
    return f'"{bare_subject(subject)}"'


def named_versions(message: str) -> list[str]:
    return list(dict.fromkeys(_VERSION.findall(message)))


def relation_to_original(subject: str) -> Relation | None:
    """What a subject that repeats another commit's says that it does to that one."""
    match = _REPEATING.match(subject)
    return Relation(match.lastgroup) if match and match.lastgroup else None


def cited_names(message: str) -> list[str]:
    """Whatever may be a hash, a Phabricator id or a number."""
    return list(dict.fromkeys(_NAMES.findall(message)))
