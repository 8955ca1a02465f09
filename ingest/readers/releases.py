"""Headings that open a release."""

import re
from dataclasses import dataclass
from itertools import pairwise

from changegraph.ingest.readers.dates import MONTH_AND_YEAR, WrittenDate, find_date
from changegraph.ingest.readers.sections import is_section
from changegraph.ontology import versions

_VERSION = re.compile(
    r"(?<![\w.])(?P<v>v\.?)?(?P<version>(?:\d{1,3}!)?\d{1,9}(?:\.\d{1,9}){1,4}"
    r"(?:[-._~]?(?:alpha|beta|preview|prerelease|pre|rc|develop|dev|post|canary|next|nightly|milestone|final|"
    r"release(?<=\.release)|[abmp](?=\d))(?:[-.]?\d{1,14}){0,3}"
    r"|-[a-z]{2,20}(?:\.\d{1,14}){1,3}|[a-z]|-\d{1,3}|_\d{1,3}){0,2}"
    r"(?:\+[\w.]{1,30})?|(?<=v)\d{1,5}|(?:(?<=version )|(?<=release ))\d{1,5}(?:(?<=\d{4})[a-z])?"
    r"|(?<=changes with )\d{1,5}|(?<=\w )\d{1,3}(?= release (?:series|notes)\b))(?![\w%]|\.[\dx])",
    re.IGNORECASE,
)
_NUMBERED = re.compile(
    r"(?P<lead>(?:what's )?new in|changes in) (?P<name>[a-z][\w.-]*) (?=\d{1,3}\W*$)", re.IGNORECASE
)
_OTHER_NAME = re.compile(r"\]? ?\((?:aka |a\.k\.a\. )?v?(?P<version>\d+\.[\w.-]+)\)")
_IN_DEVELOPMENT = re.compile(
    r"(?P<name>[\w@][\w@./-]*) [(\[](?:development(?: version)?|devel|unreleased|in development)[)\]]",
    re.IGNORECASE,
)
_SPACED_STAGE = re.compile(r"(?<=\d) (?P<stage>alpha|beta|rc) ?(?P<count>\d{1,3})\b", re.IGNORECASE)
_UNRELEASED = re.compile(
    r"\W*(?:unreleased|tbd|tba|upcoming|next|vnext|main|master|head|trunk|in development|in progress|"
    r"development version|not yet released|pending)(?: (?:changes|version|release|branch))?\W*(?:[(\[-].*)?",
    re.IGNORECASE,
)
_NOT_OUT_YET = re.compile(
    r"\b(?:unreleased|tbd|tba|not (?:yet )?released|in development|upcoming)\b|"
    r"\d{4}-(?:\?\?|xx)|\?{4}|yyyy-mm|\bxxxx\b|\d-snapshot\b|\d\.\d+\.9\d{3}\b|\bdevelopment version\b|"
    r"^post-v?\d",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\s\[\]():,*|–—]+")
_LEAD_IN = frozenset(
    {"announcing", "changelog", "changes", "change", "for", "in", "introducing", "is", "log", "major", "new"}
    | {"news", "notes", "noteworthy", "of", "overview", "patch", "release", "released", "releases", "stable"}
    | {"tag", "the", "user-visible", "ver", "ver.", "version", "what", "what's", "with", "-", "minor", "on"}
    | {"revision", "rev", "series", "changed", "notable"}
)
_LEAD_OUT = _LEAD_IN | {
    "announcement",
    "available",
    "highlights",
    "here",
    "latest",
    "lts",
    "now",
    "out",
    "yanked",
}
_NOT_A_NAME = frozenset(
    {
        "after",
        "and",
        "before",
        "bump",
        "drop",
        "from",
        "migrating",
        "migration",
        "since",
        "support",
        "to",
        "up",
    }
    | {"update", "upgrade", "upgrading", "add", "added", "fix", "fixed", "section", "step", "table", "figure"}
    | {"appendix", "chapter", "part", "phase", "removed", "deprecated", "requires", "require", "use", "than"}
)
_PREPOSITIONS = frozenset({"in", "on", "of", "for", "with"})
_BETWEEN = re.compile(
    r"\b(?:major )?changes (?:between|from) (?:\w+ )?\S+ (?:and|to) "
    r"|^v?\d+\.[\d.x]+ (?:to|->|→) (?=v?\d+\.[\d.]+$)",
    re.IGNORECASE,
)
_SECTION_OF = re.compile(r"(?P<section>[a-z ]{3,60}?) (?:in|for) (?=[\w.-]+ v?$)")
_TWIN_NAME = re.compile(r"(?<=\w) and lib\w+")
_BUILT_FOR = re.compile(r" for \w+ \d[\d.]*", re.IGNORECASE)  # "mill 2.1.0 for ROCm 6.1"
_PACKAGE_EPOCH = re.compile(r"(?<= \()\d{1,2}:(?=\d+\.)")
_PINNED = re.compile(r"(?<=\w)==(?=\d)")
_EMOJI_NAME = re.compile(r"(?<!\w):[a-z_]{2,30}:")
_DEBIAN = re.compile(r"(?<=\)) [\w-]+; urgency=.*")
_AUTHOR = re.compile(r"[^<>]{0,60}<[^<>@]+@[^<>]+>")
_DATE_WORDS = frozenset({"released", "release", "date", "on", "published", "this", "was"})
_LONGEST = 160


@dataclass(frozen=True, slots=True)
class ReleaseTitle:
    version: str | None  # None for changes that are not released yet
    name: str | None = None  # of the project or package
    date: WrittenDate | None = None
    is_tag: bool = False  # the name is joined to the version, as in "core@1.2.0"
    is_bare: bool = True  # no subtitle follows, so the line is a heading even without markup
    alias: str | None = None  # the pre-release that it also goes by, as in "3.6.90 (3.7 beta1)"


def parse_title(heading: str) -> ReleaseTitle | None:
    """Read a heading as that of a release, if it can be one.

    >>> parse_title("mill 1.2.0 (3 March 2026)").version, parse_title("Migrating from 1.1")
    ('1.2.0', None)
    """
    if len(heading) > _LONGEST:
        return None
    text = _BETWEEN.sub(
        "", _DEBIAN.sub("", _PACKAGE_EPOCH.sub("", _PINNED.sub("@", _EMOJI_NAME.sub("", heading))))
    )
    text = _SPACED_STAGE.sub(r"\g<stage>\g<count>", text)
    text = _NUMBERED.sub(r"\g<name> version ", text)
    date = find_date(text)
    undated = f"{text[: date.start]} () {text[date.end :]}" if date else text
    version = _VERSION.search(undated)
    if not version and date and re.match(r"\d{4}\.", date.text):  # a calendar version
        version = _VERSION.search(text)
        date = find_date(text[date.end :])
        undated = text.replace(date.text, "") if date else text
    if not version:
        return _unreleased(undated)
    before, after = undated[: version.start()], undated[version.end() :]
    before = _TWIN_NAME.sub("", _NOT_OUT_YET.sub("", before)).lower().removeprefix("post-")
    if (listed := _SECTION_OF.match(before)) and is_section(listed["section"]):
        before = before[listed.end() :]  # "New features in Mill 2.0"
    words = [word for word in _WORD.findall(before) if word not in _LEAD_IN and re.search(r"\w", word)]
    if len(words) > 3 or not _NOT_A_NAME.isdisjoint(words) or re.search(r"[<>=≤≥#]", before):
        return None
    if any(word in _PREPOSITIONS and above in words for above, word in pairwise(_WORD.findall(before))):
        return None  # "Data loss in 2.6.0"
    if (
        is_section(" ".join(words))
        and not before.endswith(("@", "/", "-", "_"))
        and len(_WORD.findall(before)) > 1
    ):
        words = []  # "Breaking changes in 2.0"
    is_bare = _is_bare(_BUILT_FOR.sub("", after))
    is_subtitle = bool(
        re.match(r"[\])]?\s*(?:[-–—:(\[\"',/|]|[^\w\s]|(?i:release series|released)\b)", after)
    )
    is_subtitle |= version[0].count(".") > 1 and len(words) == 1 and after.istitle()  # a code name
    if not (is_bare or is_subtitle or date or (not words and (version["v"] or version[0].count(".") > 1))):
        return None
    name = " ".join(words).rstrip("@/-_") or None
    number = None if _NOT_OUT_YET.search(undated) else version["version"].lower()
    is_tag = bool(name) and before.endswith(("@", "/", "-", "_"))
    other = _OTHER_NAME.match(after)
    alias = other["version"].lower() if other and versions.is_prerelease(other["version"]) else None
    return ReleaseTitle(number, name, date, is_tag, is_bare, alias)


def _unreleased(heading: str) -> ReleaseTitle | None:
    if _UNRELEASED.fullmatch(heading):
        return ReleaseTitle(None)
    named = _IN_DEVELOPMENT.fullmatch(heading)
    return ReleaseTitle(None, named["name"].lower()) if named and not is_section(named["name"]) else None


def _is_bare(after: str) -> bool:
    rest = re.sub(
        r"\([^()]*\)|\[[^\[\]]*\]|\"[^\"]*\"", " ", MONTH_AND_YEAR.sub(" ", _NOT_OUT_YET.sub(" ", after))
    )
    return not rest.endswith(".") and _LEAD_OUT.issuperset(re.findall(r"[^\W\d_]+", rest.lower()))


def is_unreleased_line(text: str) -> bool:
    return len(text) < _LONGEST and bool(_NOT_OUT_YET.fullmatch(text.strip("(). ")))


def is_date_line(text: str) -> bool:
    """Whether the text is a date and no more: "Released on 3 March 2026", or a GNU ChangeLog's header."""
    date = find_date(text) if len(text) < _LONGEST else None
    if not date:
        return False
    rest = text[: date.start] + text[date.end :]
    return bool(_AUTHOR.fullmatch(rest)) or _DATE_WORDS.issuperset(re.findall(r"\w+", rest.lower()))
