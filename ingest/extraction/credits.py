"""Which numbers and hashes of an entry are its own, and which it only points at."""

from changegraph.ingest.extraction.analysis import Analysis, Position
from changegraph.ingest.extraction.lexicon import Lexicon
from changegraph.ingest.extraction.records import Sentence, Sort

_LONGEST_LABEL = 2  # words before a leading number, as in "BUG #12:"
_LONGEST_BYLINE = 8  # tokens of "by @name and @other in"


def find(analysis: Analysis, lexicon: Lexicon) -> list[Position]:
    """The tokens that credit the entry, in order."""
    passage = analysis.passage
    if passage.credits:
        return []
    pointed_at = analysis.pointed_at()
    certain, possible, acting = [], [], []
    for index, at in analysis.changes():
        sentence = analysis.sentences[index]
        token = sentence.tokens[at]
        # Below its subject line, a commit message only ever cites.
        if all(mention.foreign for mention in token.mentions) or (passage.key and index > 0):
            continue
        if _is_quoted(sentence, at):
            continue
        if _is_label(sentence, index, at) or _is_byline(sentence, at, lexicon):
            certain.append((index, at))
        elif token.bracketed and _ends_line(sentence, at, passage.text):
            certain.append((index, at))
        elif (index, at) in pointed_at or passage.key:
            continue
        elif token.bracketed:
            possible.append((index, at, at > 0 and Sort.RELEASE in sentence.tokens[at - 1].sorts))
        elif _acts(sentence, at, lexicon):
            acting.append((index, at))
    # "As in 1.5 (#7)" tells where #7 shipped.
    certain += [(index, at) for index, at, after_release in possible if not (after_release and certain)]
    return sorted(certain) or acting[:1]


def has_own_number(analysis: Analysis) -> bool:
    """Whether a paragraph is signed like an entry, with numbers in brackets after its last full stop."""
    last = analysis.sentences[-1]
    return last.tokens[-1].bracketed and last.words[-2:-1] == (".",)


def _is_quoted(sentence: Sentence, at: int) -> bool:
    """The number at the end of another change's title, as in: Revert "Keep the page (#12)"."""
    return sentence.words[at + 1 : at + 2] == ('"',)


def _is_label(sentence: Sentence, index: int, at: int) -> bool:
    """A number that opens the entry ("#12: ", "[BUG #12]: "), or a line that holds nothing else."""
    if at > _LONGEST_LABEL or (
        at > 0 and sentence.words[0] in ("fix", "fixes", "closes", "revert", "reverts")
    ):
        return False
    following = [word for word in sentence.words[at + 1 : at + 3] if word not in ("]", ")")]
    if following[:1] in ([], ["."]):
        return at == 0 or (sentence.words[0] in ("pr", "prs", "commit") and sentence.words[at - 1] == ":")
    return (
        index == 0
        and following[0] in (":", "—", "-")
        and (at == 0 or Sort.CHANGE not in sentence.tokens[0].sorts)
    )


def _is_byline(sentence: Sentence, at: int, lexicon: Lexicon) -> bool:
    """ "by @name in #12", "(#12 by @name)" and "(#12, thanks @name)"."""
    before, after = sentence.words[max(0, at - _LONGEST_BYLINE) : at], sentence.words[at + 1 : at + 4]
    if before[-1:] == ("in",) and "@" in before:
        return True
    opened = before[-1:] in (("(",), ("[",))
    thanked = "@" in after or not lexicon.words("thanks").isdisjoint(after)
    return (opened and thanked) or ("(" in before and "@" in before and after[:1] == (")",))


def _ends_line(sentence: Sentence, at: int, text: str) -> bool:
    rest = sentence.tokens[at + 1 : at + _LONGEST_BYLINE]
    only_credits = all(token.bracketed or not (token.word.isalnum() or token.mentions) for token in rest)
    return only_credits and text[sentence.end : sentence.end + 1] in ("", "\n")


def _acts(sentence: Sentence, at: int, lexicon: Lexicon) -> bool:
    """In running text: "#12 keeps the last page", "The last page is kept as of #12"."""
    if at == 0:
        return True
    before = sentence.words[max(0, at - 4) : at]
    if before[-1] in (",", ";", ":", "—", "-") and at + 1 >= len(sentence.words) - 1:
        return True
    return before[-1] in lexicon.words("agentive") and not lexicon.words("done").isdisjoint(before)
