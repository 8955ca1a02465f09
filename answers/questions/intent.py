"""What a question is after: an edge, all of something, or only what is most like it."""

from collections.abc import Sequence

from changegraph.answers.questions.wording import Wording
from changegraph.language.cues import Cue, positions

# In tokens. A longer text is pasted, and its words are no cues.
LONGEST_QUESTION = 30
LONGEST_PHRASE = 18  # a request that is not put as a question
LONGEST_SENTENCE = 8  # one that ends in a full stop
SHORTEST_DESCRIPTION = 4
OPENING = 3
PLURAL_REACH = 4  # words between "which" and its noun
_ONE_THREAD = frozenset({"pivot", "sequel", "afterwards", "hardware"})


def opens_as_question(wording: Wording) -> bool:
    return 0 in positions(wording.cues["asking"])


def is_plainly_asked(wording: Wording) -> bool:
    return _asks(wording) or opens_as_question(wording) or bool(wording.cues["set.whole"])


def is_request(wording: Wording) -> bool:
    if wording.text.rstrip().endswith(".") and not opens_as_question(wording):
        return len(wording.tokens) <= LONGEST_SENTENCE
    return len(wording.tokens) <= (LONGEST_QUESTION if _asks(wording) else LONGEST_PHRASE)


def _asks(wording: Wording) -> bool:
    return "?" in wording.text or bool(wording.cues["asking.anywhere"] or _asking_clauses(wording))


def _asking_clauses(wording: Wording) -> list[int]:
    """Where a clause opens as a question does."""
    question, tokens = wording.text, wording.tokens
    starts = (cue.span.start for cue in wording.cues["asking"])
    return [at for at in starts if at == 0 or question[tokens[at - 1].end : tokens[at].start].strip()]


def find_hops(wording: Wording, *, has_reference: bool) -> Sequence[Cue]:
    cues = wording.cues["hop"]
    if not (has_reference or len(wording.tokens) <= LONGEST_SENTENCE or _asks(wording)):
        # In a symptom, "instead of" and "came back" ask for nothing.
        return [cue for cue in cues if cue.span.start < OPENING]
    return cues or _afterthought(wording)


def _afterthought(wording: Wording) -> list[Cue]:
    """A description, a comma and then a question: it asks what became of the thing described."""
    clauses = _asking_clauses(wording)
    return [Cue("afterwards", range(0))] if clauses and clauses[0] > SHORTEST_DESCRIPTION else []


def follows_one_thread(hops: Sequence[Cue]) -> bool:
    return any(cue.name in _ONE_THREAD for cue in hops)


def asks_for_all(wording: Wording, hops: Sequence[Cue]) -> bool:
    tokens, cues = wording.tokens, wording.cues
    if any(cue.span.start == 0 or len(cue.span) > 1 for cue in cues["set.whole"]):
        return True
    # "Which fixes" asks for many; in "what fixes the leak", the word is a verb.
    verbs = positions([cue for cue in hops if tokens[cue.span.start].word != "which" or len(cue.span) > 2])
    nouns = (cue.span.start for cue in cues["set.plural"] if cue.span.start not in verbs)
    return any(_is_head_noun(wording, noun) for noun in nouns) or asks_which_plural(wording)


def _is_head_noun(wording: Wording, position: int) -> bool:
    """In "my tensor changes shape" it is not."""
    names = {cue.name for cue in wording.cues["noun"] if cue.span.stop <= position}
    return "asked" in names or "told" not in names


def asks_which_plural(wording: Wording) -> bool:
    tokens = wording.tokens
    if any(cue.span.stop <= OPENING for cue in wording.cues["deed.requires-hardware affects-hardware"]):
        return True
    enders = wording.filler | positions(wording.cues["noun.verb"])
    for start in (position for position, token in enumerate(tokens[:2]) if token.word == "which"):
        for position in range(start + 1, min(start + PLURAL_REACH + 2, len(tokens) - 1)):
            word = tokens[position].word
            if position in enders or word.endswith("ed"):
                break
            has_object = tokens[position + 1].word in ("the", "a", "an")
            if word.endswith("s") and not word.endswith(("ss", "us")) and not has_object:
                return True
    return False
