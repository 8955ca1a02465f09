"""Which numbers and hashes of an entry are its own, and which it only points at."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from changegraph.ingest.extraction.analysis import Analysis, Position
from changegraph.language.lexicon import Lexicon
from changegraph.language.records import Sentence, Sort, Token
from changegraph.ontology.vocabulary import Relation

_LONGEST_SIGNATURE = 40  # tokens
_SEPARATORS = (":", "—", "-")
_HANDLES = (("@", ","), ("@", "and"))  # either side of a name
_OPENERS = ("(", "[")
_CLOSERS = (")", "]")


@dataclass(frozen=True, slots=True)
class Credits:
    positions: tuple[Position, ...]
    bodies: tuple[range, ...]  # for each sentence, its tokens without the signatures at either end


def find(analysis: Analysis, lexicon: Lexicon) -> Credits:
    passage, pointed_at = analysis.passage, analysis.pointed_at()
    bodies = [_body(analysis, index, pointed_at, lexicon) for index in range(len(analysis.sentences))]
    certain, possible, acting = [], [], []
    for index, at in analysis.changes():
        sentence = analysis.sentences[index]
        token = sentence.tokens[at]
        # Where the format assigns the number, and below a commit's subject line, numbers are only cited.
        if (
            passage.credits
            or (passage.key and index > 0)
            or all(mention.foreign for mention in token.mentions)
        ):
            continue
        if at not in bodies[index]:
            certain.append((index, at))
        # A number before a closing quote ends another change's title: Revert "Keep the page (#12)".
        elif (index, at) in pointed_at or passage.key or sentence.words[at + 1 : at + 2] == ('"',):
            continue
        elif signing_brackets(sentence, at):
            possible.append((index, at, at > 0 and Sort.RELEASE in sentence.tokens[at - 1].sorts))
        elif _acts(sentence, at, lexicon):
            acting.append((index, at))
    # In "#7 keeps the page. The 1.4 branch has it too (#8)" the entry is #7.
    if acting and not certain:
        carried = {
            (index, cue.match.slots.get("subject"))
            for index, cues in enumerate(analysis.cues)
            for cue in cues
            if cue.rule.relation is Relation.BACKPORTS
        }
        possible = [place for place in possible if place[:2] not in carried]
    # "As in 1.5 (#7)" tells where #7 shipped.
    certain += [(index, at) for index, at, after_release in possible if not (after_release and certain)]
    return Credits(tuple(sorted(certain) or acting[:1]), tuple(bodies))


def credit_start(words: Sequence[str], at: int) -> int:
    """Where the handles of "(@ann, @bob, #12)" start; `at`, the number's place, if it follows none."""
    start = at
    while at - start < _LONGEST_SIGNATURE and words[max(0, start - 3) : start][::2] in _HANDLES:
        start -= 3
    return start


def signing_brackets(sentence: Sentence, at: int) -> range:
    """The tokens of "(#12)" or "(@ann, #12)" around the number at `at`; none if it stands in other words."""
    if sentence.tokens[at].bracketed:
        return range(at, at + 1)
    start, words = credit_start(sentence.words, at), sentence.words
    is_enclosed = 0 < start < at and words[start - 1] == "(" and words[at + 1 : at + 2] == (")",)
    return range(start - 1, at + 2) if is_enclosed else range(0)


def is_signed(analysis: Analysis) -> bool:
    """Whether a paragraph ends as an entry does, with numbers in brackets after its last full stop."""
    last = analysis.sentences[-1]
    return last.tokens[-1].bracketed and last.words[-2:-1] == (".",)


def _body(analysis: Analysis, index: int, pointed_at: Set[Position], lexicon: Lexicon) -> range:
    sentence, text = analysis.sentences[index], analysis.passage.text
    start = _label_end(sentence, lexicon) if index == 0 else 0
    if text[sentence.end : sentence.end + 2].strip(" ")[:1] not in ("", "\n"):
        return range(start, len(sentence.tokens))
    return range(start, max(start, _signature_start(sentence, index, pointed_at, text, lexicon)))


def _label_end(sentence: Sentence, lexicon: Lexicon) -> int:
    """Where the words start after "#12: ", "[BUG #12]: " or "#12 1a2b3c4 Thanks @name! - "."""
    numbered = False
    for at, token in enumerate(sentence.tokens[:_LONGEST_SIGNATURE]):
        if token.word in _SEPARATORS and numbered:
            return at + 1
        numbered = numbered or Sort.CHANGE in token.sorts
        is_tag = at == 1 and sentence.words[0] == "[" and token.word.isalpha()
        if not (is_tag or _is_signature_word(sentence, at, lexicon)):
            return at if numbered and sentence.tokens[at - 1].bracketed else 0
    return 0


def _signature_start(
    sentence: Sentence, index: int, blamed: Set[Position], text: str, lexicon: Lexicon
) -> int:
    """Where a line's closing "(#12, #13)", "by @name in #12" or "(#12; A Name)" starts."""
    tokens, words = sentence.tokens, sentence.words
    start, in_brackets, group_end = len(tokens), False, len(tokens)
    for at in range(len(tokens) - 1, max(-1, len(tokens) - _LONGEST_SIGNATURE), -1):
        is_change = Sort.CHANGE in tokens[at].sorts
        before = words[at - 1] if at else ""
        if is_change and not tokens[at].bracketed:
            by_line = before == "in" and "@" in words[max(0, at - 4) : at]
            if ((index, at) in blamed or before in lexicon.words("pointer")) and not by_line:
                break
        elif not (_is_signature_word(sentence, at, lexicon) or (in_brackets and _is_name(tokens[at], text))):
            break
        group_end = at if words[at] in _CLOSERS and not in_brackets else group_end
        if in_brackets and words[at] in _OPENERS and _is_aside(tokens[at + 1 : group_end], tokens[start:]):
            break
        in_brackets = words[at] in _CLOSERS or (in_brackets and words[at] not in _OPENERS)
        opens = is_change or words[at] in (*_OPENERS, "@", "by", "thanks")
        if opens and not in_brackets:
            start = at
    is_numbered = any(Sort.CHANGE in token.sorts for token in tokens[start:])
    return start if is_numbered or "by" in words[start : start + 1] else len(tokens)


def _is_aside(inside: Sequence[Token], signature: Sequence[Token]) -> bool:
    """Before the numbers, "(8, 8)" and "(Windows)" belong to the title, and "(Ada Miller)" does not."""
    if any(Sort.CHANGE in token.sorts or token.word == "@" for token in inside):
        return False
    is_author = sum(token.word.isalpha() for token in inside) > 1
    return bool(inside) and not is_author and any(Sort.CHANGE in token.sorts for token in signature)


def _is_signature_word(sentence: Sentence, at: int, lexicon: Lexicon) -> bool:
    token = sentence.tokens[at]
    is_handle = at > 0 and sentence.words[at - 1] == "@"
    is_mark = not (token.word[:1].isalnum() or token.mentions or token.word in ('"', "…"))
    return is_handle or is_mark or Sort.CHANGE in token.sorts or token.word in lexicon.words("signature")


def _is_name(token: Token, text: str) -> bool:
    """Part of an author's name, or of another tracker's number."""
    first = text[token.start : token.start + 1]
    return first.isupper() or first.isdigit() or text.startswith("!", token.end)


def _acts(sentence: Sentence, at: int, lexicon: Lexicon) -> bool:
    """In running text: "#12 keeps the last page", "The last page was fixed in #12"."""
    before = sentence.words[max(0, at - 4) : at]
    if not before or before[-1] in (";", ":", "so", "and", "but"):
        return "".join(sentence.words[at + 1 : at + 2]).replace("-", "").isalpha()
    return before[-1] in lexicon.words("agentive") and not lexicon.words("done").isdisjoint(before)
