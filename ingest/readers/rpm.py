"""The `%changelog` of an RPM spec file, `rpm --changelog`, and openSUSE's `.changes` files."""

import re

from changegraph.ingest.readers import plain
from changegraph.ingest.readers.blocks import Block, Heading, Lines, Page
from changegraph.ingest.readers.dates import find_date
from changegraph.ingest.readers.formats import RPM_HEADER
from changegraph.ingest.readers.words import Words, plain_characters
from changegraph.ontology.sources import Source

_VERSION = r"v?(?:\d{1,3}:)?(?P<version>\d{1,9}(?:[.~]\w{1,20}){0,6}(?:-\d{1,9}(?:\.\d{1,9})?)?)"
# With a dot it may stand anywhere after the date; a lone number only at the end, after a dash or an address.
_IN_HEADER = re.compile(
    rf"(?:(?<=[\s>\[-])(?=v?(?:\d+:)?\d+\.\d)|(?<=[>-] )(?=[\d:-]+(?:[.%]\S*)?\s*$)){_VERSION}"
)
_ALONE = re.compile(rf"- {_VERSION}\s*$")
_UPDATE = re.compile(
    rf"- (?:(?:version )?(?:update[ds]?|upgraded?|bump(?:ed)?|rebased?) to|new) "
    rf"(?:(?:new|upstream|version|release) ){{0,3}}(?=v?\d+\.){_VERSION}",
    re.IGNORECASE,
)
_NAME = re.compile(r"^Name:[ \t]*(?P<name>[\w.+-]+)[ \t]*$", re.MULTILINE)
_END = re.compile(r"%(?:package|description|prep|build|install|check|files|pre|post)\b")
_LEVEL = 1


def parse(source: Source) -> Page:
    lines = Lines(plain_characters(source.text))
    headers = [(at, found) for at, line in enumerate(lines.texts) if (found := RPM_HEADER.match(line))]
    ends = (at for at in range(headers[-1][0], len(lines.texts)) if _END.match(lines.texts[at]))
    stops = [*(at for at, _ in headers[1:]), next(ends, len(lines.texts))]
    named = _NAME.search(source.text, 0, lines.start(headers[0][0]))
    blocks: list[Block] = [_heading(f"{named['name']} changelog", 0, *named.span())] if named else []
    for (at, header), stop in zip(headers, stops, strict=True):
        body = lines.texts[at + 1 : stop]
        alone = _ALONE.match("".join(body[:1]))
        version = _IN_HEADER.search(lines.texts[at], header.end()) or alone
        version = version or next(filter(None, map(_UPDATE.match, body)), None)
        date = find_date(f"{header['month']} {header['day']} {header['year']}")
        day = (date and date.day_first) or header[0]
        # A rebuild has a day and no version.
        title = f"v{version['version']} ({day})" if version else day
        blocks.append(_heading(title, _LEVEL, lines.start(at), lines.end(at)))
        blocks += plain.parse_lines(source, lines, at + 1 + bool(alone), stop)
    return Page(source.text, blocks)


def _heading(text: str, level: int, start: int, end: int) -> Heading:
    return Heading(level, Words.supplied(text, start, end))
