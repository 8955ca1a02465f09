"""What a section's heading says of the entries under it. The words are in sections.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from changegraph.ontology.vocabulary import Kind

_WORD = re.compile(r"[^\W\d_][^\W_]*")
_ASIDE = re.compile(r"\([^()]*\)|:[a-z_]{2,30}:")  # "(unstable)", or an emoji's name
_CONJUNCTION = re.compile(r"\band\b|[&,/+]")
_FIGURE = re.compile(r"#\d|\d\.\d|:\s+\d")
_NEGATED = re.compile(r"\b(?:no|non|not|without)\b")
_BOILERPLATE = re.compile(
    r"(?:all )?notable changes to .{0,80} (?:documented|recorded|listed)|"
    r"(?:the|this) (?:\w+ )?format is (?:\w+ )?based on|"
    r"(?:this project|versions?) (?:adheres?|follows?|uses) (?:to )?\W?semantic versioning|"
    r"(?:see )?(?:the )?full (?:change ?log|diff|list of changes|commit list)\W{1,4}(?:https?:|v?\d|$)|"
    r"\S+ made their first contribution|(?:https?://\S+/compare/\S+|v?\d[\w.-]*\.\.\.\S+)$|"
    r"(?:no (?:significant|notable|user-facing) changes|no changes|nothing(?: yet)?|none(?: yet)?|n/a)\.?$|"
    r"(?:note: )?version bump only|updated dependencies \[[0-9a-f]{7}|\W*$",
    re.IGNORECASE,
)
_LONGEST = 120


@dataclass(frozen=True, slots=True)
class _Table:
    filler: frozenset[str]
    neutral: frozenset[str]
    phrase_words: frozenset[str]
    ignored: frozenset[str]
    unchanged: frozenset[str]
    unchanged_cues: tuple[str, ...]
    telling: dict[str, Kind]
    kinds: dict[str, Kind]  # telling and ambiguous words alike
    phrases: dict[str, tuple[Kind, ...]]


@cache
def _table() -> _Table:
    rows = tomllib.loads(files(__package__).joinpath("sections.toml").read_text(encoding="utf-8"))
    telling, ambiguous = (
        {word: Kind(kind) for kind, words in rows[group].items() for word in words.split()}
        for group in ("telling", "ambiguous")
    )
    return _Table(
        frozenset(rows["filler"].split()),
        frozenset(rows["neutral"].split()),
        frozenset(rows["phrase_words"].split()),
        frozenset(rows["ignored"]),
        frozenset(rows["unchanged"]),
        tuple(rows["unchanged_cues"]),
        telling,
        telling | ambiguous,
        {phrase: tuple(map(Kind, kinds)) for phrase, kinds in rows["phrases"].items()},
    )


def normalised(heading: str) -> str:
    """A heading's words alone, in lower case, without emoji, numbering and asides."""
    return " ".join(_WORD.findall(_ASIDE.sub(" ", heading[:_LONGEST].lower())))


@lru_cache(maxsize=1024)
def is_section(heading: str) -> bool:
    """Whether the heading names a sort of change and nothing else, as "Bug fixes" does."""
    table, name = _table(), normalised(heading)
    if len(heading) > _LONGEST or heading.endswith(".") or _FIGURE.search(heading):
        return False
    if name in table.phrases or name in table.ignored or name in table.unchanged:
        return True
    telling = [word for word in name.split() if word not in table.filler]
    if not telling:
        return not table.neutral.isdisjoint(name.split())
    return all(word in table.kinds for word in telling)


def is_ignored(heading: str) -> bool:
    name = normalised(heading)
    thanks_people = bool(re.search(r"\b(?:thanks?|following)\b.*\b(?:contributors|people|authors)\b", name))
    return thanks_people or name in _table().ignored


def lists_no_changes(heading: str) -> bool:
    table, name = _table(), f" {normalised(heading)} "
    if any(f" {cue} " in name for cue in table.unchanged_cues) and name.split()[0] not in table.telling:
        return True
    return any(normalised(part) in table.unchanged for part in _CONJUNCTION.split(heading[:_LONGEST].lower()))


def is_boilerplate(text: str) -> bool:
    """Whether the text speaks of the changelog itself, or only points elsewhere."""
    return len(text) < 400 and bool(_BOILERPLATE.match(text))


@lru_cache(maxsize=1024)
def kinds_of(heading: str) -> tuple[Kind, ...]:
    """The kinds that a heading gives its entries.

    >>> [kind.value for kind in kinds_of("Performance improvements and bug fixes")]
    ['performance', 'fix']
    """
    table, name = _table(), normalised(heading)
    if name in table.phrases:
        return table.phrases[name]
    if len(heading) > _LONGEST or _NEGATED.search(name) or lists_no_changes(heading):
        return ()
    kinds: list[Kind] = []
    parts = [part for part in _CONJUNCTION.split(_ASIDE.sub(" ", heading.lower())) if part.strip()]
    if len(parts) > 2 and "changes" in map(normalised, parts):  # a title: "Changes, New Features, and Fixes"
        return ()
    for part in parts:
        words = [word for word in _WORD.findall(part) if word not in table.filler]
        if all(word in table.kinds for word in words):
            found = [table.kinds[word] for word in words]
        else:
            found = [table.telling[word] for word in (words[0], words[-1]) if word in table.telling]
            found = [kind for kind in found if kind is not Kind.FEATURE or words[0] != "feature"]
        kinds += _most_telling(found)
    return tuple(dict.fromkeys(kinds))


def _most_telling(kinds: list[Kind]) -> list[Kind]:
    """In "Performance improvements" and "Deprecated features", the second word adds nothing."""
    for vague in (Kind.IMPROVEMENT, Kind.FEATURE):
        kinds = [kind for kind in kinds if kind is not vague] or kinds
    return kinds


def is_topic(heading: str) -> bool:
    """Whether a short heading is a name, and not a phrase such as "Migrating from 1.1"."""
    return (
        bool(normalised(heading))
        and not re.search(r"^\[ |: |\d\.\d", heading)
        and _table().phrase_words.isdisjoint(normalised(heading).split())
    )


def undecorated(heading: str) -> str:
    """A heading without the emoji before it."""
    return re.sub(r"^(?::[a-z_]+:|[^\w.@])+", "", heading) or heading
