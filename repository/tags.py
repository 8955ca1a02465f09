"""The tags that name a version."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from changegraph.repository.git import Repository

_TAG = re.compile(
    r"(?:(?P<prefix>.{1,100}?)(?:[-_/@]|(?<=[a-z]{3})(?=\d+\.)))??(?:v\.?|r)?"
    r"(?P<numbers>\d{1,9}(?:[._]\d{1,9}){1,4}|(?<=v)\d{1,9})"
    r"(?P<stage>(?:[-._]?(?:alpha|beta|preview|pre|rc|dev|post|[abp](?=\d))(?:[-._]?\d{1,14}){0,3}){1,2}|[a-z])?"
)
PLAIN_PREFIXES = frozenset({"", "release", "releases", "rel", "version", "ver", "stable"})
_FIELDS = "%(refname:strip=2) %(creatordate:unix) %(objectname)"


class Tag(NamedTuple):
    prefix: str
    version: str
    time: int
    commit: str


def parse_tag(name: str) -> tuple[str, str] | None:
    """The prefix and the version of a tag that names one.

    >>> parse_tag("v2.1.0-rc1"), parse_tag("mill-2_1_0"), parse_tag("@mill/core@2.1.0"), parse_tag("nightly")
    (('', '2.1.0-rc1'), ('mill', '2.1.0'), ('core', '2.1.0'), None)
    """
    if not (match := _TAG.fullmatch(name.lower())):
        return None
    version = (match["numbers"] + (match["stage"] or "")).replace("_", ".")
    return (match["prefix"] or "").rpartition("/")[2], version


def list_tags(repository: Repository) -> str:
    return repository.text("for-each-ref", f"--format={_FIELDS}", "refs/tags")


def version_tags(repository: Repository, listing: str) -> list[Tag]:
    """The tags that name a version and point at a commit, through however many tag objects."""
    named = []
    for line in listing.split("\n")[:-1]:
        name, time, target = line.split(" ")
        # A "dev" tag marks where work on a version began.
        if (parsed := parse_tag(name)) and "dev" not in parsed[1]:
            named.append(Tag(*parsed, int(time or 0), target))
    commits = repository.find(tag.commit for tag in named)
    return [tag._replace(commit=commits[tag.commit]) for tag in named if tag.commit in commits]


def package_folders(repository: Repository, tags: Sequence[Tag], tip: str) -> set[str]:
    """The prefixes of tags that are also the names of folders."""
    if not (prefixes := {tag.prefix for tag in tags} - PLAIN_PREFIXES):
        return set()
    folders = repository.text("ls-tree", "-r", "-d", "-z", "--name-only", "--full-tree", tip).lower()
    return prefixes & {path.rpartition("/")[2] for path in folders.split("\0")}
