"""Monthly summaries: paragraphs that open with a month, each about a project of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from changegraph.ingest.readers.dates import MONTH, MONTH_AND_YEAR, month_bounds, month_number
from changegraph.ingest.readers.words import Words

_OPENING = re.compile(
    rf"(?:(?:monthly|month:|(?:performance |work )?summary|in|during|for)\W{{1,3}}){{0,3}}"
    rf"(?:(?P<month>{MONTH}),? (?P<year>20\d\d)|(?P<iso_year>20\d\d)-(?P<iso_month>0[1-9]|1[0-2]))(?![\w-])",
    re.IGNORECASE,
)
_GLUED = re.compile(r"(?<=[\w)][.!?])(?=[A-Z2])")
_REPOSITORY = re.compile(
    r"\b(?:in|for|on|to|of|across|repository|repo|\d{4}[),:]{0,2}(?: [-–—])?):? (?:the )?\(?"
    r"(?P<owner>[A-Za-z][\w-]{0,38})/(?P<name>[A-Za-z][\w.-]{0,99}?)(?=(?P<stop>[:,;)]|\.?$|\. | repo)| )"
)
_CALLED = re.compile(
    r"(?:\b(?:in|for|of) the (?=[\w-]+ (?:package|project|library|repository)\b)|^\w+ 20\d\d, (?=[\w-]+:))"
    r"(?P<name>[A-Z][\w-]+)"
)
_NAME = re.compile(r"(?<![\w/-])[A-Za-z][\w-]*(?![\w/-])")


@dataclass(frozen=True, slots=True)
class Summary:
    words: Words
    month: str  # as written
    first_day: str
    last_day: str

    @property
    def says_so(self) -> bool:
        return bool(re.search(r"\b(?:monthly|summary)\b", self.words.text[:60], re.IGNORECASE))


def split_summaries(words: Words) -> list[Summary]:
    """The summaries in a paragraph: none, one, or several that were pasted without a break."""
    if not _OPENING.match(words.text):
        return []
    joints = [
        joint.start() for joint in _GLUED.finditer(words.text) if _OPENING.match(words.text, joint.start())
    ]
    summaries = []
    for part in words.split(joints):
        if opening := _OPENING.match(part.text):
            year = int(opening["year"] or opening["iso_year"])
            bounds = month_bounds(year, month_number(opening["month"] or opening["iso_month"]))
            spelled = MONTH_AND_YEAR.search(opening[0])
            summaries.append(Summary(part, spelled[0] if spelled else bounds[0][:7], *bounds))
    return summaries


def projects_of(summaries: Sequence[Summary]) -> list[str | None]:
    """The project of each summary: a repository that it names, else a name that others spell out."""
    repositories = [_repository(summary.words.text) for summary in summaries]
    spelled_out = sorted(filter(None, set(repositories)))
    known = {repository.partition("/")[0]: repository.partition("/")[0] for repository in spelled_out}
    known |= {repository.partition("/")[2]: repository for repository in spelled_out}
    return [
        repository or _named(summary.words.text, known)
        for summary, repository in zip(summaries, repositories, strict=True)
    ]


def _repository(text: str) -> str | None:
    for found in _REPOSITORY.finditer(text):
        owner, name = found["owner"], found["name"]
        # Neither two products ("ROCm/AMD") nor two plain words ("for read/write paths").
        is_products = not owner.islower() and not name.islower()
        is_words = (owner + name).isalpha() and (owner + name).islower() and owner != name
        if not is_products and (not is_words or found["stop"] is not None):
            return f"{owner}/{name}".lower()
    return None


def _named(text: str, known: dict[str, str]) -> str | None:
    names = (known.get(word.lower()) for word in _NAME.findall(text))
    called = _CALLED.search(text)
    return next(filter(None, names), called["name"].lower() if called else None)
