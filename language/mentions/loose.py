"""Stretches that may be names, though their spelling does not show it. Only a reading makes them nodes."""

import re
from collections.abc import Iterator

from changegraph.language.lexicon import Lexicon
from changegraph.language.mentions.neighbours import word_after, word_before
from changegraph.language.records import Mention, Sort
from changegraph.ontology import keys
from changegraph.ontology.sources import Mark, Passage

Named = tuple[int, int, str]

_VERSION = re.compile(
    r"(?<![\w.=~^<>])(?:v?(?P<dotted>\d{1,4}(?:\.\d{1,4}){1,3}(?:[-.]?(?:rc|a|b|alpha|beta|pre)\.?\d{1,3})?)"
    r"|v(?P<major>\d{1,3}))(?![\w%×]|\.\w)"
)
_CODE = re.compile(r"(?P<name>[^\s(=\[][^(=\[\n]{0,60}?)\s*(?:[(=\[].*)?")
_BRACED = re.compile(r"(?P<owner>[\w.:]{0,120})\{(?P<members>[\w, ]{1,400})\}(?P<ending>\w{0,60})(?:\(\))?")
_MEMBER = re.compile(r"\w+")
_LETTER = re.compile(r"[A-Za-z]")
_SHAPES = (
    re.compile(r"(?<!\w)['\"`‘“](?P<name>[-:@$.]{0,2}[A-Za-z_][\w.:#/-]{0,60})(?:\(\))?['\"`’”](?!\w)"),
    re.compile(r"(?<![^\s(/'\"`])(?P<name>-[A-Za-z][\w-]{0,30})"),  # a short flag
    re.compile(r"(?<![\w$])(?P<name>[$:][a-z]\w{2,60})"),  # a variable or a symbol
    re.compile(r"(?:^|(?<=['\"`]))(?P<name>[a-z][a-z\d]{1,20})(?= --?[A-Za-z])"),  # a command with its flag
    re.compile(r"^(?:\w{3,8}\((?=\w{2,40}\)))?(?P<name>[A-Za-z]\w{1,40})(?=\)?!?: | now | no longer )"),
)
_WORD = re.compile(r"(?<![\w./'-])[A-Za-z][A-Za-z\d]{1,40}(?:-[a-z\d]{1,20}){0,5}(?![\w'/]|\.\w)")


def find(passage: Passage, lexicon: Lexicon) -> Iterator[Mention]:
    """The likeliest first; they may overlap each other and the passage's mentions."""
    text = passage.text
    owner = (keys.parts_of(passage.release).project if passage.release else None) or passage.project
    for start, end, name in (named for mark in passage.marks for named in _marked(mark, text)):
        yield Mention(start, end, Sort.API, keys.api(passage.project, name))
    for match in _VERSION.finditer(text):
        if word_after(text, match.end()) not in lexicon.words("unit"):
            yield Mention(*match.span(), Sort.RELEASE, keys.release(owner, match["dotted"] or match["major"]))
    for start, end, name in _unmarked(text, lexicon):
        yield Mention(start, end, Sort.API, keys.api(passage.project, name))


def _marked(mark: Mark, text: str) -> Iterator[Named]:
    """Code that is no plain name, each member of `Sack::{fill, tie}`, and a link on one word."""
    if not mark.code:
        if _WORD.fullmatch(text, mark.start, mark.end) and not text.endswith("@", 0, mark.start):
            yield mark.start, mark.end, text[mark.start : mark.end]
    elif braced := _BRACED.fullmatch(text, mark.start, mark.end):
        for member in _MEMBER.finditer(text, *braced.span("members")):
            yield *member.span(), braced["owner"] + member[0] + braced["ending"]
    else:
        code = _CODE.fullmatch(text, mark.start, mark.end)
        if code and _LETTER.search(code["name"]) and not _VERSION.fullmatch(code[0]):
            yield mark.start, mark.end, code["name"]


def _unmarked(text: str, lexicon: Lexicon) -> Iterator[Named]:
    common = lexicon.words("never-a-name")
    for match in (match for shape in _SHAPES for match in shape.finditer(text)):
        if match["name"].lower() not in common:
            yield *match.span("name"), match["name"]
    for match in _WORD.finditer(text):
        if match[0].lower() in common:
            continue
        stands_out = "-" in match[0] or match[0][0].isupper()
        if word_after(text, match.end()) in lexicon.words("after-name") or (
            stands_out and word_before(text, match.start()) in lexicon.words("before-name")
        ):
            yield *match.span(), match[0]
