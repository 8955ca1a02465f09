"""Tells a source's format from its content. The extension only settles a tie."""

import re
from enum import StrEnum
from pathlib import PurePosixPath

from changegraph.ingest.readers import sections
from changegraph.ingest.readers.releases import parse_title
from changegraph.ontology.sources import Source


class Format(StrEnum):
    """Each is the name of the module that parses it."""

    MARKDOWN = "markdown"
    RST = "rst"
    HTML = "html"
    PLAIN = "plain"


_HTML_DOCUMENT = re.compile(r"<(?:!doctype html|html|body)\b", re.IGNORECASE)
_HTML_BLOCK = re.compile(r"<(?:h[1-6]|p|li|tr)\b", re.IGNORECASE)
_FENCED = re.compile(r"[ \t]*```")
_ATX = re.compile(r"^(?P<signs>#{1,6})[ \t\u00a0](?P<title>.+)", re.MULTILINE)
_UNDERLINE = re.compile(r"(?<=\S\n)(?:={3,}|-{3,})[ \t]*$", re.MULTILINE)
_MARKDOWN_LINK = re.compile(r"\]\((?:http|#)|^\[[^\[\]\n]{1,200}\]: \S", re.MULTILINE)
_MARKDOWN_SPAN = re.compile(r"(?<![`:\w])`[^`\n]{1,200}`(?![`_])|\*\*\w")
_RST = re.compile(
    r"^[ \t]*\.\. (?:_|[\w:-]{1,40}::)|:[a-z][\w-]{0,30}:`|>`_|(?<!`)``[^`\n]{1,200}``(?!`)|"
    r"(?<=\S\n)[~^\"]{4,}$",
    re.MULTILINE,
)
_SHORT_LINE = re.compile(r"^\w[^\n:]{0,40}$(?!\n[-=]{3})", re.MULTILINE)
_MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdx"})


def detect(source: Source) -> Format:
    text = _outside_fences(source.text)
    suffix = PurePosixPath(source.name).suffix.lower()
    headings = sum(_is_heading(found, text) for found in _ATX.finditer(text))
    if text.lstrip().startswith("<") and (
        _HTML_DOCUMENT.search(text, 0, 2000) or (not headings and _HTML_BLOCK.search(text))
    ):
        return Format.HTML
    links = len(_MARKDOWN_LINK.findall(text))
    rst = len(_RST.findall(text)) + (suffix == ".rst")
    underlines = len(_UNDERLINE.findall(text))
    spans = len(_MARKDOWN_SPAN.findall(text))
    if rst > 3 * headings + links + (suffix in _MARKDOWN_SUFFIXES) and (underlines or rst * 2 > spans):
        return Format.RST
    if len(_bare_headings(text)) > 2 * (headings + links + underlines):
        return Format.PLAIN  # pasted text with stray markup, such as comments in its code
    if headings or links > 2 or (underlines and (links or suffix in _MARKDOWN_SUFFIXES)):
        return Format.MARKDOWN
    return Format.PLAIN


def _outside_fences(text: str) -> str:
    kept, is_inside = [], False
    for line in text.split("\n"):
        if _FENCED.match(line) and line.count("```") == 1:
            is_inside = not is_inside
        elif not is_inside:
            kept.append(line)
    return "\n".join(kept)


def _bare_headings(text: str) -> list[str]:
    lines = (found[0] for found in _SHORT_LINE.finditer(text))
    return [line for line in lines if sections.is_section(line) or parse_title(line)]


def _is_heading(found: re.Match[str], text: str) -> bool:
    """One "#" also opens a comment in code that lost its fence."""
    title = found["title"].strip()
    is_first = found.start() < 200 and not text[: found.start()].strip()
    return len(found["signs"]) > 1 or is_first or sections.is_section(title) or bool(parse_title(title))
