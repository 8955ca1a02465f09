"""An entry's own facts: its key, credits, title, kinds and component."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from changegraph.ingest.extraction import credits
from changegraph.ingest.extraction.analysis import Analysis, Position
from changegraph.language.lexicon import Lexicon
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import Kind, Relation, Role

_PREFIX = re.compile(
    r"(?:\[(?P<tag>[\w +/.-]{1,30})\]:?|\((?P<aside>[a-z][\w/-]{1,29}(?=\) [A-Z])|[A-Z][A-Z -]{2,29})\)"
    r"|(?P<area>[\w+/.-]{1,30}(?: [\w+/.-]{1,20})?)"
    r"(?:\((?P<scope>[^()\n]{1,40})\))?(?P<bang>!)? ?:(?= )) ?"
)
_EMPTY_BRACKETS = re.compile(r" \([ ,;]{0,60}\)")  # where a paste lost the link
# A dash that clings to a word belongs to it: "--fast", "-1", "C--".
_LOOSE_ENDS = re.compile(r"^(?:[ ,;:—–]|-+(?![\w.-]))+|(?<![ ,;:—–])(?:[ ,;:—–]|(?<= )-+)+$")
_FIRST_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_CHECKBOXES = ("", "x")
_TELLING = frozenset(
    {
        Relation.INTRODUCES,
        Relation.DEPRECATES,
        Relation.REMOVES,
        Relation.FIXES_REGRESSION_OF,
        Relation.REVERTS,
        Relation.REQUIRES_PLATFORM,
    }
)
_MOST_PARTS = 20
_MOST_PREFIXES = 3
_LONGEST_TITLE = 200
_OPENING_WORDS = 3


@dataclass(frozen=True, slots=True)
class Entry:
    key: str
    credits: tuple[str, ...]
    parts: Mapping[int, Sequence[int]]  # the sentences that several credits share out, with their places
    title: str
    kinds: tuple[Kind, ...]
    manner: frozenset[Kind]  # what its own words say that it does, failing that its section
    components: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Title:
    text: str
    kinds: tuple[Kind, ...]
    manner: frozenset[Kind]
    components: tuple[str, ...]


def read(analysis: Analysis, lexicon: Lexicon) -> Entry | None:
    """The entry that a passage is, or None for prose."""
    passage = analysis.passage
    if not analysis.sentences or (passage.role is Role.PROSE and not _is_entry_in_prose(analysis, lexicon)):
        return None
    found = credits.find(analysis, lexicon)
    positions = found.positions
    tokens = [analysis.sentences[index].tokens[at] for index, at in positions]
    credited = [mention.key for token in tokens for mention in token.mentions if not mention.foreign]
    credited = [*passage.credits, *credited]
    if passage.commit and not credited:
        credited.append(keys.commit(passage.project, passage.commit))
    code = [passage.text[mark.start : mark.end] for mark in passage.marks[:_MOST_PREFIXES] if mark.code]
    title = read_title(passage.title or _headline(analysis, found), passage.kinds, lexicon, code)
    return Entry(
        key=passage.key or keys.entry(passage.project, passage.release or "", passage.text, *passage.credits),
        credits=tuple(dict.fromkeys(credited)),
        parts=_parts(analysis, positions),
        title=title.text,
        kinds=title.kinds,
        manner=title.manner,
        components=tuple(dict.fromkeys(filter(None, [passage.component, *title.components]))),
    )


def read_title(
    headline: str, section_kinds: Sequence[Kind], lexicon: Lexicon, code: Sequence[str] = ()
) -> Title:
    """What a headline's prefixes and first verb say of its change. No prefix is cut out of `code`."""
    text, prefixed, areas = _without_prefixes(headline, lexicon, code)
    by_verb = _kinds_of_opening(text, lexicon)
    declared = (*section_kinds, *prefixed)
    kinds = declared if set(declared) - {Kind.BREAKING} or section_kinds else (*declared, *by_verb)
    manner = frozenset(prefixed or by_verb or section_kinds)
    return Title(shorten(text or headline), tuple(dict.fromkeys(kinds)), manner, tuple(dict.fromkeys(areas)))


def shorten(title: str) -> str:
    title = _LOOSE_ENDS.sub("", " ".join(title.split())).removesuffix(".")
    return title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE].rsplit(" ", 1)[0] + "…"


def _is_entry_in_prose(analysis: Analysis, lexicon: Lexicon) -> bool:
    """A paragraph that states a change is one, though it has no bullet, unless another change acts in it."""
    is_released = analysis.passage.release is not None
    if is_released and credits.is_signed(analysis):
        return True
    pointed_at = analysis.pointed_at()
    if any(position not in pointed_at for position in analysis.changes()):
        return False
    if any(each.subject is None and each.relation in _TELLING for each in analysis.likely()):
        return True
    if not is_released:
        return False
    stated = (
        cue
        for sentence, cues in zip(analysis.sentences, analysis.cues, strict=True)
        for cue in cues
        if (cue.match.slots or sentence.words[cue.match.end - 1 :] == (":",)) and not cue.silenced_by
    )
    if any(cue.rule.relation in _TELLING and not cue.rule.role for cue in stated):
        return True
    opening = analysis.sentences[0].words
    return opening[0] in lexicon.words("changed") or " ".join(opening[:2]) in lexicon.words("announcing")


def _parts(analysis: Analysis, positions: Sequence[Position]) -> dict[int, list[int]]:
    parts = {}
    for index, group in groupby(positions, lambda position: position[0]):
        sentence = analysis.sentences[index]
        places = [at for _, at in group if credits.signing_brackets(sentence, at)][:_MOST_PARTS]
        if len(places) > 1 and any(map(str.isalpha, sentence.words[places[0] : places[-1]])):
            parts[index] = places
    return parts


def _headline(analysis: Analysis, found: credits.Credits) -> str:
    """The first sentence that says anything, without its credits."""
    text, credited = analysis.passage.text, set(found.positions)
    for index, (sentence, body) in enumerate(zip(analysis.sentences, found.bodies, strict=True)):
        if not body:
            continue
        pieces, start = [], sentence.tokens[body[0]].start
        for at in body:
            if (index, at) not in credited:
                continue
            if cut := credits.signing_brackets(sentence, at) if at else range(1):
                pieces.append(text[start : sentence.tokens[cut[0]].start].rstrip())
                start = sentence.tokens[cut[-1]].end
        headline = _EMPTY_BRACKETS.sub("", "".join([*pieces, text[start : sentence.tokens[body[-1]].end]]))
        if any(map(str.isalpha, headline)):
            return headline.strip()
    return text[:_LONGEST_TITLE]


def _without_prefixes(
    headline: str, lexicon: Lexicon, code: Sequence[str]
) -> tuple[str, list[Kind], list[str]]:
    """Take "feat(io)!:", "[docs]", "(cli)" and "runtime:" off a title, as kinds and components."""
    kinds: list[Kind] = []
    areas: list[str] = []
    for _ in range(_MOST_PREFIXES):
        if not (match := _PREFIX.match(headline)):
            break
        if any(len(span) > match.end() and headline.startswith(span) for span in code):
            break
        written = match["tag"] or match["aside"] or match["area"]
        name = written.lower()
        named = _kinds_by_word("prefix", lexicon).get(name, ())
        is_noise = name in lexicon.words("prefix-noise") or name.strip() in _CHECKBOXES
        if not (named or is_noise):
            # An API or a phrase before a colon is part of what the title says.
            is_word = name.replace("-", "").replace("/", "").isalnum() and not name.startswith("-")
            if match["scope"] or (match["area"] and not is_word) or (match["aside"] and written.isupper()):
                break
            areas.append(written)
        kinds += [*named, *([Kind.BREAKING] if match["bang"] else [])]
        areas += [scope.strip() for scope in (match["scope"] or "").split(",") if scope.strip()]
        headline = headline[match.end() :]
    return headline, kinds, areas


def _kinds_of_opening(title: str, lexicon: Lexicon) -> list[Kind]:
    for word in _FIRST_WORD.findall(title[:60].lower())[:_OPENING_WORDS]:
        if kinds := _kinds_by_word("verb", lexicon).get(word):
            return kinds[:1]
        if word not in lexicon.words("before-verb") and not word.endswith("ly"):
            break
    return []


@cache
def _kinds_by_word(place: str, lexicon: Lexicon) -> Mapping[str, list[Kind]]:
    kinds: dict[str, list[Kind]] = {}
    for kind in Kind:
        for word in lexicon.words(f"{place}-{kind}"):
            kinds.setdefault(word, []).append(kind)
    return kinds
