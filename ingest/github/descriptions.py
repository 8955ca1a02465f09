"""A pull request or an issue as one passage: its title on line 1, and its description from line 3."""

import re

from changegraph.ingest.github import labels
from changegraph.ingest.github.records import Record
from changegraph.ingest.github.templates import own_words
from changegraph.ingest.readers import limits, markdown
from changegraph.ingest.readers.blocks import Heading, Lines
from changegraph.ingest.readers.entries import body_of
from changegraph.ingest.readers.projects import Identity
from changegraph.ingest.readers.words import Draft, Words, join
from changegraph.ingest.readers.wrapping import hangs
from changegraph.ontology import keys
from changegraph.ontology.sources import Passage, Source
from changegraph.ontology.vocabulary import NodeType, Role

_SPACE = re.compile(" ")
_LINE_END = re.compile(r"[ \\]{0,9}\n")
_ENDS_IN_REFERENCE = re.compile(r"(?:#|/)\d{1,9}\)?$")
_WRAPPED_WIDTHS = range(50, 121)  # of a line that its editor broke, with the next word


def read_description(record: Record, name: str, identity: Identity) -> Passage | None:
    """None where it has neither a title nor a description."""
    # A title is no Markdown, so the parser sees a blank in its place.
    text = f"{' ' * len(record.title)}\n\n{own_words(record.body)}"
    limits.check_lines(name, text)
    page = markdown.parse(Source(name, text))
    text = record.title + page.text[len(record.title) :]
    body = body_of([block for block in page.blocks if not isinstance(block, Heading)])
    lines = Lines(text)
    written = (line for part in body.parts for line in _written_lines(part, text, lines))
    parts = [part for part in (_title(record.title), *written) if part.text]
    if not parts:
        return None
    words = join(parts, text)
    key = keys.numbered(identity.project, record.number)
    components = labels.components(record.labels)
    return Passage(
        source=name,
        line=lines.number(words.start),
        end_line=lines.number(max(words.end, body.end) - 1),
        role=Role.ENTRY,
        project=identity.project,
        text=words.text,
        saved=text[words.start : words.end],
        anchors=tuple((at, to - words.start) for at, to in words.anchors if at or to != words.start),
        marks=words.marks,
        headings=components,
        code=body.code,
        repository=identity.repository,
        date=record.date or None,
        status=record.status,
        kinds=labels.kinds(record.labels) if record.type is not NodeType.ISSUE else (),
        title=parts[0].text if record.title else None,
        credits=(key,),
        key=key,
    )


def _title(title: str) -> Words:
    draft, pieces = Draft(), title.split("`")
    for index, piece in enumerate(pieces):
        draft.add(piece, code=index % 2 == 1 and index < len(pieces) - 1)
    return draft.words(title, 0, len(title))


def _written_lines(paragraph: Words, text: str, lines: Lines) -> list[Words]:
    """GitHub shows each line end, so "Fixes #1" above "Reverts #2" is two statements. Wrapped lines join."""
    breaks = []
    for space in _SPACE.finditer(paragraph.text):
        offset = paragraph.source_offset(space.start())
        if _LINE_END.match(text, offset) and (number := lines.number(offset)) < len(lines.texts):
            above, below = lines.texts[number - 1].strip(), lines.texts[number].strip()
            is_wrapped = len(above) + len(below.partition(" ")[0]) in _WRAPPED_WIDTHS
            signs = (not is_wrapped, below[:1].isupper(), _ENDS_IN_REFERENCE.search(above))
            if sum(map(bool, signs)) >= 2 and not hangs(above):
                breaks.append(space.end())
    return paragraph.split(breaks) if breaks else [paragraph]
