"""The tags that name a version."""

import re
from typing import NamedTuple

from changegraph.ontology import versions
from changegraph.repository.git import Repository

_DAY = r"(?:19|20)\d\d(?P<dash>-?)(?:0[1-9]|1[0-2])(?P=dash)[0-3]\d(?:[.-]\d{1,3})?"
_STAGE_WORD = (
    r"alpha|beta|preview|pre|rc|cr|develop|dev|post|patch|canary|next|nightly|snapshot|milestone|eap?|"
    r"experimental|insiders|unstable|final|release|ga|stable|lts|(?:[abmpr]|sp)(?=\d)"
)
_TAG = re.compile(
    rf"""(?:(?P<prefix>[^+]{{1,100}}?)(?:[-_/@]|==|(?<=[a-z]{{2}})(?=\d+[._]\d)))??(?:v\.?|[rnb])?
    (?: (?P<day>{_DAY})
      | (?P<numbers>(?:\d{{1,3}}!)?\d{{1,9}}(?:[._]\d{{1,9}}){{1,4}} | (?<=v)\d{{1,9}} | (?<=^[rb])\d{{2,9}}
          | (?<=release[-_/])\d{{1,4}}(?:-\d{{1,4}}){{0,3}})
        (?P<stage>(?:[-._]?(?:{_STAGE_WORD})(?:[-._]?\d{{1,14}}){{0,3}}){{1,2}}(?:[-.](?!$)[0-9a-z.-]{{1,40}})??
          | [a-z] | -\d{{1,14}}(?:\.[0-9a-z]{{1,20}}){{0,4}}
          | (?:-[a-z]{{1,20}}){{1,3}}(?:\.[0-9a-z]{{1,20}}){{1,4}})?
    )(?P<build>\+[0-9a-z.-]{{1,60}})?""",
    re.VERBOSE,
)
_LIKE_A_VERSION = re.compile(r"\d[._]\d+(?!\d|\.x)")
_START_OF_WORK = re.compile(r"(?:dev|devel|start)[.-]?0?$")
PLAIN_PREFIXES = frozenset({"", "release", "releases", "rel", "version", "ver", "stable", "tag", "tags"})
_FIELDS = "%(refname:strip=2) %(creatordate:unix) %(objectname)"


class Tag(NamedTuple):
    prefix: str
    version: str
    time: int
    commit: str
    name: str = ""


def parse_tag(name: str) -> tuple[str, str] | None:
    """The prefix and the version of a tag that names one. Build metadata that has no rank is left out.

    >>> parse_tag("v2.1.0-rc1"), parse_tag("mill-2_1_0"), parse_tag("@mill/core@2.1.0"), parse_tag("nightly")
    (('', '2.1.0-rc1'), ('mill', '2.1.0'), ('@mill/core', '2.1.0'), None)
    """
    if not (match := _TAG.fullmatch(name.lower())):
        return None
    version = match["day"] or (match["numbers"].replace("-", ".") + (match["stage"] or "")).replace("_", ".")
    built = version + (match["build"] or "")
    prefix = match["prefix"] or ""
    if re.search(
        r"(?:^|[-_/v])\d+[._]\d+[._]\d", prefix
    ):  # the version came first, and this only looks like one
        return None
    return prefix, version if versions.order(built) == versions.order(version) else built


def list_tags(repository: Repository) -> str:
    return repository.text("for-each-ref", f"--format={_FIELDS}", "refs/tags")


def version_tags(repository: Repository, listing: str) -> list[Tag]:
    """The tags that name a version and point at a commit, through however many tag objects."""
    named = []
    for line in listing.split("\n")[:-1]:
        name, time, target = line.split(" ")
        if (parsed := parse_tag(name)) and not _START_OF_WORK.search(parsed[1]):
            named.append(Tag(*parsed, int(time or 0), target, name))
    commits = repository.find(tag.commit for tag in named)
    return [tag._replace(commit=commits[tag.commit]) for tag in named if tag.commit in commits]


def unread_tags(listing: str) -> list[str]:
    """The tags that hold something like a version, in a form that is not understood."""
    names = (line.partition(" ")[0] for line in listing.splitlines())
    return [
        name
        for name in names
        if _LIKE_A_VERSION.search(name) and not parse_tag(name) and not _START_OF_WORK.search(name.lower())
    ]
