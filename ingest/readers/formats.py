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
    RPM = "rpm"
    XML = "xml"
    YAML = "yaml"
    BLURB = "blurb"
    RD = "rd"


RELEASED_IN = "\n# released in "  # a clone tells which release a YAML note is in; that is stored below it
_YAML_SUFFIXES = frozenset({".yaml", ".yml"})
RPM_HEADER = re.compile(
    r"^(?:\* {1,4}|(?=.{20,40} - ))(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) "
    r"(?P<month>[A-Z][a-z]{2}) {1,2}(?P<day>\d\d?)"
    r"(?: \d\d:\d\d:\d\d(?: [A-Z]{2,5})?)? (?P<year>\d{4})\b",
    re.MULTILINE,
)
_XML_RELEASE = re.compile(r"<release\s[^<>]{0,2000}?\bversion\s*=")
_RD_NAME = re.compile(r"(?:%.*\n\s*){0,30}\\(?:name|newcommand|encoding)\{")
_BLURB_FIELD = re.compile(r"(?:\.\. [a-z -]{2,30}:.*\n){0,9}\.\. (?:nonce|section): ")
_YAML_NOTE = re.compile(
    r"---\n(?:features|fixes|upgrade|deprecations|security|critical|issues|other|prelude|bugfixes):"
    r"(?: *[|>]-?)?\n"
)
# A line that starts with "#12" starts with a change's number.
_TIGHT_ATX = re.compile(r"^(?!#\d+\b(?![.-]\d))(?P<signs>#{1,6})(?P<title>[^#\s!].*)", re.MULTILINE)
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
    suffix = PurePosixPath(source.name).suffix.lower()
    return _structured(source.text, suffix) or _marked_up(
        spaced_headings(_outside_fences(source.text)), suffix
    )


def spaced_headings(text: str) -> str:
    """ "####Version 1.2" was a heading before CommonMark, and still is to its readers."""

    def spaced(found: re.Match[str]) -> str:
        signs, title = found["signs"], found["title"]
        is_heading = parse_title(title.partition("](")[0]) or (
            (len(signs) > 1 or title[0].isupper()) and sections.is_section(title)
        )
        return f"{signs} {title}" if is_heading else found[0]

    return _TIGHT_ATX.sub(spaced, text)


def _structured(text: str, suffix: str) -> Format | None:
    opening = text.lstrip()
    if opening.startswith("<") and _XML_RELEASE.search(text):
        return Format.XML
    if suffix in _YAML_SUFFIXES or _YAML_NOTE.match(opening):
        return Format.YAML
    if _RD_NAME.match(opening):
        return Format.RD
    if _BLURB_FIELD.match(opening):
        return Format.BLURB
    header = RPM_HEADER.search(text.replace("\u00a0", " "))
    if header and "```" not in (above := text[: header.start()]):
        return Format.RPM if "%changelog" in above or not above.strip("-\n ") else None
    return None


def _marked_up(text: str, suffix: str) -> Format:
    headings = sum(_is_heading(found, text) for found in _ATX.finditer(text)) + text.count("<summary>")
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
    return text if is_inside else "\n".join(kept)


def _bare_headings(text: str) -> list[str]:
    lines = (found[0] for found in _SHORT_LINE.finditer(text))
    return [line for line in lines if sections.is_section(line) or parse_title(line)]


def _is_heading(found: re.Match[str], text: str) -> bool:
    """One "#" also opens a comment in code that lost its fence."""
    title = found["title"].strip()
    is_first = found.start() < 200 and not text[: found.start()].strip()
    return len(found["signs"]) > 1 or is_first or sections.is_section(title) or bool(parse_title(title))
