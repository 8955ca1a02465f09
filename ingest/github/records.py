"""A release, pull request or issue, reduced to the fields that the graph uses.

The REST API, GraphQL and `gh --json` spell these fields differently. Any may be absent or null.
"""

import datetime
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from changegraph.ontology.vocabulary import NodeType, Status
from changegraph.repository.log import without_addresses

KIND = "github"  # of every source that this package makes

Fields = Mapping[str, Any]

_PAGE = re.compile(
    r"(?P<home>https?://[^/\s@]+/(?P<repository>[\w.-]+/[\w.-]+))/(?P<page>pull|issues|releases)/\S+"
)
_HASH = re.compile(r"[0-9a-f]{40,64}")
_LOGIN = re.compile(r"[\w./\[\]-]{1,100}")
_POWERSHELL_TIME = re.compile(r"/Date\((?P<milliseconds>\d{1,13})\)/")
_LINE_END = re.compile(r"\r\n?")
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]{0,30}m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_PULL_REQUEST_FIELDS = frozenset(
    {"pull_request", "merged", "merged_at", "mergedAt", "mergeCommit", "mergedBy", "head", "headRefName"}
    | {"baseRefName", "isDraft", "files", "commits", "additions", "reviewDecision"}
)
_ISSUE_FIELDS = frozenset({"state_reason", "stateReason", "isPinned", "closedByPullRequestsReferences"})
_LARGEST_NUMBER = 999_999_999
_MOST_FILES = 100  # that gh lists of one pull request
_USUAL_TRUNKS = frozenset({"main", "master", "trunk", "develop", "development", "devel", "dev", "default"})
_CUT_LENGTHS = range(124_900, 125_001)  # of notes that met the limit of 125,000 characters


@dataclass(frozen=True, slots=True)
class Record:
    type: NodeType | None  # None for a number of which a saved file does not tell the type
    url: str = ""
    number: int = 0
    tag: str = ""
    title: str = ""
    body: str = ""
    status: Status | None = None
    date: str = ""  # the day that it was published or merged; failing that closed, or else opened
    opened: str = ""  # the day, of one that is open no longer
    updated: str = ""  # YYYY-MM-DDTHH:MM:SSZ
    commit: str = ""
    labels: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    cut_off: bool = False
    base: str = ""  # the branch that a pull request goes into
    trunk: str = ""  # the repository's default branch, where the record tells it
    lacks_files: bool = False
    author: str = ""  # the login, of a pull request's only

    @property
    def repository(self) -> str | None:
        page = _PAGE.fullmatch(self.url)
        return page["repository"].lower() if page else None

    @property
    def home(self) -> str | None:
        """Its repository's page."""
        page = _PAGE.fullmatch(self.url)
        return page["home"] if page else None

    @property
    def closes_issues(self) -> bool:
        """Closing keywords count only in a pull request into the default branch."""
        return not self.base or (self.base == self.trunk if self.trunk else self.base in _USUAL_TRUNKS)

    def stored(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    @classmethod
    def restored(cls, fields: Fields) -> Self:
        typed: dict[str, Any] = {
            "type": NodeType(fields["type"]) if "type" in fields else None,
            "status": Status(fields["status"]) if "status" in fields else None,
            "labels": tuple(fields.get("labels", ())),
            "files": tuple(fields.get("files", ())),
        }
        return cls(**{**fields, **typed})


def as_text(stored: Fields) -> str:
    return json.dumps(stored, ensure_ascii=False, sort_keys=True)


def reduce(item: Fields) -> Record | None:
    """The record that an object of GitHub's describes. None for a draft release, and for anything else."""
    url = _text(item, "html_url", "url")
    page = _PAGE.fullmatch(url)
    if tag := _text(item, "tag_name", "tagName"):
        return _release(item, tag, url if page else "")
    number = item.get("number")
    if type(number) is not int or not 0 < number <= _LARGEST_NUMBER:
        return None
    # Milestones, discussions and alerts have numbers too.
    if ("html_url" in item and not page) or "/discussions/" in url:
        return None
    if not page and item.keys().isdisjoint({"title", "state", "body"}):
        return None
    link = item.get("pull_request")
    merged_at = timestamp(item, "merged_at", "mergedAt") or timestamp(_object(link), "merged_at")
    status = _status(item, merged_at)
    closed_at = timestamp(item, "closed_at", "closedAt") if status is not Status.OPEN else ""
    created_at = timestamp(item, "created_at", "createdAt") if status is not Status.MERGED else ""
    # Until a pull request is merged, this hash is that of a test merge.
    commit = _text(item, "merge_commit_sha") or _text(_object(item.get("mergeCommit")), "oid")
    node_type = _type(item, page["page"] if page else None, status)
    login = _text(_object(item.get("user") or item.get("author")), "login")
    return Record(
        node_type,
        url if page else "",
        number,
        title=" ".join(_cleaned(_text(item, "title")).split()),
        body=_cleaned(_text(item, "body")),
        status=status,
        date=(merged_at or closed_at or created_at)[:10],
        opened=timestamp(item, "created_at", "createdAt")[:10] if merged_at or closed_at else "",
        updated=timestamp(item, "updated_at", "updatedAt") or merged_at or closed_at,
        commit=commit if status is Status.MERGED and _HASH.fullmatch(commit) else "",
        labels=_names(item.get("labels"), "name"),
        files=_names(item.get("files"), "path"),
        base=_text(item, "baseRefName") or _text(_object(item.get("base")), "ref"),
        trunk=_trunk(item),
        lacks_files=_lacks_files(item),
        author=login if node_type is NodeType.PULL_REQUEST and _LOGIN.fullmatch(login) else "",
    )


def timestamp(item: Fields, *names: str) -> str:
    """A time in UTC, which sorts as text. Empty where there is none; gh writes that as the year 1."""
    written = _text(item, *names)
    try:
        if ticks := _POWERSHELL_TIME.fullmatch(written):
            time = datetime.datetime.fromtimestamp(int(ticks["milliseconds"]) // 1000, datetime.UTC)
        else:
            time = datetime.datetime.fromisoformat(written)
            time = time.astimezone(datetime.UTC) if time.tzinfo else time
    except (ValueError, OverflowError):
        return ""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ") if time.year >= 1970 else ""


def _release(item: Fields, tag: str, url: str) -> Record | None:
    if item.get("draft") or item.get("isDraft"):
        return None
    published = timestamp(item, "published_at", "publishedAt") or timestamp(item, "created_at", "createdAt")
    title = " ".join(_cleaned(_text(item, "name")).split())
    body = _text(item, "body", "description")
    return Record(
        NodeType.RELEASE,
        url,
        tag=tag,
        title=title,
        body=_cleaned(body),
        date=published[:10],
        cut_off=len(body) in _CUT_LENGTHS,
    )


def _trunk(item: Fields) -> str:
    """GitHub lists the issues that a pull request closes only if it goes into the default branch."""
    if _names(item.get("closingIssuesReferences"), "url"):
        return _text(item, "baseRefName")
    return _text(_object(_object(item.get("base")).get("repo")), "default_branch")


def _lacks_files(item: Fields) -> bool:
    listed = len(_names(item.get("files"), "path"))
    total = item.get("changedFiles") or _object(item.get("files")).get("totalCount")
    return 0 < listed < total if type(total) is int else listed == _MOST_FILES


def _status(item: Fields, merged_at: str) -> Status | None:
    state = _text(item, "state").lower()
    if merged_at or item.get("merged") is True or _object(item.get("mergeCommit")):
        return Status.MERGED
    return Status(state) if state in tuple(Status) else None


def _type(item: Fields, page: str | None, status: Status | None) -> NodeType | None:
    identifier = _text(item, "node_id", "id")
    if page == "pull" or "pull_request" in item or status is Status.MERGED or identifier.startswith("PR_"):
        return NodeType.PULL_REQUEST
    if page == "issues" or identifier.startswith("I_") or not _ISSUE_FIELDS.isdisjoint(item):
        return NodeType.ISSUE
    return None if _PULL_REQUEST_FIELDS.isdisjoint(item) else NodeType.PULL_REQUEST


def _names(listed: object, field: str) -> tuple[str, ...]:
    """From a list of objects or of texts, or from GraphQL's wrapping of one."""
    members = listed.get("nodes") if isinstance(listed, dict) else listed
    if not isinstance(members, list):
        return ()
    named = (member if isinstance(member, dict) else {field: member} for member in members)
    return tuple(sorted({name for member in named if (name := _text(member, field))}))


def _object(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def _text(item: Fields, *names: str) -> str:
    found = next((value for name in names if isinstance(value := item.get(name), str)), "")
    return _UNPRINTABLE.sub("", found)


def _cleaned(text: str) -> str:
    return without_addresses(_LINE_END.sub("\n", text).rstrip())
