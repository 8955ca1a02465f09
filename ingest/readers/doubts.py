"""Signs that a document was misread. There is always another dialect, and none may pass in silence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from changegraph.ingest.readers import shapes
from changegraph.ingest.readers.blocks import Heading, Lines, Page
from changegraph.ingest.readers.guides import is_guide
from changegraph.ingest.readers.outline import Outline
from changegraph.language.phrases import counted
from changegraph.ontology import versions
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import Role

_CHANGELOG = re.compile(
    r"change[-_ ]?log|\bchanges\b|\bnews\b|\bhistory\b|rel(?:ease)?[-_ ]?notes|\breleases\b|what.?s.?new",
    re.IGNORECASE,
)
_VERSION = re.compile(
    r"(?<![\d.])\d{1,9}(?:\.\d{1,9}){1,4}(?:[-.]?(?:alpha|beta|rc|pre|[ab])[-.]?\d+)?(?![\d%]|\.[\dx])"
)
_MARKUP = re.compile(r"\]\([^()]*\)|\b[0-9a-f]{7,64}\b")
_TITLE = re.compile(r"#{1,6}(?!\d+\b(?!\.))|= |={2,6}|h\d\. |<h\d|\\\w*section")
_UNDERLINE = re.compile(r"(?P<sign>[-=~^*+#])(?P=sign){2,}\s*")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_PLAIN_WORDS = frozenset({"v", "ver", "version", "release", "rel", "h", "changes", "in", "section", "tag"})
_ABOUT = re.compile(r"\b(?:since|from|to|than|before|after|and|or)\b|migrat|upgrad|[<>]=|[≤≥]")
_LONGEST_HEADING = 120
_SHORTEST_SERIES = 3
_LUMP_SHARE, _LUMP_LINES, _LUMP_LENGTH = 0.6, 20, 3000
_REMEDY = "Write a release's heading as '## 1.2.0 - 2026-03-02'"


class _Line(NamedTuple):
    number: int
    text: str
    version: str
    lead: str  # what stands before the version, without its digits
    is_titled: bool
    is_dated: bool


def doubts(
    name: str, page: Page, outline: Outline, passages: Sequence[Passage], project: str
) -> Iterator[str]:
    lines = Lines(page.text)
    if not passages and not outline.releases():
        yield f"{name} holds no release, entry or paragraph. Check that it was saved whole."
        return
    if missed := _missed_headings(lines, outline, project):
        more = f", nor were {counted(len(missed) - 1, 'more line')} like it" if len(missed) > 1 else ""
        yield (
            f"{name}:{missed[0].number}: '{missed[0].text}' looks like a release's heading but was not "
            f"read as one{more}, so what follows may stand under the wrong release. {_REMEDY}, outside code."
        )
    else:
        yield from _lacks(name, page, outline, passages)
    yield from _lump(name, lines, passages)


def _lacks(name: str, page: Page, outline: Outline, passages: Sequence[Passage]) -> Iterator[str]:
    """A review or a newsletter rightly has neither releases nor entries, but it cites changes."""
    title = page.blocks[0].words.text if page.blocks and isinstance(page.blocks[0], Heading) else ""
    is_changelog = bool(_CHANGELOG.search(f"{PurePosixPath(name).stem.replace('_', ' ')} {title}"))
    entries = [passage for passage in passages if passage.role is Role.ENTRY]
    is_placed = bool(outline.releases()) or any(passage.release for passage in passages)
    cites = any(
        passage.credits or passage.date or shapes.REFERENCE.search(passage.text) for passage in passages
    )
    line = (entries or passages)[0].line if passages else 1
    if not is_placed and (is_changelog or is_guide(name) or not cites):
        also = "" if entries else " and no entry"
        yield f"{name}:{line}: no release{also} was found, so `upgrade` cannot use this file. {_REMEDY}."
    elif (
        not entries
        and not is_guide(name)
        and (len(outline.releases()) > 1 or (is_placed and not cites and len(passages) < _SHORTEST_SERIES))
    ):
        yield (
            f"{name}:{line}: no entry was found under its {counted(len(outline.releases()), 'release')}. "
            "Write each change as a list item that starts with '- '."
        )


def _lump(name: str, lines: Lines, passages: Sequence[Passage]) -> Iterator[str]:
    for passage in passages:
        held = [line for line in lines.texts[passage.line - 1 : passage.end_line] if line.strip()]
        length = sum(map(len, held))
        is_long = len(held) >= _LUMP_LINES or length >= _LUMP_LENGTH
        if is_long and length > _LUMP_SHARE * lines.end(len(lines.texts) - 1):
            if sum(other.line <= passage.line <= other.end_line for other in passages) == 1:
                yield (
                    f"{name}:{passage.line}: most of the file, up to line {passage.end_line}, was read "
                    "as one passage. If it holds several changes, start each with '- ', outside code."
                )
            return


def _missed_headings(lines: Lines, outline: Outline, project: str) -> list[_Line]:
    """Lines that are shaped like the headings that were read, or plainly are headings, or form a series."""
    taken = {lines.number(release.words.start) for release in outline.releases()}
    known = {versions.order(release.title.version or "") for release in outline.releases()}
    found = list(_versioned_lines(lines))
    shapes_taken = {line.lead for line in found if line.number in taken}
    left = [line for line in found if line.number not in taken and versions.order(line.version) not in known]
    by_lead: dict[str, list[_Line]] = defaultdict(list)
    for line in left:
        by_lead[line.lead].append(line)
    own_words = _PLAIN_WORDS | set(re.findall(r"[a-z]+", project))
    missed = []
    for lead, alike in by_lead.items():
        is_plain = own_words.issuperset(re.findall(r"[^\W\d_]+", lead))
        if (lead in shapes_taken and lead.strip(" *-")) or (len(alike) > len(taken) and _is_series(alike)):
            missed += alike
        elif is_plain:
            missed += [
                line
                for line in alike
                if line.is_dated or (line.is_titled and (not taken or line.version.count(".") > 1))
            ]
    return sorted(missed)


def _versioned_lines(lines: Lines) -> Iterator[_Line]:
    texts = ["", *lines.texts, ""]
    for number, written in enumerate(lines.texts, 1):
        text = _MARKUP.sub("", written[:1000]).rstrip()
        if len(text) > _LONGEST_HEADING or not (version := _VERSION.search(text)):
            continue
        before, after = text[: version.start()].lower(), text[version.end() :]
        if len(before.split()) > 6 or _ABOUT.search(before) or shapes.REFERENCE.search(text):
            continue
        is_titled = bool(_TITLE.match(text.lstrip()) or _UNDERLINE.fullmatch(texts[number + 1]))
        is_dated = bool(_YEAR.search(before + after)) and len(after.split()) <= 8
        is_apart = not texts[number - 1].strip() or bool(_UNDERLINE.fullmatch(texts[number - 1]))
        is_label = len(after.split()) <= 4 and not text.endswith((".", ","))
        is_listed = shapes.BULLET.match(text) or text.startswith((" ", "\t", "|", ".. ")) or "]: " in text
        if (
            is_titled
            or (is_dated and is_label and (is_apart or not is_listed))
            or (is_apart and not is_listed and (is_label or is_dated))
        ):
            lead = re.sub(r"\d+", "", before)
            yield _Line(number, " ".join(text.split()), version[0], lead, is_titled, is_dated)


def _is_series(alike: Sequence[_Line]) -> bool:
    orders = [versions.order(line.version) for line in alike]
    falls = sum(above > below for above, below in pairwise(orders))
    rises = sum(above < below for above, below in pairwise(orders))
    return len(set(orders)) >= _SHORTEST_SERIES and max(falls, rises) >= 0.8 * (len(orders) - 1)
