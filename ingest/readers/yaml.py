"""Notes in YAML: reno's, Ansible's changelog and its fragments, and lists of releases in the same manner."""

import re
from collections.abc import Iterator

import yaml

from changegraph.ingest.readers import sections
from changegraph.ingest.readers.blocks import Block, Heading, Item, Page, Paragraph
from changegraph.ingest.readers.formats import RELEASED_IN
from changegraph.ingest.readers.inline import add_rst
from changegraph.ingest.readers.limits import MAX_NESTING, NestingError
from changegraph.ingest.readers.releases import parse_title
from changegraph.ingest.readers.words import Draft, Words
from changegraph.ontology.sources import Source

_SECTIONS = {
    "upgrade": "Upgrade notes",
    "issues": "Known issues",
    "critical": "Critical fixes",
    "removed_features": "Removed",
    "entries": "Changes",
    "items": "Changes",
}
_PROSE = ("prelude", "release_summary", "summary")
_TEXT = ("body", "description", "note", "text", "message", "summary", "title")
_DATES = ("release_date", "date", "released")
_OPENING = re.compile(r"""[|>][-+\d]{0,2}[^\n]*\s*|["']?""")
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![ \t]*(?:\n|\Z)))*")
_RELEASE, _SECTION = 1, 2


def parse(source: Source) -> Page:
    try:
        roots = list(yaml.compose_all(source.text, yaml.SafeLoader))
    except RecursionError:
        raise NestingError(source.name) from None
    except yaml.YAMLError as error:
        mark = error.problem_mark if isinstance(error, yaml.MarkedYAMLError) else None
        place = f"{source.name}:{mark.line + 1}" if mark else source.name
        return Page(source.text, (), (f"{place}: this is not valid YAML, so nothing is read. Mend it.",))
    reader = _Reader(source)
    _, is_told, version = source.text.rpartition(RELEASED_IN)
    told = [Heading(_RELEASE, Words.supplied(f"v{version.strip()}", 0, 0))] if is_told else []
    return Page(source.text, [*told, *(block for root in roots for block in reader.blocks(root, 0))])


class _Reader:
    def __init__(self, source: Source) -> None:
        self._name, self._text = source.name, source.text
        self._seen: set[int] = set()  # an alias repeats a node, which may even hold itself

    def blocks(self, node: yaml.Node, depth: int, *, lists_changes: bool = False) -> Iterator[Block]:
        if depth > MAX_NESTING:
            raise NestingError(self._name)
        if id(node) in self._seen:
            return
        self._seen.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            for member in node.value:
                yield from self.blocks(member, depth + 1, lists_changes=lists_changes)
        elif isinstance(node, yaml.MappingNode):
            yield from self._mapping(node, depth, lists_changes)
        elif lists_changes and (paragraphs := self._paragraphs(node)):
            yield Item(paragraphs)

    def _mapping(self, node: yaml.MappingNode, depth: int, lists_changes: bool) -> Iterator[Block]:
        fields = _scalars(node)
        kind = fields.get("kind") or fields.get("type")
        if "version" in fields:
            yield _release(fields["version"], node)
        elif (kind or lists_changes) and (text := next(filter(None, map(fields.get, _TEXT)), None)):
            yield from [_heading(_SECTION, kind.value, kind)] if kind else ()
            yield Item(self._paragraphs(text))
            return
        for key, value in node.value:
            name = str(key.value).lower() if isinstance(key, yaml.ScalarNode) else ""
            title = _SECTIONS.get(name, name.replace("_", " ").capitalize())
            if name in _PROSE and isinstance(value, yaml.ScalarNode):
                yield from (_heading(_SECTION, "Summary", key), *self._paragraphs(value))
            elif parse_title(name):
                yield _release(key, value)
                yield from self.blocks(value, depth + 1, lists_changes=isinstance(value, yaml.SequenceNode))
            elif sections.is_section(title):
                yield _heading(_SECTION, title, key)
                yield from self.blocks(value, depth + 1, lists_changes=True)
            else:
                yield from self.blocks(value, depth + 1)

    def _paragraphs(self, node: yaml.Node) -> list[Block]:
        """From the source and not from the value, so that each keeps its lines."""
        opening = _OPENING.match(self._text, node.start_mark.index)
        start, end = opening.end() if opening else 0, node.end_mark.index
        quote = opening[0] if opening and opening[0] in ("'", '"') else ""
        paragraphs: list[Block] = []
        for found in _PARAGRAPH.finditer(self._text, start, end - len(quote)):
            draft = Draft()
            add_rst(draft, found[0].replace("''", "'") if quote == "'" else found[0], {})
            paragraphs.append(Paragraph(draft.words(self._text, *found.span())))
        return paragraphs


def _scalars(node: yaml.Node) -> dict[str, yaml.ScalarNode]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {str(key.value).lower(): value for key, value in pairs if isinstance(value, yaml.ScalarNode)}


def _release(version: yaml.Node, details: yaml.Node) -> Heading:
    date = next(filter(None, map(_scalars(details).get, _DATES)), None)
    return _heading(_RELEASE, f"{version.value} ({date.value})" if date else version.value, version)


def _heading(level: int, text: str, node: yaml.Node) -> Heading:
    return Heading(level, Words.supplied(text, node.start_mark.index, node.end_mark.index))
