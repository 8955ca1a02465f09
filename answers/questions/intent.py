"""What a question is after: an edge, all of something, or only what is most like it."""

from collections.abc import Sequence

from changegraph.answers.questions.wording import Cue, Token, find_cues, positions

# In tokens. A longer text is pasted, and its words are no cues.
LONGEST_QUESTION = 30
LONGEST_PHRASE = 18  # a request that is not put as a question
LONGEST_SENTENCE = 8  # one that ends in a full stop
SHORTEST_DESCRIPTION = 4
OPENING = 3
PLURAL_REACH = 4  # words between "which" and its noun
_ONE_THREAD = frozenset({"pivot", "sequel", "afterwards", "hardware"})


def is_request(question: str, tokens: Sequence[Token]) -> bool:
    opens = bool(find_cues("asking", tokens[:1]))
    if question.rstrip().endswith(".") and not opens:
        return len(tokens) <= LONGEST_SENTENCE
    return len(tokens) <= (LONGEST_QUESTION if _asks(question, tokens) else LONGEST_PHRASE)


def _asks(question: str, tokens: Sequence[Token]) -> bool:
    return "?" in question or bool(
        find_cues("asking", tokens, "anywhere") or _asking_clauses(question, tokens)
    )


def _asking_clauses(question: str, tokens: Sequence[Token]) -> list[int]:
    """Where a clause opens as a question does."""
    starts = (cue.span.start for cue in find_cues("asking", tokens))
    return [at for at in starts if at == 0 or question[tokens[at - 1].end : tokens[at].start].strip()]


def find_hops(question: str, tokens: Sequence[Token], *, has_reference: bool) -> list[Cue]:
    cues = find_cues("hop", tokens)
    if not (has_reference or len(tokens) <= LONGEST_SENTENCE or _asks(question, tokens)):
        # In a symptom, "instead of" and "came back" ask for nothing.
        return [cue for cue in cues if cue.span.start < OPENING]
    return cues or _afterthought(question, tokens)


def _afterthought(question: str, tokens: Sequence[Token]) -> list[Cue]:
    """A description, a comma and then a question: it asks what became of the thing described."""
    clauses = _asking_clauses(question, tokens)
    return [Cue("afterwards", range(0))] if clauses and clauses[0] > SHORTEST_DESCRIPTION else []


def follows_one_thread(hops: Sequence[Cue]) -> bool:
    return any(cue.name in _ONE_THREAD for cue in hops)


def asks_for_all(tokens: Sequence[Token], hops: Sequence[Cue]) -> bool:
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
