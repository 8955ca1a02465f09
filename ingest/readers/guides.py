"""Documents about one release that give it no heading: migration guides, and files named for a version."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from changegraph.ingest.readers.blocks import LABEL_LEVEL, Block, Heading, Page, Paragraph
from changegraph.ingest.readers.outline import outline_of
from changegraph.ingest.readers.releases import parse_title
from changegraph.ingest.readers.words import Words

_GUIDE = re.compile(r"migrat(?!ions)|upgrad|porting|breaking[-_ ]changes", re.IGNORECASE)
_NOTES = re.compile(r"change|rel(?:ease)?[-_]?notes|releases?\b|news|what.?s.?new", re.IGNORECASE)
_VERSION = r"(?P<version>\d{1,4}(?:\.\d{1,4}){0,3})(?:\.[x*])?(?![\w-]|\.\d)"
_NAMED = r"(?:(?P<name>(?!version\b)[a-z][\w.-]{1,30}) )?(?P<marked>version |v)?"
_EARLIER = r"(?:(?:from )?(?:[\w.-]{1,30} )?v?\d[\w.*]{0,12} )"
_MOVING = r"(?:migrat|upgrad|port|updat|mov)(?:e|ing|ion)?"
_TARGETS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:\b{_MOVING}\b(?: (?!from)\w{{1,12}}){{0,3}}?:? {_EARLIER}?|^{_EARLIER})"
        rf"(?:to|->|=>|→) {_NAMED}{_VERSION}",
        rf"^{_NAMED}{_VERSION} (?:{_MOVING}|breaking changes|introduces|brings)\b",
        rf"^(?:{_MOVING}(?: guide| notes)?|breaking changes)(?::| [-–—]| for| in)? {_NAMED}{_VERSION}",
    )
)
_IN_NAME = re.compile(
    r"(?:(?<![a-z\d.])|(?<=v))\d{1,2}(?:[._]\d{1,4}){0,3}(?:(?:a|b|rc)\d+)?(?![a-z\d])(?!-\d\d-)"
)
_OPENING_BLOCKS = 6
_ABOVE_ALL = -1


def is_guide(name: str) -> bool:
    return bool(_GUIDE.search("/".join(PurePosixPath(name).parts[-2:])))


def with_releases(name: str, page: Page, project: str) -> Page:
    """The page with a release's heading above each part that tells how to move to that release."""
    blocks: list[Block] = []
    own_level = LABEL_LEVEL
    for block in page.blocks if is_guide(name) else ():
        if isinstance(block, Heading) and _is_own_release(block.words.text):
            own_level = block.level  # inside a release, "Update to 4.0" is about a dependency
        elif (
            isinstance(block, Heading)
            and block.level <= own_level
            and (version := _target(block.words.text, project))
        ):
            blocks.append(_heading(version, block.level, block.words))
            block = replace(block, level=block.level + 1, is_topic=True)
        blocks.append(block)
    page = replace(page, blocks=blocks or page.blocks)
    if not (version := _in_name(name) or _in_opening(name, page, project)):
        return page
    # "Python 2.7" is a topic of the notes, but their own heading may tell more than their name.
    own = (release.title for release in outline_of(page).releases())
    if any(
        not title.name or title.name in project or title.date or title.version == version for title in own
    ):
        return page
    return replace(page, blocks=[_heading(version, _ABOVE_ALL, Words.supplied("", 0, 0)), *page.blocks])


def _is_own_release(heading: str) -> bool:
    title = parse_title(heading)
    return bool(title and title.is_bare and not title.name)


def _in_name(name: str) -> str | None:
    path = PurePosixPath(name.lower())
    stem = re.sub(r"\.[a-z]{2,8}$", "", path.name)
    if not (found := _IN_NAME.findall(stem)) or re.search(r"\d{4}-\d\d|\bfrom\b(?!.*\bto\b)", stem):
        return None
    version: str = found[-1].replace("_", ".")
    if is_guide(name):
        return version if "." in version or re.search(rf"(?:v|to[-_]){version}", stem) else None
    # CHANGELOG-1.2.md holds a whole series, where release-notes/1.2.md holds one release.
    is_one = _NOTES.search("/".join(path.parts[-2:])) and not stem.startswith("changelog")
    return version if is_one and "." in version and parse_title(stem.replace("_", ".")) else None


def _in_opening(name: str, page: Page, project: str) -> str | None:
    opening = page.blocks[:_OPENING_BLOCKS] if is_guide(name) else ()
    texts = (block.words.text for block in opening if isinstance(block, Paragraph))
    return next(filter(None, (_target(text[:400], project) for text in texts)), None)


def _target(text: str, project: str) -> str | None:
    """Not another project's version, as in "Upgrade to Python 3.12"."""
    for found in filter(None, (pattern.search(text) for pattern in _TARGETS)):
        name = (found["name"] or "").lower()
        if (name in project) if name else (found["marked"] or re.search(r"\d\.[\dx]|v\d", found[0])):
            return found["version"]
    return None


def _heading(version: str, level: int, place: Words) -> Heading:
    return Heading(level, Words.supplied(f"v{version}", place.start, place.end))
