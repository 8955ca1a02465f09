"""News fragments: one change a file, whose name gives its number and kind."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from changegraph.ingest.readers import sections
from changegraph.ingest.readers.blocks import Page
from changegraph.ingest.readers.dates import DateReader
from changegraph.ingest.readers.entries import Body, body_of
from changegraph.ingest.readers.outline import Section, outline_of
from changegraph.ingest.readers.passages import PassageMaker
from changegraph.ingest.readers.projects import identify
from changegraph.ingest.readers.words import Draft
from changegraph.ontology import keys
from changegraph.ontology.records import Coverage
from changegraph.ontology.sources import Document, Source
from changegraph.ontology.vocabulary import Kind

# towncrier's names: 640.feature, 640.feature.1.rst, +anything.bugfix.md
_NAME = re.compile(
    r"(?:(?:gh-|pr-)?(?P<number>\d{1,9})|\+.*?)\.(?P<type>[a-z][a-z_-]*?)(?:\.\d+)?(?:\.(?:md|rst|txt))?",
    re.IGNORECASE,
)
_BLURB_NAME = re.compile(
    r"\d{4}(?:-\d\d){2,5}\.(?P<tracker>gh-issue|bpo)-(?:0|(?P<number>\d{1,9}))\.[\w-]+\.rst"
)
_UNTOLD_TYPES = frozenset({"misc", "trivial", "vendor", "contrib", "process", "other"})
_FOLDER = re.compile(r"news|change|fragment|upcoming|unreleased", re.IGNORECASE)
_EXTENSIONS = frozenset({"md", "rst", "txt", "html", "htm"})


@dataclass(frozen=True, slots=True)
class Fragment:
    number: str | None
    kinds: tuple[Kind, ...]


def fragment_named(path: str) -> Fragment | None:
    """What a file's name says, if it is that of a news fragment."""
    location = PurePosixPath(path)
    if blurb := _BLURB_NAME.fullmatch(location.name):
        number = blurb["number"] if blurb["tracker"] == "gh-issue" else None
        return Fragment(number, sections.kinds_of(location.parent.name.replace("_", " ")))
    name = _NAME.fullmatch(location.name)
    if not name or name["type"].lower() in _EXTENSIONS:
        return None
    if name["type"].lower() in _UNTOLD_TYPES:
        return Fragment(name["number"], (Kind.MAINTENANCE,))
    words = name["type"].replace("_", " ")
    has_text_suffix = location.suffix[1:] in _EXTENSIONS
    if sections.is_section(words) or (has_text_suffix and _FOLDER.search(location.parent.name)):
        return Fragment(name["number"], sections.kinds_of(words))
    return None


def read_fragment(source: Source, page: Page) -> Document | None:
    fragment = fragment_named(source.name)
    if not fragment or any(release.title.date for release in outline_of(page).releases()):
        return None
    # One change's links may all lead elsewhere, and its first line is no title.
    identity = identify(replace(source, text="" if source.home else source.text), Page("", ()), ())
    body = body_of(page.blocks)
    if not body.parts:  # towncrier allows a fragment that is only a name
        body = Body((Draft().words(page.text, 0, 0),), body.code, 1)
    maker = PassageMaker(source.name, page, identity, DateReader(source.name, ()))
    passage = replace(
        maker.passage(Section([]), body, is_change=True),
        kinds=fragment.kinds,
        credits=(keys.numbered(identity.project, fragment.number),) if fragment.number else (),
    )
    warnings = (identity.warning(source.name),) if identity.is_guess else ()
    return Document(
        (passage,), Coverage(source.name, "fragment", (identity.project,), entries=1), warnings=warnings
    )
