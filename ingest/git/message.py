"""A commit message's body in parts: the author's words, trailers, code, and what it quotes."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple


class Use(Enum):
    PROSE = auto()
    MARKER = auto()  # a trailer that may state an edge, but describes nothing
    QUOTED = auto()  # another commit's words: they describe this one, but state no edge
    CODE = auto()


class Part(NamedTuple):
    use: Use
    start: int
    end: int


_BOILERPLATE = re.compile(
    r"(?:[A-Za-z][\w-]{0,30}-(?i:by|to|id|session|revid|revision|on|with)|(?i:cc|x-link|reviewed by|"
    r"pulled by|approved by|reviewers?|subscribers|tasks|tags|authors?|date|from|pr-url|"
    r"differential revision|pull request resolved|original commit changeset|ghstack[\w-]{0,20})):"
    r"|(?:Reported|Assisted|Suggested|Found)[ -]by\b|See merge request |Imported from \w{1,20}$"
    r"|(?:[-*+] )?\[[ xX]\] |[-=*_~]{3,}$|\[(?:ci skip|skip ci|ghstack-poisoned)\]$|D\d{4,10}$"
    r"|\W{0,4}Generated with |</?[a-z]{1,12}>$"
)
# Trailers that end in "-by" like a credit, but name a commit.
_BLAMING = re.compile(r"(?:Regressed|Broken|Caused|Introduced|Follow-?up|Related)-(?:by|to):", re.IGNORECASE)
_MARKER = re.compile(
    r"(?:Fix(?:es|ed)?|Close[sd]?|Resolve[sd]?|Refs?|References?|Bug|Link|See(?: also)?|Related(?: to)?|"
    r"Reverts?|Follow[ -]?up(?: to| from| for)?|Regression (?:from|since|in)|Cherry-picked from|"
    r"This reverts commit|Amends|Original Phabricator Diff|\(cherry picked from commit|"
    r"\[ ?Upstream commit|[A-Z][a-z]{1,15}(?:-\w{1,15}){1,3}(?=:))"
    r":? +(?:commit |issue |PR )?(?:[\w./-]{0,80}#\d|https?://|[0-9a-f]{7}|D\d{4})"
    r"|commit [0-9a-f]{7,64} upstream|\[\d{1,2}\]:? (?:https?://|[0-9a-f]{7})|\d{1,2}: https?://"
)
_WORDS_AFTER_MARKER = re.compile(r"(?: [a-z]+){3}")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,2}[.)]) +")
# Stack frames and checkers' findings, whose "#1" is no pull request.
_PASTED_OUTPUT = re.compile(
    r"#\d{1,3} +(?:0x|\w{1,80} \(|\S{1,200} /)|==\d{1,9}==|CID \d|\$ |\||\S{1,200}:\d{1,6}: |\d{4}-\d\d-\d\dT"
)
_HEADING = re.compile(r"#{1,6} +(?P<name>[^#\d].*)|\*\*(?P<bold>[^*]{1,40})\*\*:?$|(?P<label>Test Plan):")
_TEMPLATE_HEADING = re.compile(
    r"\W*(?:summary|description|motivation|context|details|changes?|what|why|how|tl;?dr|overview|"
    r"pull request|related)",
    re.IGNORECASE,
)
_SKIPPED_SECTION = re.compile(r"test plan|checklist|testing|how (?:was|has) this", re.IGNORECASE)
_QUOTATION = re.compile(
    r"(?i:upstream|original)(?: \w{1,20})? commit(?: message| log)?s?:$"
    r"|commit [0-9a-f]{7,64}\s{1,20}(?:Author|From):"
)
_CITATION = re.compile(r"(?:commit:? )?[0-9a-f]{7,64}(?: \(| [A-Za-z\"]|$)")
_HIDDEN = (("<!--", "-->"), ("<details", "</details>"), ("updated-dependencies:", "..."))
_FENCES = ("```", "~~~")
_CODE_INDENT = 4
_SHORT_LINE = 50  # no editor wraps here, so the author ended the line


class _Line(NamedTuple):
    start: int
    end: int
    indent: int
    text: str


def body_parts(message: str) -> list[Part]:
    """The paragraphs, list items and trailers below the subject, less the boilerplate of tools."""
    parts: list[Part] = []
    previous: _Line | None = None  # the line that the next may continue
    skipping = quoting = False
    announces = listing = False  # commits that are listed after a colon belong to its sentence
    for line, fenced in _lines(message):
        text, last = line.text, parts[-1] if parts else None
        if fenced:
            parts += () if skipping else (Part(Use.CODE, line.start, line.end),)
            previous = None
            continue
        if not text:
            previous = None
            continue
        opens_quotation = _QUOTATION.match(text) or (
            line.indent and _QUOTATION.match(message, line.start, line.end + 40)
        )
        quoting = bool(opens_quotation) or (quoting and line.indent > 0)
        if _BOILERPLATE.match(text) and not _BLAMING.match(text):
            previous = None
            continue
        if heading := _HEADING.match(text):
            name = heading["name"] or heading["bold"] or heading["label"]
            skipping, previous = bool(_SKIPPED_SECTION.match(name)), None
            if not (skipping or _TEMPLATE_HEADING.match(name)):
                parts.append(
                    Part(Use.PROSE, line.end - len(name) if heading["name"] else line.start, line.end)
                )
            continue
        marker, bullet = _MARKER.match(text), _BULLET.match(text)
        listing = bool(last and _CITATION.match(text, bullet.end() if bullet else 0)) and (
            listing or announces
        )
        announces = text.endswith(":") and not quoting
        wraps = last and previous and not (marker or bullet) and _continues(previous, line, last, quoting)
        if last and (wraps or (listing and last.use is Use.PROSE)):
            parts[-1] = last._replace(end=line.end)
        elif quoting or text.startswith(">"):
            parts.append(Part(Use.QUOTED, line.start, line.end))
        elif marker:
            is_sentence = '("' not in text and _WORDS_AFTER_MARKER.search(text, marker.end())
            parts.append(Part(Use.PROSE if is_sentence else Use.MARKER, line.start, line.end))
        elif skipping:
            continue
        elif _PASTED_OUTPUT.match(text) or (
            line.indent >= _CODE_INDENT and not (bullet or _CITATION.match(text))
        ):
            parts.append(Part(Use.CODE, line.start, line.end))
        else:
            parts.append(Part(Use.PROSE, line.start + (bullet.end() if bullet else 0), line.end))
        previous = line
    return parts


def _continues(previous: _Line, line: _Line, part: Part, quoting: bool) -> bool:
    if (quoting or line.text[0] == ">") != (part.use is Use.QUOTED):
        return False
    if part.use is Use.MARKER:
        return previous.text.count("(") > previous.text.count(")") or line.text.startswith('("')
    if part.use is Use.CODE:
        return line.indent >= _CODE_INDENT or bool(_PASTED_OUTPUT.match(line.text))
    is_ended = len(previous.text) < _SHORT_LINE and line.text[0].isupper() and previous.text[-1] != ":"
    return not (is_ended or _PASTED_OUTPUT.match(line.text))


def _lines(message: str) -> Iterator[tuple[_Line, bool]]:
    """Each line after the first. A fenced block comes as one, and comments not at all."""
    position = message.find("\n") + 1
    unclosed: set[str] = set()
    while 0 < position < len(message):
        end = message.find("\n", position)
        end = len(message) if end < 0 else end
        written = message[position:end].rstrip()
        text = written.lstrip().removeprefix("Summary:").lstrip()
        start = position + len(written) - len(text)
        indent = _CODE_INDENT if written[:1] == "\t" else len(written) - len(written.lstrip())
        closer = text[:3] if text.startswith(_FENCES) else None
        if text[:1] in ("<", "u"):
            closer = next((closer for opener, closer in _HIDDEN if text.startswith(opener)), None)
        closed = message.find(closer, start + 3) if closer and closer not in unclosed else -1
        if closer and closed >= 0:
            if closer in _FENCES:
                yield _Line(min(end + 1, closed), closed, 0, ""), True
            end = closed + len(closer) - 1
        elif closer:
            unclosed.add(closer)
        else:
            yield _Line(start, start + len(text), indent, text), False
        position = end + 1
