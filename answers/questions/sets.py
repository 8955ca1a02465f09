"""Whether a question asks for all of something, and what that something is about."""

from collections.abc import Sequence

from changegraph.answers.questions.keywords import phrase
from changegraph.answers.questions.wording import Cue, Token, find_cues, positions
from changegraph.embeddings.scoring import Keyword

PLURAL_REACH = 4  # words between "which" and its noun
_ONE_THREAD = frozenset({"pivot", "sequel", "afterwards", "hardware"})


def wants_set(tokens: Sequence[Token], hops: Sequence[Cue]) -> bool:
    if any(cue.name in _ONE_THREAD for cue in hops):
        return False
    cues = find_cues("set", tokens, "plural", "whole")
    if any(cue.name == "whole" and (cue.span.start == 0 or len(cue.span) > 1) for cue in cues):
        return True
    # "Which fixes" asks for many; in "what fixes the leak", the word is a verb.
    verbs = positions([cue for cue in hops if tokens[cue.span.start].word != "which" or len(cue.span) > 2])
    nouns = (cue.span.start for cue in cues if cue.name == "plural" and cue.span.start not in verbs)
    return any(_is_head_noun(tokens, noun) for noun in nouns) or _asks_which_plural(tokens)


def _is_head_noun(tokens: Sequence[Token], position: int) -> bool:
    """In "my tensor changes shape" it is not."""
    names = {cue.name for cue in find_cues("noun", tokens[:position], "asked", "told")}
    return "asked" in names or "told" not in names


def _asks_which_plural(tokens: Sequence[Token]) -> bool:
    if find_cues("deed", tokens[:3], "requires-hardware affects-hardware"):
        return True
    enders = positions(find_cues("filler", tokens)) | positions(find_cues("noun", tokens, "verb"))
    for start in (position for position, token in enumerate(tokens[:2]) if token.word == "which"):
        for position in range(start + 1, min(start + PLURAL_REACH + 2, len(tokens) - 1)):
            word = tokens[position].word
            if position in enders or word.endswith("ed"):
                break
            has_object = tokens[position + 1].word in ("the", "a", "an")
            if word.endswith("s") and not word.endswith(("ss", "us")) and not has_object:
                return True
    return False


def as_topic(keywords: Sequence[Keyword], tokens: Sequence[Token]) -> tuple[Keyword, ...]:
    """Each member must hold each of these, so "locks and queues" becomes one, as does "Python 3.12"."""
    position_of = {token.text: position for position, token in enumerate(tokens)}
    topic: list[Keyword] = []
    whole = (keyword for keyword in keywords if keyword.weight == 1)
    for keyword in sorted(whole, key=lambda keyword: position_of[keyword.text]):
        position = position_of[keyword.text]
        before = tokens[position - 1].text if position else ""
        is_version = tokens[position].shape == "version" or keyword.text.isdecimal()
        if is_version and before and not before.islower():
            text = f"{before} {keyword.text}"
            topic = [*(word for word in topic if word.text != before), Keyword(text, {phrase(text): 1.0})]
        elif before in ("and", "or") and topic and topic[-1].text.endswith(tokens[position - 2].text):
            topic[-1] = Keyword(f"{topic[-1].text} or {keyword.text}", {**topic[-1].forms, **keyword.forms})
        else:
            topic.append(keyword)
    return tuple(topic)
