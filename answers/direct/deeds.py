"""What one sentence of an entry plainly does to a subject: adds, deprecates, removes or renames it."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path

from changegraph.answers.direct.query import is_version
from changegraph.answers.questions.kinds import MEMBERS, RUNTIMES, class_of
from changegraph.answers.questions.names import is_distinctive
from changegraph.answers.questions.wording import Wording, read_wording
from changegraph.language.cues import Cue, positions

_PHRASES = Path(__file__).with_name("deeds.toml")
_CLAUSE_END = re.compile(r";| - | -- |—")
_ARGUMENTS = re.compile(r"\((?:None|True|False|\w{1,40}=)")  # one way to call it is meant
_MEMBER = re.compile(r"#[A-Za-z_\[{]|['’]s\b")  # some part of it is meant
ARROWS = ("->", "=>", "→")
_USES = ("using", "calling", "accessing")
_JOINED_RUNTIME = re.compile(r"\bpython(?=[23]\.\d)", re.IGNORECASE)
_VERBAL = ("now", "is", "are", "can", "no", "that", "which")
_REACH = 3  # plain words between a verb and its object


class Deed(StrEnum):
    ADDED = "added"
    DEPRECATED = "deprecated"
    REMOVED = "removed"
    RENAMED = "renamed"


def read_sentence(text: str) -> Wording:
    return read_wording(_JOINED_RUNTIME.sub(r"\g<0> ", text), _PHRASES)


def deed_to(sentence: Wording, places: Sequence[int], *, is_name: bool) -> Deed | None:
    """`places` are the tokens of the subject. None unless the sentence leaves no doubt."""
    start, end = min(places), max(places)
    # In "support for sacks made for rye is removed", all of the phrase is what goes.
    supports = (cue.span.stop for cue in sentence.cues["transparent"] if 0 < start - cue.span.stop <= _REACH)
    if start and sentence.tokens[start - 1].word == "for" and not is_name:
        start = next(supports, start)
    if (
        is_advice(sentence, start)
        or is_gloss(sentence, start)
        or not _is_head(sentence, end, is_name=is_name)
    ):
        return None
    passive = positions(sentence.cues["passive"])
    # The first verb decides: in "remove the deprecated x", the second only describes.
    for cue in (*sentence.cues["active"], *sentence.cues["renaming"]):
        is_verb = cue.span.stop <= start and cue.span.start not in passive and _opens_clause(sentence, cue)
        if is_verb and _is_real(sentence, cue) and _is_clear(sentence, cue.span.stop, start):
            return Deed(cue.name) if cue in sentence.cues["active"] else Deed.RENAMED
    for cue in sentence.cues["passive"]:
        if cue.span.start > start and _is_real(sentence, cue) and _is_its_subject(sentence, end, cue):
            opening = _subject_start(sentence, start)
            # "Calling `soak` is deprecated" retires it, and "calling `soak` on rye" does not.
            is_used = sentence.tokens[opening].word in _USES and not _is_governed(sentence, end, cue)
            return Deed(cue.name) if _is_clear(sentence, opening + is_used, start) else None
    return _terse_deed(sentence, start, end) if is_name else None


def _terse_deed(sentence: Wording, start: int, end: int) -> Deed | None:
    """As in "`soak` option removed" and "`rinse` replaces `soak`"."""
    if any(cue.span.stop == start and _is_real(sentence, cue) for cue in sentence.cues["succeeding.verb"]):
        return Deed.RENAMED
    for cue in sentence.cues["headline"]:
        between = range(end + 1, cue.span.start)
        is_next = cue.span.start > end and all(class_of(sentence.tokens[at]) == "thing" for at in between)
        is_last = cue.span.stop == len(sentence.tokens) or _is_idle(sentence, cue.span.stop)
        if is_next and is_last and not _gap(sentence, cue.span.start).strip(" ()"):
            return Deed(cue.name) if _is_clear(sentence, 0, start) and _is_real(sentence, cue) else None
    return None


def is_only_named(sentence: Wording, places: Sequence[int]) -> bool:
    """As in "Python 3.12 support", an entry with no verb."""
    rest = [t for at, t in enumerate(sentence.tokens) if at not in places and at not in sentence.filler]
    return [token.word for token in rest if token.shape == "word"] in (["support"], ["compatibility"])


def opening_deed(sentence: Wording) -> Deed | None:
    """What the sentence does, to whatever it may be."""
    cues = [
        *(cue for cue in sentence.cues["active"] if _opens_clause(sentence, cue)),
        *sentence.cues["passive"],
    ]
    return next((Deed(cue.name) for cue in cues if _is_real(sentence, cue)), None)


def tells_of(sentence: Wording, deed: Deed) -> bool:
    """Whether it does this to something, in so many words or by a hint."""
    if own := opening_deed(sentence):
        return own is deed
    return not sentence.cues["fixing"] and any(cue.name == deed for cue in sentence.cues["hinting"])


def is_disused(sentence: Wording, position: int) -> bool:
    """Not `soak`, in "`soak` no longer uses lye"."""
    before = (cue.span.start - position for cue in sentence.cues["disusing.passive"])
    after = (position - cue.span.stop for cue in sentence.cues["disusing.active"])
    return any(0 <= distance <= _REACH for distance in (*before, *after))


def versions_after(sentence: Wording, table: str, project: str) -> Iterator[str]:
    """The project's versions that the cues of a table lead to."""
    for cue in sentence.cues[table]:
        after = [
            token for token in sentence.tokens[cue.span.stop :][:2] if token.word not in (project, "version")
        ]
        if after and is_version(after[0]):
            yield after[0].word.lstrip("v")


def is_advice(sentence: Wording, position: int) -> bool:
    """Whether a token stands in the way out: "use x instead", "y -> x"."""
    is_target = any(arrow in _gap(sentence, position) for arrow in ARROWS)
    return is_target or any(0 <= position - cue.span.stop <= _REACH for cue in sentence.cues["advice"])


def has_accessory(sentence: Wording, position: int) -> bool:
    """As in "remove the `soak` tests" and "remove `soak` error handling"."""
    if _MEMBER.match(sentence.text, sentence.tokens[position].end):
        return True
    accessories = positions(sentence.cues["accessory"])
    for at in range(position + 1, min(position + _REACH, len(sentence.tokens))):
        if _gap(sentence, at).strip(" ()") or at in sentence.filler | positions(sentence.cues["governor"]):
            break
        if at in accessories:
            return True
    return False


def is_gloss(sentence: Wording, position: int) -> bool:
    """As in "remove `test_lid` (hopper)"."""
    return (
        bool(position)
        and _gap(sentence, position) == " ("
        and is_distinctive(sentence.tokens[position - 1].text)
    )


def is_owner(sentence: Wording, position: int) -> bool:
    """As `grind` is in "the `speed` argument of `sift` and `grind`"."""
    tokens, at = sentence.tokens, position - 1
    while at > 0 and (at in sentence.filler or tokens[at].shape == "path" or is_distinctive(tokens[at].text)):
        at -= 1
    return at > 0 and at in positions(sentence.cues["governor.place"]) and tokens[at - 1].word in MEMBERS


def stands_first(sentence: Wording, position: int) -> bool:
    """Whether it is what an item of a list names, and no mere part of its explanation."""
    return _is_clear(sentence, 0, position) and not is_advice(sentence, position)


def _is_its_subject(sentence: Wording, position: int, verb: Cue) -> bool:
    """As in "the lid of the hopper is removed"."""
    between = range(position + 1, verb.span.start)
    if between and "(" in _gap(sentence, between.start) and ")" in _gap(sentence, between.stop):
        return True
    stop = min(positions(sentence.cues["governor.place"]).intersection(between), default=between.stop)
    has_own_verb = any(sentence.tokens[at].word in _VERBAL for at in between[:-1])
    return (
        not has_own_verb
        and _is_clear(sentence, between.start, stop)
        and _is_clear(sentence, min(stop + 1, between.stop), between.stop)
    )


def _is_governed(sentence: Wording, position: int, verb: Cue) -> bool:
    return not positions(sentence.cues["governor"]).isdisjoint(range(position, verb.span.start))


def _is_idle(sentence: Wording, position: int) -> bool:
    """Whether this token cannot be the object of a verb before it."""
    is_parted = _gap(sentence, position).strip() or sentence.tokens[position].shape == "reference"
    return bool(is_parted) or position in positions(sentence.cues["governor"])


def _subject_start(sentence: Wording, position: int) -> int:
    """In "in the hopper, the lid is removed", after the comma."""
    start = _clause_start(sentence, position)
    if sentence.tokens[start].word not in ("in", "as", "also"):
        return start
    return next((at for at in range(start + 1, position + 1) if "," in _gap(sentence, at)), start)


def _clause_start(sentence: Wording, position: int) -> int:
    breaks = (at for at in range(position, 0, -1) if _CLAUSE_END.search(_gap(sentence, at)))
    return next(breaks, 0)


def _gap(sentence: Wording, position: int) -> str:
    """What stands between a token and the one before it."""
    tokens = sentence.tokens
    return sentence.text[tokens[position - 1].end if position else 0 : tokens[position].start]


def _opens_clause(sentence: Wording, cue: Cue) -> bool:
    at = cue.span.start
    # "Support for" announces a feature, unless it is the subject of a verb that follows.
    has_verb = sentence.cues["passive"] or any(each.span.start > at for each in sentence.cues["hinting"])
    if has_verb and [token.word for token in sentence.tokens[at : at + 2]] == ["support", "for"]:
        return False
    while at and at - 1 in sentence.filler and not _gap(sentence, at).strip():
        at -= 1
        if sentence.tokens[at].word in ("the", "a", "an") and cue.name != Deed.ADDED:
            return False
        if sentence.tokens[at].word in ("and", "has", "have") and cue.name != Deed.DEPRECATED:
            return True
    return not at or bool(_gap(sentence, at).strip()) or len(cue.span) > 1


def _is_real(sentence: Wording, cue: Cue) -> bool:
    start = _clause_start(sentence, cue.span.start)
    labels = {at - 1 for at in range(1, len(sentence.tokens)) if ":" in _gap(sentence, at)}
    return not any(start <= at < cue.span.start for at in positions(sentence.cues["unreal"]) - labels)


def _is_clear(sentence: Wording, start: int, stop: int) -> bool:
    """Whether these tokens only list or describe, so that a verb on one side reaches the other."""
    between = set(range(start, stop)) - positions([*sentence.cues["transparent"], *sentence.cues["dating"]])
    blocking = positions([*sentence.cues["governor"], *sentence.cues["passive"], *sentence.cues["advice"]])
    is_parted = any(_CLAUSE_END.search(_gap(sentence, at)) for at in range(start + 1, stop + 1))
    # As in "drop Python 3.8, declare support for 3.14".
    supports = (
        cue.span.start - 1 for cue in sentence.cues["transparent"] if start < cue.span.start - 1 < stop
    )
    verbs = (cue.span.start for cue in sentence.cues["active"] if start < cue.span.start < stop)
    has_new_verb = any(
        "," in _gap(sentence, at) for at in (between - sentence.filler).intersection((*supports, *verbs))
    )
    return not (between & blocking or is_parted or has_new_verb)


def _is_head(sentence: Wording, position: int, *, is_name: bool) -> bool:
    """In "remove the hopper lid", the hopper stays."""
    after = position + 1
    if _ARGUMENTS.match(sentence.text, sentence.tokens[position].end):
        return False
    if has_accessory(sentence, position):
        return False
    if after == len(sentence.tokens) or _gap(sentence, after).strip(" ()"):
        return True
    token = sentence.tokens[after]
    is_plain = token.shape == "word" and token.text.isalpha() and token.word not in RUNTIMES
    is_idle = after in sentence.filler | positions(sentence.cues["governor"]) or class_of(token)
    return bool(is_name or not is_plain or is_idle or "(" in _gap(sentence, after))
