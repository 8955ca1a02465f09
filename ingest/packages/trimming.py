"""A package's notes, cut down to the releases that bear on one upgrade. Lines keep their numbers."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from changegraph.ontology import versions
from changegraph.ontology.packages import Notes

PAGE_VERSION = re.compile(r"\d+\.\d+(?:\.\d+)?")

_HEADING = re.compile(
    r"^(?:[-=~^*+#]{3,}\n)?(?<![^\n])(?:#{1,4} [^\n\d]{0,40}|"
    r"[^\s\d*#=~^+-][^\n\d]{0,40}(?=[^\n]*\n[-=~^*+#]{3})|v?)"
    r"(?P<version>\d{1,4}\.\d{1,4}(?:\.\d{1,4})?)(?P<rest>[^\n]{0,200})$",
    re.MULTILINE,
)
_REPAIRS = re.compile(r"regress|revert|broke|introduced|caused", re.IGNORECASE)
_CITES = re.compile(r"#\d")
_SUBJECT = re.compile(r"python|node|support", re.IGNORECASE)


@dataclass(frozen=True)
class Scope:
    after: str
    up_to: str
    names: Collection[str]  # those that the user's code has lost

    def trimmed(self, notes: Iterable[Notes]) -> Iterator[Notes]:
        for each in notes:
            if page := PAGE_VERSION.search(each.path):
                text = each.text if self._keeps(page[0], each.text) else ""
            else:
                text = self._without_others(each.text)
            if text:
                yield replace(each, text=text)

    def _without_others(self, text: str) -> str:
        headings = [found for found in _HEADING.finditer(text) if not _SUBJECT.search(found[0])]
        if not headings:
            return text
        starts = [*(found.start() for found in headings), len(text)]
        sections = [text[start:end] for start, end in pairwise(starts)]
        kept = [self._keeps(found["version"], words) for found, words in zip(headings, sections, strict=True)]
        pieces = (
            words if is_kept else "\n" * words.count("\n")
            for words, is_kept in zip(sections, kept, strict=True)
        )
        return (text[: starts[0]] + "".join(pieces)).rstrip() + "\n" if any(kept) else ""

    def _keeps(self, version: str, text: str) -> bool:
        """An earlier release may deprecate what is gone now, and a later one mend what the upgrade brings."""
        own, first, last = map(versions.numbers, (version, self.after, self.up_to))
        if own < first:
            return self._names_in(text)
        if own <= last:
            return True
        named = {versions.numbers(found)[:2] for found in PAGE_VERSION.findall(text)}
        points_back = any(first[:2] <= series <= last[:2] for series in named) or _CITES.search(text)
        return bool(_REPAIRS.search(text) and points_back)

    def _names_in(self, text: str) -> bool:
        return any(name in text for name in self.names)
