"""A question for one fact, taken apart: whose release it names, and what it is about."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from changegraph.answers.questions.conditions import Field, imported_name
from changegraph.answers.questions.intent import LONGEST_QUESTION, asks_for_all
from changegraph.answers.questions.kinds import RUNTIMES, Asked, class_of, kinds_of
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.wording import Token
from changegraph.answers.records.results import Result
from changegraph.ontology import advisories

# What interpreters print when a name is gone.
_MISSING_NAMES = [
    re.compile(pattern)
    for pattern in (
        r"cannot import name ['\"]?(?P<name>\w+)['\"]?(?: from ['\"]?(?P<module>[\w.]+))?",
        r"module ['\"]?(?P<module>[\w.]+)['\"]? has no attribute ['\"]?(?P<name>\w+)",
        r"['\"](?P<owner>\w+)['\"] (?:object )?has no attribute ['\"](?P<name>\w+)",
        r"No module named ['\"]?(?P<module>[\w.]+)\.(?P<name>\w+)",
        r"unexpected keyword argument ['\"](?P<name>\w+)",
        r"(?:unrecognized arguments|[Nn]o such option): (?P<name>--[\w-]+)",
        r"(?<![\w.])(?P<name>\w[\w.]{0,200}) is not a function",
    )
]
_OPENINGS = ("be", "do", "can", "have")  # classes of the word that opens a question for a yes or a no
_OF_RELEASES = frozenset({"when", "release", "releases", "date", "minimum", "latest", "first"})
_ASKING = _OF_RELEASES | {"which", "how", "who", "replace", "many", "deprecate", "need"}
# No entry has to bear out these answers, so the question must have a word that asks for them.
_NEEDED = {
    Asked.DATE: {"when", "date", "how", "released"},
    Asked.LATEST: {"latest", "still", "how"},
    Asked.RELEASES: {"many"},
}
_DEEDS = frozenset({"fix", "add", "remove", "deprecate", "change", "break"})
_DANGLING = ("in", "since")  # as in "mill.soak added in"
_CLAUSE = re.compile(r"[,;.]")
_LONGEST_MAJOR = 2  # digits


@dataclass(frozen=True, slots=True)
class Query:
    kind: Asked
    projects: tuple[str, ...]  # that it names, the likeliest first
    subject: tuple[Token, ...] = ()
    text: str = ""  # the subject with the words between its own
    versions: tuple[str, ...] = ()  # of the project
    classes: frozenset[str] = frozenset()  # of its frame
    is_polar: bool = False  # it asks for a yes or a no
    is_pasted: bool = False
    advisory: str | None = None
    other_kinds: tuple[Asked, ...] = ()  # less likely ones

    @property
    def version(self) -> str | None:
        return next(iter(self.versions), None)


@dataclass(frozen=True, slots=True)
class Fact:
    """A line and the results that state it; or no line, and a note that the sources lack the fact."""

    line: str | None
    results: tuple[Result, ...] = ()
    notes: tuple[str, ...] = ()
    is_whole: bool = False  # a search would add nothing


def unrecorded(note: str, near: Sequence[Result] = ()) -> Fact:
    return Fact(None, tuple(near), (note,), is_whole=True)


def read_query(reading: Reading, known: Sequence[str]) -> Query | None:
    """None for a question that asks for no single fact. `known` are the workspace's projects."""
    if pasted := _pasted(reading.question, known):
        return pasted
    tokens = reading.parse.wording.tokens
    if not tokens or len(tokens) > LONGEST_QUESTION:
        return None
    named = [limit for limit in reading.parse.limits if limit.field is Field.PROJECT and limit.span]
    # In "which sieve does mill 3 need?", the project is the one with a version.
    named.sort(key=lambda limit: not any(map(is_version, tokens[limit.span.stop :][:1])))
    own = {at for limit in named if limit.values == named[0].values for at in limit.span}
    kind, *others = kinds_of(reading.question, {tokens[at].word.removesuffix("'s") for at in own})
    if kind is Asked.SEARCH:
        return None
    asking = (
        _asking_clause(reading.question, tokens, _NEEDED[kind]) if kind in _NEEDED else range(len(tokens))
    )
    versions = [at for at in _own_versions(tokens, own) if at in asking]
    subject = [
        tokens[at] for at in asking if at not in own and at not in versions and not class_of(tokens[at])
    ]
    advisory = next(iter(advisories.named_in(reading.question)), None)
    classes = [class_of(token) for token in tokens]
    is_polar = _is_polar(reading.question, tokens)
    if not _asks_for_one_fact(reading, kind, own, is_polar=is_polar, is_pointed=bool(advisory)):
        return None
    return Query(
        kind,
        tuple(dict.fromkeys(limit.values[0] for limit in named)),
        tuple(subject),
        reading.question[subject[0].start : subject[-1].end].replace("`", "") if subject else "",
        tuple(tokens[at].word.lstrip("v") for at in versions),
        frozenset(filter(None, classes)),
        is_polar=is_polar,
        advisory=advisory,
        other_kinds=tuple(others),
    )


def _asks_for_one_fact(
    reading: Reading, kind: Asked, own: Set[int], *, is_polar: bool, is_pointed: bool
) -> bool:
    """`own` has the places of the project's name. A question `is_pointed` if it names an advisory."""
    tokens = reading.parse.wording.tokens
    classes = [class_of(token) for token in tokens]
    is_asked = is_polar or "?" in reading.question or not _ASKING.isdisjoint(classes)
    is_asked = is_asked or is_pointed or classes[-1] in _DANGLING
    # In "which mill fixed it", the project's name stands for a release.
    verbs = (classes[at + 1] for at in own if 0 < at < len(tokens) - 1 and tokens[at - 1].word == "which")
    plain = (class_of(token) for token in tokens if token.word != "line")  # as in "command line options"
    asks_for_release = not (_OF_RELEASES.isdisjoint(plain) and _DEEDS.isdisjoint(verbs))
    # "Which fixes ..." asks for all of them, and not for a release.
    has_conditions_only = bool(reading.wanted and not reading.wanted.topic and not is_polar)
    is_plural = has_conditions_only or asks_for_all(reading.parse.wording, reading.parse.hops)
    is_set = is_plural and not asks_for_release and classes[-1] not in _DANGLING
    # "What was fixed in the latest release" asks for its changes.
    if kind in _NEEDED and (_NEEDED[kind].isdisjoint(classes) or not _DEEDS.isdisjoint(classes)):
        return False
    is_a_step = kind is Asked.UPGRADE and (is_polar or "fixes" not in classes)
    return is_a_step or (is_asked and not is_set and kind is not Asked.UPGRADE)


def is_version(token: Token) -> bool:
    return token.shape == "version" or (token.word.isdecimal() and len(token.word) <= _LONGEST_MAJOR)


def is_package_of(project: str, package: str) -> bool:
    """As `mill`, `_mill` and `mill2` are of mill."""
    name = package.strip("_").lower().replace("_", "-")
    return not {name, name.rstrip("0123456789")}.isdisjoint((project, imported_name(project)))


def _is_polar(question: str, tokens: Sequence[Token]) -> bool:
    """A clause opens with a verb, and nothing asks when or which."""
    if any(class_of(token) in ("when", "which", "who", "how") for token in tokens):
        return False
    openers = [tokens[at] for at in _clause_starts(question, tokens)]
    return any(class_of(token) in _OPENINGS or token.word == "am" for token in openers)


def _clause_starts(question: str, tokens: Sequence[Token]) -> list[int]:
    return [
        at for at, t in enumerate(tokens) if not at or _CLAUSE.search(question, tokens[at - 1].end, t.start)
    ]


def _asking_clause(question: str, tokens: Sequence[Token], classes: Set[str]) -> range:
    """In "we are stuck on 1.2, what is the last 1.x?", the last clause, if it names a version itself."""
    start = _clause_starts(question, tokens)[-1]
    last = tokens[start:]
    is_whole = any(class_of(token) in classes for token in last) and any(map(is_version, last))
    return range(start if is_whole else 0, len(tokens))


def _own_versions(tokens: Sequence[Token], project: set[int]) -> Iterator[int]:
    """After a word of the subject, as in "Python 3.8" or "HTTP/2", a number belongs to that."""
    last = None
    for at, token in enumerate(tokens):
        before = tokens[at - 1]
        is_free = not at or at - 1 in project or class_of(before) or last == at - 1
        is_runtimes = at > 1 and before.word == "version" and tokens[at - 2].word in RUNTIMES
        if is_version(token) and is_free and not is_runtimes:
            last = at
            yield at


def _pasted(text: str, known: Sequence[str]) -> Query | None:
    if not (match := next(filter(None, (pattern.search(text) for pattern in _MISSING_NAMES)), None)):
        return None
    parts = match.groupdict()
    holder = parts.get("module") or parts.get("owner")
    root = (parts.get("module") or "").partition(".")[0]
    projects = tuple(name for name in known if is_package_of(name, root))
    if root and not projects:
        return None
    name = f"{holder.rstrip('.')}.{parts['name']}" if holder else parts["name"]
    subject = Token(name, name.lower(), "quoted", *match.span("name"))
    return Query(Asked.REPLACEMENT, projects, (subject,), name, is_pasted=True)
