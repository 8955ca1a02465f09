"""blurb's `NEWS.d`: a file for each release, in which fields such as `.. section:` stand above each entry."""

import re
from pathlib import PurePosixPath

from changegraph.ingest.readers import rst
from changegraph.ingest.readers.blocks import Block, Heading, Item, Lines, Page, Paragraph
from changegraph.ingest.readers.releases import parse_title
from changegraph.ingest.readers.words import Words
from changegraph.ontology.sources import Mark, Source

_FIELD = re.compile(r"\.\. (?P<name>[a-z][a-z -]{1,30}): ?(?P<value>.*)")
_SEPARATOR = ".."


def parse(source: Source) -> Page:
    lines, reader = Lines(source.text), rst.Reader(source)
    breaks = [at for at, line in enumerate(lines.texts) if line.rstrip() == _SEPARATOR]
    blocks: list[Block] = []
    date = ""
    for first, stop in zip([0, *(at + 1 for at in breaks)], [*breaks, len(lines.texts)], strict=True):
        fields: dict[str, Words] = {}
        while first < stop and (
            (field := _FIELD.match(lines.texts[first])) or not lines.texts[first].strip()
        ):
            if field:
                fields[field["name"]] = Words.supplied(
                    field["value"].strip(), lines.start(first), lines.end(first)
                )
            first += 1
        date = date or (fields["release date"].text if "release date" in fields else "")
        if "no changes" not in fields and (body := reader.body(first, stop)):
            section = fields.get("section")
            blocks += [Heading(2, section)] if section else []
            blocks.append(Item([*_issue(fields.get("gh-issue")), *body]))
    version = PurePosixPath(source.name).stem
    title = f"{version} ({date})" if date else version
    release = [Heading(1, Words.supplied(title, 0, 0))] if parse_title(version) else []
    return Page(source.text, [*release, *blocks])


def _issue(number: Words | None) -> list[Block]:
    if not number or not number.text.isdecimal() or not number.text.strip("0"):
        return []
    shown = f"#{number.text}"
    mark = Mark(0, len(shown), target=f"issue:{number.text}")
    return [Paragraph(Words(shown, number.start, number.end, number.anchors, (mark,)))]
