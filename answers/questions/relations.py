"""Which edge a question asks about, by a linear classifier that training/ranking/hops fits."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache
from importlib.resources import files
from itertools import groupby, pairwise
from math import exp
from pathlib import Path
from typing import NamedTuple

from changegraph.answers.questions.wording import Token
from changegraph.language.lexicon import read_table

WEIGHTS_FILE = "relations.json"
POSSIBLE = 0.08  # from this chance, the steps of a hop are proposed

_CLAUSE_END = re.compile(r"[,;:?.!]\s|\s[-–—]\s")
_NUMBER = re.compile(r"\d{3,}|(?=.*\d)[0-9a-f]{7,40}")
_OPENINGS = ("what", "where", "when", "how", "why", "be", "do", "can", "any", "tell")
_HEADS = ("^", "record", "records", *_OPENINGS)
_LENGTH_STEP = 4  # tokens
_SUBJECT = "WORD"

Weights = Mapping[str, Mapping[str, float]]  # for a feature, what it adds to each hop


class Hop(StrEnum):
    """What is wanted, of the change that the question describes."""

    NONE = "none"  # the change itself
    REPAIR = "repair"
    CAUSE = "cause"
    SEQUEL = "sequel"
    AFTERWARDS = "afterwards"  # whatever became of it
    ORIGIN = "origin"  # what it continues, relands or backports
    REVERT = "revert"
    UNDONE = "undone"  # what it reverts
    RELAND = "reland"
    BACKPORT = "backport"
    REPLACEMENT = "replacement"
    REPLACED = "replaced"
    ISSUE = "issue"
    HARDWARE = "hardware"
    PIVOT = "pivot"  # other changes to something that it made or named


class WordClasses(NamedTuple):
    """For each word of a table of relations.toml, its row."""

    frame: Mapping[str, str]
    relations: Mapping[str, str]


class Relating(NamedTuple):
    hop: Hop = Hop.NONE
    chances: Mapping[Hop, float] = {}  # none, unless some hop is possible
    asking: frozenset[int] = frozenset()  # the tokens that only ask for it


def relating(question: str, tokens: Sequence[Token], weights: Weights | None = None) -> Relating:
    weights = weights or _weights()
    found = list(features(question, tokens))
    scores = dict.fromkeys(Hop, 0.0)
    for feature in dict.fromkeys(feature for feature, _ in found):
        for hop, weight in weights.get(feature, {}).items():
            scores[Hop(hop)] += weight
    most = max(scores.values())
    total = sum(exp(score - most) for score in scores.values())
    chances = {hop: exp(score - most) / total for hop, score in scores.items()}
    del chances[Hop.NONE]
    best = max(scores, key=scores.__getitem__)
    if best is Hop.NONE:
        return Relating(Hop.NONE, chances if max(chances.values()) >= POSSIBLE else {})
    leanings: dict[int, float] = {}
    for feature, at in ((feature, at) for feature, at in found if at is not None):
        row = weights.get(feature, {})
        leanings[at] = leanings.get(at, 0.0) + row.get(best, 0.0) - row.get(Hop.NONE, 0.0)
    return Relating(best, chances, frozenset(at for at, leaning in leanings.items() if leaning > 0))


def features(question: str, tokens: Sequence[Token]) -> Iterator[tuple[str, int | None]]:
    """Each with its token, if it has one. The words of the subject are masked, so none can be learnt."""
    frame, relations = word_classes()
    yield "", None
    clauses = [
        [(at, mask) for at in clause if (mask := _mask(tokens[at])) != "idle"]
        for clause in _clauses(question, tokens)
    ]
    clauses = [clause for clause in clauses if clause]
    # In "it was reverted, did it come back?", the first clause only describes.
    opened = [clause for clause in clauses if any(mask in _OPENINGS for _, mask in clause[:1] + clause[-2:])]
    asking = (opened or (clauses if question.rstrip().endswith("?") else []))[-1:] or clauses
    is_bare = not any(tokens[at].word in relations for clause in asking for at, _ in clause)
    if relations.keys().isdisjoint(token.word for token in tokens):
        yield "no word of a relation", None
    if not (opened or "?" in question):
        yield f"only tells, in {min(len(tokens) // _LENGTH_STEP, _LENGTH_STEP)} lengths", None
    for clause in clauses:
        if clause not in asking:
            told = [(at, mask) for at, mask in clause if tokens[at].word in relations]
            yield from ((mask, at) if is_bare else (f"told: {mask}", None) for at, mask in told)
            continue
        masks = [mask for mask, _ in groupby(mask for _, mask in clause)]
        telling = [mask for at, mask in clause if tokens[at].word in relations]
        for at, mask in clause:
            if tokens[at].word in relations or tokens[at].word in frame:
                yield from ((mask, at), (f"={tokens[at].word}", at))
        yield from ((" ".join(pair), None) for pair in pairwise(["^", *masks, "$"]))
        yield from ((" ~ ".join(pair), None) for pair in pairwise(["^", *telling, "$"]))
        opening = masks[0] if masks[0] in _OPENINGS else "statement"
        yield opening + " …", None
        # A word amid the subject is most likely part of it; one beside the frame asks.
        for before, mask, after in zip(["^", *masks], masks, [*masks[1:], "$"], strict=False):
            if mask in telling and (before in _HEADS or after == "$" or _SUBJECT not in (before, after)):
                yield f"{mask}, in the frame", None
        for mask in telling[:2]:
            # "What replaced it" and "what did it replace" ask for opposite ends.
            ahead = masks[: masks.index(mask)]
            is_after = not {_SUBJECT, "NUMBER", "it"}.isdisjoint(ahead)
            voice = next((each for each in ahead if each in ("do", "be", "can")), "")
            yield f"{opening} … {mask}", None
            yield f"{mask} {'after' if is_after else 'before'} the subject", None
            yield f"{opening} {voice} {'it' * is_after} … {mask}", None


def _clauses(question: str, tokens: Sequence[Token]) -> Iterator[range]:
    starts = [
        at
        for at in range(1, len(tokens))
        if _CLAUSE_END.search(question, tokens[at - 1].end, tokens[at].start)
    ]
    return (range(start, stop) for start, stop in pairwise([0, *starts, len(tokens)]))


def _mask(token: Token) -> str:
    frame, relations = word_classes()
    if token.shape == "version":
        return "VERSION"
    if token.shape in ("url", "reference") or _NUMBER.fullmatch(token.word):
        return "NUMBER"
    return (token.shape == "word" and (relations.get(token.word) or frame.get(token.word))) or _SUBJECT


@cache
def word_classes() -> WordClasses:
    tables = read_table(Path(__file__).with_name("relations.toml")).values()
    return WordClasses(
        *({word: name for name, words in rows.items() for word in words.split()} for rows in tables)
    )


@cache
def _weights() -> Weights:
    weights: Weights = json.loads(files("changegraph.data").joinpath(WEIGHTS_FILE).read_bytes())
    return weights
