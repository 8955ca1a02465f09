"""A title for a change that only prose tells of: the words that say what it does, or none."""

from changegraph.ingest.extraction import credits, entries
from changegraph.ingest.extraction.discourse import Named, Statement
from changegraph.language.lexicon import Lexicon

_REACH = 80  # tokens either side of the change
_FEWEST_WORDS = 2
_BREAKS = (",", ";", ":", "—")
_TOPICAL = ("on", "for", "with", "about")
_JOINTS = (*_BREAKS, "and", "but", "while", "whereas")


def in_prose(statement: Statement, named: Named, lexicon: Lexicon) -> str | None:
    """Its own part of the sentence. A number's key is a better title than words about something else."""
    sentence, at = statement.sentence, named.at
    words, signature = sentence.words, credits.signing_brackets(sentence, at)
    start, end = _part(statement, named)
    leads = at == start or (named.agentive and at == start + 1)  # "#7 adds", "In #7, the"
    if not (leads or named.agentive or named.does) or (len(named.keys) > 1 and not (leads or signature)):
        return None
    if leads:
        spans = [_predicate(words, at + 1, end, lexicon)]
    elif named.agentive and _is_vague(words[start:at], lexicon):
        return None
    elif signature:
        spans = [range(start, signature.start), range(signature.stop, end)]
    else:
        spans = [range(start, at), range(at, at + 1), range(at + 1, end)]
    if sum(len(span) for span in spans) < _FEWEST_WORDS:
        return None
    return entries.shorten("".join(_text(statement, span, named.at) for span in spans if span)) or None


def _predicate(words: tuple[str, ...], start: int, end: int, lexicon: Lexicon) -> range:
    """What follows a number: "adds tiles", or the "tiles" of "#7 on tiles" and "#7 (tiles)"."""
    start += words[start : start + 1] == (",",)
    if start >= end:
        return range(0)
    if words[start] == "(" and words[end - 1] == ")" and ")" not in words[start : end - 1]:
        return range(start + 1, end - 1)
    if words[start] in _TOPICAL:
        return range(start + 1, end)
    # The verb of "#7 ports it to CUDA, #8 to Metal" stands in another change's part.
    return range(0) if words[start] in lexicon.words("preposition") else range(start, end)


def _part(statement: Statement, named: Named) -> tuple[int, int]:
    """The tokens around the change, up to the joints that part it from the other changes that act."""
    words, at = statement.sentence.words, named.at
    start, end = max(0, at - _REACH), min(len(words), at + _REACH)
    others = [
        other for other in statement.named if other.acts and not other.oblique and other.keys != named.keys
    ]
    if earlier := [other.at for other in others if start <= other.at < at]:
        joints = _joints(words, earlier[-1], credits.credit_start(words, at))
        # Where words lead up to the number, they start just after the last change.
        start = joints[0 if named.agentive else -1] + 1 if joints else start
        while start < at and words[start] in _JOINTS:
            start += 1
        # In "tiles in #7 and masks in #8 extend the crate" the verb belongs to both.
        if named.agentive and start < at - 1 and "".join(words[at + 1 : at + 2]).isalpha():
            return start, at + 1
    if later := [other for other in others if at < other.at < end]:
        joints = _joints(words, at, credits.credit_start(words, later[0].at))
        end = joints[0 if named.agentive and later[0].agentive else -1] if joints else end
        while end > at + 1 and words[end - 1] in _JOINTS:
            end -= 1
    return start, end


def _joints(words: tuple[str, ...], start: int, end: int) -> list[int]:
    """Outside brackets."""
    found, depth = [], 0
    for at in range(start + 1, end):
        depth = max(0, depth + (words[at] == "(") - (words[at] == ")"))
        if not depth and words[at] in _JOINTS:
            found.append(at)
    return found


def _is_vague(words: tuple[str, ...], lexicon: Lexicon) -> bool:
    """ "That was done in #7" and "The code appeared in #7" mean nothing away from their paragraph."""
    for length in (1, 2):
        subject, verb = " ".join(words[:length]), "".join(words[length : length + 1])
        if subject in lexicon.words("vague-subject") and verb in lexicon.words("vague-verb"):
            return True
    return False


def _text(statement: Statement, span: range, number_at: int) -> str:
    """With the space before it. A number comes without the hash that stands beside it."""
    tokens, text = statement.sentence.tokens, statement.analysis.passage.text
    start, end = tokens[span[0]].start, tokens[span[-1]].end
    written = text[start:end].split(",")[0] if span == range(number_at, number_at + 1) else text[start:end]
    return " " * text[start - 1 : start].isspace() + written
