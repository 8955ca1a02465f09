"""What a question is after: all of something, or only what is most like it."""

from collections.abc import Sized

from changegraph.answers.questions.relations import Hop, Relating
from changegraph.answers.questions.wording import Wording
from changegraph.language.cues import positions

# In tokens. A longer text is pasted, and its words are no cues.
LONGEST_QUESTION = 30
LONGEST_PHRASE = 18  # a request that is not put as a question
LONGEST_SENTENCE = 8  # one that ends in a full stop
OPENING = 3
PLURAL_REACH = 4  # words between "which" and its noun
SHORTEST_DESCRIPTION = 3  # words
_ONE_THREAD = (Hop.PIVOT, Hop.SEQUEL, Hop.AFTERWARDS, Hop.HARDWARE)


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


def follows_one_thread(hop: Hop, topic: Sized) -> bool:
    """In "which fixes were backported to 3.1?" an edge is asked about too, but no one change is described."""
    return hop is not Hop.NONE and len(topic) >= (1 if hop in _ONE_THREAD else SHORTEST_DESCRIPTION)


def asks_for_all(wording: Wording, hops: Relating) -> bool:
    tokens, cues = wording.tokens, wording.cues
    if any(cue.span.start == 0 or len(cue.span) > 1 for cue in cues["set.whole"]):
        return True
    # "Which fixes" asks for many; in "what fixes the leak", the word is a verb.
    verbs = {at for at in hops.asking if at and tokens[at - 1].word != "which"}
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
