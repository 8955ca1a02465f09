"""A question for one fact, taken apart: whose release it names, and what it is about."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from changegraph.answers.questions.conditions import Field, imported_name
from changegraph.answers.questions.intent import LONGEST_QUESTION, asks_for_all
from changegraph.answers.questions.kinds import RUNTIMES, Asked, class_of, frame_tokens, kinds_of
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.wording import Token
from changegraph.answers.records.results import Result
from changegraph.ontology import advisories

if TYPE_CHECKING:
    from changegraph.answers.direct.described import Described

# What interpreters print when a name is gone.
_MISSING_NAMES = [
    re.compile(pattern)
    for pattern in (
        r"cannot import name ['\"]?(?P<name>\w+)['\"]?(?: from ['\"]?(?P<module>[\w.]+))?",
        r"module ['\"]?(?P<module>[\w.]+)['\"]? has no attribute ['\"]?(?P<name>\w+)",
        r"['\"](?P<owner>\w+)['\"] (?:object )?has no attribute ['\"](?P<name>\w+)",
        r"No module named ['\"]?(?P<module>[\w.]+)\.(?P<name>\w+)",
        r"No module named ['\"]?(?P<name>\w+)",
        r"unexpected keyword argument ['\"](?P<name>\w+)",
        r"(?:unrecognized arguments|[Nn]o such option): (?P<name>--[\w-]+)",
        r"uninitialized constant (?P<name>\w+(?:::\w+)+)",
        r"does not provide an export named ['\"](?P<name>\w+)",
        r"(?<![\w.])(?P<name>\w[\w.]{0,200}) is not a (?:function|constructor)",
    )
]
# An error on one of these tells of a wrong value, and not of a name that a project took away.
_BUILT_IN = frozenset(
    {"NoneType", "bool", "bytes", "dict", "float", "function", "int", "list", "set", "str", "tuple"}
)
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
_OF_A_RELEASE = _DEEDS | {"support", "have"}  # what a release does
_OF_A_DOER = frozenset({"add", "remove", "deprecate", "fix", "support", "need", "start", "stop", "have"})
_BACK = ("it", "that", "this", "them", "those")
_DANGLING = ("in", "since")  # as in "mill.soak added in"
_SUFFIX = re.compile(r"\.(?:py|js|rs)$")
_CLAUSE = re.compile(r"[,;.]")
_LONGEST_MAJOR = 2  # digits
TERSE = 3  # words of a subject; more of them tell a story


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
    asked: tuple[Token, ...] = ()  # the subject, less the clauses that lead up to the question
    doer: str | None = None  # what it names in a project's place, if that is none of the workspace's
    searched: "dict[tuple[str, str], Described]" = field(default_factory=dict, compare=False)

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
    tokens = frame_tokens(reading.question)
    if not _asks_for_its_fix(tokens) and (pasted := _pasted(reading.question, known)):
        return pasted
    if not tokens or len(tokens) > LONGEST_QUESTION:
        return None
    named = [limit for limit in reading.parse.limits if limit.field is Field.PROJECT and limit.span]
    # In "which sieve does mill 3 need?", the project is the one with a version.
    named.sort(key=lambda limit: not any(map(is_version, tokens[limit.span.stop :][:1])))
    own = {at for limit in named if limit.values == named[0].values for at in limit.span}
    projects = tuple(dict.fromkeys(limit.values[0] for limit in named))
    if not named:  # as in "mill.js"
        own = {
            at
            for at, token in enumerate(tokens)
            if token.shape == "path" and _SUFFIX.sub("", token.word) in known
        }
        projects = tuple(_SUFFIX.sub("", tokens[at].word) for at in sorted(own))
    kind, *others = kinds_of(reading.question, {tokens[at].word.removesuffix("'s") for at in own})
    if kind is Asked.SEARCH:
        return None
    asking = (
        _asking_clause(reading.question, tokens, _NEEDED[kind]) if kind in _NEEDED else range(len(tokens))
    )
    versions = [at for at in _own_versions(tokens, own) if at in asking]
    # A warning is a sign of deprecation, but may itself be what was added or fixed.
    telling = (None,) if kind in (Asked.DEPRECATED, Asked.REPLACEMENT) else (None, "warn")
    subject = [tokens[at] for at in asking if at not in (*own, *versions) and class_of(tokens[at]) in telling]
    advisory = next(iter(advisories.named_in(reading.question)), None)
    classes = [class_of(token) for token in tokens]
    is_polar = _is_polar(reading.question, tokens)
    if not _asks_for_one_fact(reading, kind, own, is_polar=is_polar, is_pointed=bool(advisory)):
        return None
    return Query(
        kind,
        projects,
        tuple(subject),
        _text(reading.question, tokens, subject, own),
        tuple(tokens[at].word.lstrip("v") for at in versions),
        frozenset(filter(None, classes)),
        is_polar=is_polar,
        advisory=advisory,
        other_kinds=tuple(others),
        asked=_last_clause(reading.question, tokens, subject),
        doer=None if projects else _doer(tokens),
    )


def _text(question: str, tokens: Sequence[Token], subject: Sequence[Token], own: Set[int]) -> str:
    """From the subject's first word to its last, less the project's name. "on-error" is one word."""
    if not subject:
        return ""
    first, last = tokens.index(subject[0]), tokens.index(subject[-1])
    while first and first - 1 not in own and question[tokens[first - 1].end : tokens[first].start] == "-":
        first -= 1
    start, end = tokens[first].start, tokens[last].end
    for at in sorted(at for at in own if first < at < last):
        question = question[: tokens[at].start] + " " * len(tokens[at].text) + question[tokens[at].end :]
    return " ".join(question[start:end].replace("`", "").split())


def _last_clause(question: str, tokens: Sequence[Token], subject: Sequence[Token]) -> tuple[Token, ...]:
    """Nothing, if it refers back, as in "the lid rattles. does mill 2 have that?"."""
    last = tokens[_clause_starts(question, tokens)[-1] :]
    is_whole = class_of(last[0]) in (*_OPENINGS, "when", "which") and not any(t.word in _BACK for t in last)
    return tuple(token for token in subject if token in last) if is_whole else ()


def _doer(tokens: Sequence[Token]) -> str | None:
    """As in "when did oven drop it?", "which oven release" and "does oven 2.1 have it?"."""
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_plain = token.shape == "word" and not class_of(token) and token.word not in RUNTIMES
        acts = class_of(before) == "do" and (is_version(after) or class_of(after) in _OF_A_DOER)
        if is_plain and (acts or (class_of(before), class_of(after)) == ("which", "release")):
            return token.text
    return None


def _asks_for_one_fact(
    reading: Reading, kind: Asked, own: Set[int], *, is_polar: bool, is_pointed: bool
) -> bool:
    """`own` has the places of the project's name. A question `is_pointed` if it names an advisory."""
    tokens = frame_tokens(reading.question)
    classes = [class_of(token) for token in tokens]
    rest = [t for at, t in enumerate(tokens) if not (classes[at] or at in own or is_version(t))]
    is_open = is_polar or _asks_openly(reading.question, tokens)
    is_terse = len(rest) <= TERSE and not _ASKING.isdisjoint(classes)
    is_asked = is_open or is_terse or is_pointed or classes[-1] in _DANGLING
    # "New name for `soak`" has no asking word, but nothing else besides the name.
    is_asked = is_asked or (kind is Asked.REPLACEMENT and len(rest) == 1 and sum(map(bool, classes)) > 1)
    # In "which mill fixed it", the project's name stands for a release.
    is_chosen = any(at and classes[at - 1] == "which" for at in own)
    verbs = [classes[at + 1] for at in own if is_chosen and at < len(tokens) - 1]
    asks_for_release = not (_OF_RELEASES.isdisjoint(classes) and _OF_A_RELEASE.isdisjoint(verbs))
    # "Which fixes ..." asks for all of them, and not for a release.
    has_conditions_only = bool(reading.wanted and not reading.wanted.topic and not is_polar)
    is_plural = has_conditions_only or asks_for_all(reading.parse.wording, reading.parse.hops)
    is_set = is_plural and not asks_for_release and classes[-1] not in _DANGLING
    # "Which sieve.js does it use?" only looks like a plural.
    is_set = is_set and not is_pointed and not (kind is Asked.MINIMUM and "do" in classes)
    # "What was fixed in the latest release" asks for its changes.
    if kind in _NEEDED and (_NEEDED[kind].isdisjoint(classes) or not _DEEDS.isdisjoint(classes)):
        return False
    if kind is Asked.LATEST and is_polar and len(rest) > 1 and "latest" not in classes:
        return False  # "Is mill a web service now?"
    is_a_step = kind is Asked.UPGRADE and (is_polar or "fixes" not in classes) and (is_open or len(rest) <= 1)
    return is_a_step or (is_asked and not is_set and kind is not Asked.UPGRADE)


def _asks_openly(question: str, tokens: Sequence[Token]) -> bool:
    """The words that ask also stand in symptoms: "the lid jams when it rains", "rye instead of oats"."""
    classes = [class_of(token) for token in tokens]
    has_when = any(one == "when" and other in _OPENINGS for one, other in pairwise(classes))
    openers = {classes[at] for at in _clause_starts(question, tokens)} - {"when"}
    is_at_an_end = classes[-1] in ("when", "release") or not _ASKING.isdisjoint(openers)
    return "?" in question or "which" in classes or has_when or is_at_an_end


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


def _asks_for_its_fix(tokens: Sequence[Token]) -> bool:
    """In "which release fixed …", a pasted error is a symptom, and its name need not have gone."""
    classes = set(map(class_of, tokens))
    is_of_a_fix = "fix" in classes or any(token.word == "fixes" for token in tokens)
    is_short = len(tokens) <= LONGEST_QUESTION
    return is_short and is_of_a_fix and "how" not in classes and not classes.isdisjoint(("when", "release"))


def _pasted(text: str, known: Sequence[str]) -> Query | None:
    if not (match := next(filter(None, (pattern.search(text) for pattern in _MISSING_NAMES)), None)):
        return None
    parts = match.groupdict()
    holder = parts.get("module") or parts.get("owner")
    root = (parts.get("module") or "").partition(".")[0]
    projects = tuple(name for name in known if is_package_of(name, root))
    if (root and not projects) or parts["name"] in known or holder in _BUILT_IN:
        return None
    name = f"{holder.rstrip('.')}.{parts['name']}" if holder else parts["name"]
    subject = Token(name, name.lower(), "quoted", *match.span("name"))
    return Query(Asked.REPLACEMENT, projects, (subject,), name, is_pasted=True)
