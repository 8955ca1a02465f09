"""What is stored of a repository: all that extraction needs, so that it never needs the clone."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from changegraph.ontology import keys
from changegraph.ontology.sources import Source
from changegraph.repository.log import Logged

COMMIT = "commit"
REPOSITORY = "repository"


class Cited(NamedTuple):
    """Another commit, with enough to make its node where it is not read itself."""

    hash: str
    subject: str
    time: int | None = None  # only for one that is not read, as are the fields below
    number: int | None = None
    releases: tuple[str, ...] = ()
    landed: bool = True  # a tip or a tag reaches it


class Suspected(NamedTuple):
    hash: str
    confidence: float
    reason: str


class Commit(NamedTuple):
    """A commit in its place in the history."""

    logged: Logged
    number: int | None  # of the pull request that it is
    releases: tuple[str, ...]  # keys
    merge: Cited | None  # the one that brought it in
    cited: dict[str, Cited]  # by the hash, number, Phabricator id or quoted subject that names it
    untagged: tuple[str, ...]  # the versions that it names, but that no tag does
    shallow: bool  # a hash that is not in `cited` may still be the project's
    suspects: tuple[Suspected, ...] | None = None  # None until blame has run
    undoes: tuple[str, ...] = ()  # names in `cited` that it reverts, though its words point at another

    def source(self, state: "State", origin: str) -> Source:
        """The message comes first, so that its lines keep their numbers."""
        details = json.dumps(self._replace(logged=self.logged._replace(message="")), separators=(",", ":"))
        text = f"{self.logged.message}\n{details}"
        name = source_name(state.project, self.logged.hash)
        return Source(name, text, COMMIT, state.project, state.home, origin)

    @classmethod
    def of(cls, source: Source) -> "Commit":
        message, _, details = source.text.rpartition("\n")
        logged, number, releases, merge, cited, untagged, shallow, suspects, *undoes = json.loads(details)
        return cls(
            Logged(logged[0], logged[1], message, logged[3], logged[4], tuple(logged[5]), *logged[6:]),
            number,
            tuple(releases),
            merge and _cited(merge),
            {name: _cited(fields) for name, fields in cited.items()},
            tuple(untagged),
            shallow,
            None if suspects is None else tuple(Suspected(*fields) for fields in suspects),
            tuple(undoes[0]) if undoes else (),  # format 1 lacks it
        )


@dataclass(frozen=True)
class Request:
    """What was asked for, and what the clone held then. While this stays the same, nothing is new."""

    project: str | None = None
    since: str | None = None
    docs: bool = True
    blame: bool = False
    revs: list[str] = field(default_factory=list)
    tips: list[str] = field(default_factory=list)
    remote: str | None = None  # host/owner/repo
    tags: str = ""  # a digest
    boundary: str = ""  # a digest


@dataclass(frozen=True)
class State:
    """A repository as it was last read."""

    request: Request
    project: str
    home: str | None = None  # owner/repo
    url: str | None = None
    releases: dict[str, str] = field(default_factory=dict)  # the date of each key
    tags: dict[str, str] = field(default_factory=dict)  # and its name in git
    covered: list[str] = field(default_factory=list)  # the releases whose commits are read
    known_until: str | None = None
    oldest: str | None = None  # the name of a commit's source
    # What lets new commits be placed without reading the old ones again:
    links: dict[str, int] = field(default_factory=dict)  # how often messages link to each namesake
    closings: list[int] = field(default_factory=list)  # see `conventions.Closings`
    loose: dict[str, str] = field(default_factory=dict)  # cited hashes that are not read: in full, or ""

    def source(self, origin: str) -> Source:
        text = json.dumps(vars(self) | {"request": vars(self.request)}, indent=0, sort_keys=True)
        return Source(origin, text, REPOSITORY, self.project, self.home, origin)

    @classmethod
    def of(cls, source: Source) -> Self:
        fields = json.loads(source.text)
        return cls(**fields | {"request": Request(**fields["request"])})


def source_name(project: str, digits: str) -> str:
    return keys.commit(project.rpartition("/")[2], digits[: keys.KEY_HASH])


def _cited(fields: list[Any]) -> Cited:
    return Cited(fields[0], fields[1], fields[2], fields[3], tuple(fields[4]), fields[5])
