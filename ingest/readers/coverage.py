"""How far a document's knowledge reaches, and whether it is whole."""

import datetime
import re
from collections.abc import Sequence

from changegraph.ingest.readers import sections
from changegraph.ingest.readers.blocks import Heading, Page, Paragraph, all_words
from changegraph.ingest.readers.dates import MONTH, MONTH_AND_YEAR, find_date, month_bounds, month_number
from changegraph.ingest.readers.outline import Outline
from changegraph.ingest.readers.wrapping import hangs
from changegraph.ontology import versions
from changegraph.ontology.sources import ReleaseHeading

_OPENING_BLOCKS = 4
_OPENING_LENGTH = 2000
_INTERVAL = re.compile(
    r"\[\d{4}-\d\d-\d\d[^,\s]{0,30}, ?(?P<end>\d{4}-\d\d-\d\d)[^)\]\s]{0,30}(?P<bracket>[)\]])"
)
_RANGE_END = re.compile(
    r"\b(?:between|from|window|period|covers|covering)\b[^.;]{1,60}?(?:\b(?:and|to|through|until) |–)(?=\w)",
    re.IGNORECASE,
)
_AS_OF = re.compile(
    r"\b(?:as of|up to|known until|date of review:?|date:|published:?|week ending) ", re.IGNORECASE
)
_YEARLESS = re.compile(rf"\d\d? {MONTH}\b|{MONTH} \d\d?\b", re.IGNORECASE)
_YEAR = re.compile(r"\b20\d\d\b")
_CUT_MARK = re.compile(r"…|\.\.\.|[\[(](?:…|\.\.\.|truncated)[\])]|read more", re.IGNORECASE)
# A bracket that opens a reference and never closes: "(#12", "(#7, #1", "[#12](https://…/pull/1".
_OPEN_REFERENCE = re.compile(
    r"(?:\(?\[[^\[\]\n]{0,40}\]\(https?://[^()\s]{0,300}"
    r"|(?:(?<=[(\[])|(?<=, ))(?:[\w./-]{0,80}#|gh-|GH-|PR #?|https?://[^()\s]{0,300}/)\d{0,9}"
    r"|(?<=\()[0-9a-f]{7,39})\Z"
)
_LAST_REFERENCE = re.compile(r"(?:[\w./-]{0,80}#\d{0,9}|https?://[^()\s]{0,300}|\b[0-9a-f]{7,39})\Z")
_TAIL = 400


def without_cut_reference(text: str, *, is_cut: bool = False) -> str:
    """The text without a number or link that its end cuts through: "(#12" may have been "(#1234)"."""
    whole = text.rstrip()
    tail = whole[-_TAIL:].rpartition("\n")[2]
    is_open = tail.count("(") > tail.count(")") or tail.count("[") > tail.count("]")
    cut = (is_open and _OPEN_REFERENCE.search(tail)) or (is_cut and _LAST_REFERENCE.search(tail))
    return whole[: -len(cut[0])].rstrip("([, ") if cut else text


def known_until(page: Page, releases: Sequence[ReleaseHeading], days: Sequence[str | None]) -> str | None:
    """The last day that the document speaks for. `days` are those of its changes."""
    if releases:
        newest = max(releases, key=lambda release: versions.order(release.key.rpartition("@")[2]))
        # An older release's date would understate it.
        days = [*days, *(release.date for release in releases)] if newest.date else []
    elif stated := _stated_horizon(page):
        return stated
    return max(filter(None, days), default=None)


def _stated_horizon(page: Page) -> str | None:
    """The last day that a review says it covers."""
    opening = " ".join(words.text for words in all_words(page.blocks[:_OPENING_BLOCKS]))[:_OPENING_LENGTH]
    if (interval := _INTERVAL.search(opening)) and (end := _day_at(interval["end"], "")):
        is_excluded = interval["bracket"] == ")"
        return (datetime.date.fromisoformat(end) - datetime.timedelta(days=is_excluded)).isoformat()
    year = _YEAR.search(opening)
    for cue in (*_RANGE_END.finditer(opening), *_AS_OF.finditer(opening)):
        if day := _day_at(opening[cue.end() : cue.end() + 40], year[0] if year else ""):
            return day
    if page.blocks and isinstance(title := page.blocks[0], Heading):
        if date := find_date(title.words.text):
            return date.day_first if date.day_first == date.month_first else None
        if month := MONTH_AND_YEAR.search(title.words.text):
            return month_bounds(int(month["year"]), month_number(month["month"]))[1]
    return None


def _day_at(text: str, year: str) -> str | None:
    date = find_date(text)
    if (not date or date.start) and (yearless := _YEARLESS.match(text)):
        date = find_date(f"{yearless[0]} {year}")
    return date.day_first if date and not date.start and date.day_first == date.month_first else None


def missing_sections(outline: Outline) -> tuple[str, ...]:
    present = {
        sections.normalised(heading.words.text) for section in outline.sections for heading in section.below
    }
    return tuple(
        dict.fromkeys(name for name in outline.announced if sections.normalised(name) not in present)
    )


def is_cut_off(page: Page, outline: Outline, missing: Sequence[str]) -> bool:
    """Whether the text stops at an ellipsis, in mid-sentence, or short of its last section."""
    last_line = page.text.rstrip().rpartition("\n")[2].strip()
    if _CUT_MARK.fullmatch(last_line) or last_line.endswith("…"):
        return True
    if outline.announced and outline.announced[-1] in missing:
        return True
    ends_in_text = bool(page.blocks) and isinstance(page.blocks[-1], Paragraph)
    is_unclosed = last_line.count("(") > last_line.count(")") and "(#" in last_line[-100:]
    return is_unclosed or (ends_in_text and hangs(last_line) and not last_line.endswith(","))
