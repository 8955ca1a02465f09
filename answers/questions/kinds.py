"""Which fact a question asks for, by a linear classifier that training/questions fits."""

import json
import math
import re
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from functools import cache
from importlib.resources import files
from itertools import groupby, pairwise
from pathlib import Path

from changegraph.answers.questions.names import is_distinctive
from changegraph.answers.questions.wording import Token, tokens_of
from changegraph.embeddings.words import stem
from changegraph.language.lexicon import read_table
from changegraph.ontology import advisories

WEIGHTS_FILE = "questions.json"
LIKELY = 0.25  # below this chance, a question is only searched for; above it, the sources must bear it out
POSSIBLE = 0.1  # from this chance, another kind is tried when the likeliest gives no line
_SUREST = 50.0  # keeps exp() finite

RUNTIMES = frozenset({"python", "node", "node.js", "nodejs", "rust", "java", "ruby", "php", "pypy", "cuda"})
_IDLE = ("idle", "thing")
MEMBERS = ("option", "argument", "parameter", "param", "arg", "kwarg", "attribute", "property", "method")
_ARTICLES = ("a", "an", "the", "its")
# These say what sort of member it is, as in "the keyword argument" and "the old option".
_SORTS = ("keyword", "ini", "cli", "command", "class", "api", "plugin", "module", "hook", "function", "new")
_SAID = re.compile(r'["“][^"“”]{1,200}["”]')
_CODE_MARK = re.compile(r"(?<!\S)\.$")
_JOINED_RUNTIME = re.compile(r"py(?:thon)?(?P<number>[23]\.\d{1,2})\b", re.IGNORECASE)

Weights = Mapping[str, Mapping[str, float]]  # for a feature, what it adds to each kind


class Asked(StrEnum):
    SEARCH = "search"  # no single fact
    DATE = "date"
    LATEST = "latest"
    RELEASES = "releases"  # how many
    ADDED = "added"
    DEPRECATED = "deprecated"
    REMOVED = "removed"
    REPLACEMENT = "replacement"
    HAS = "has"
    LAST_WITH = "last-with"
    MINIMUM = "minimum"
    FIXED = "fixed"
    AFFECTED = "affected"
    BROKE = "broke"
    CHANGED = "changed"
    AUTHOR = "author"
    UPGRADE = "upgrade"


def kinds_of(question: str, projects: Collection[str]) -> list[Asked]:
    """The likeliest first. `projects` holds the words, in lower case, by which the question names any."""
    return ranked(_weights(), features(question, projects))


def ranked(weights: Weights, found: Collection[str]) -> list[Asked]:
    scores = dict.fromkeys(map(str, Asked), 0.0)
    for feature in found:
        for kind, weight in weights.get(feature, {}).items():
            scores[kind] += weight
    chances = {
        kind: 1 / sum(math.exp(min(score - scores[kind], _SUREST)) for score in scores.values())
        for kind in Asked
        if kind is not Asked.SEARCH
    }
    best, *others = sorted(chances, key=chances.__getitem__, reverse=True)
    if chances[best] < LIKELY:
        return [Asked.SEARCH]
    return [best, *(kind for kind in others if chances[kind] >= POSSIBLE)]


def features(question: str, projects: Collection[str]) -> list[str]:
    """Of its frame alone: names, versions and the words of the subject are masked, so none can be learnt."""
    tokens = frame_tokens(advisories.ID.sub("ADVISORY", question))
    masks = [_mask(token, projects) for token in tokens]
    classes = [mask for mask, _ in groupby(mask for mask in masks if mask not in _IDLE)]
    found = ["", *classes, *map(" ".join, pairwise(["^", *classes, "$"]))]
    found += map(" ~ ".join, pairwise(mask for mask in classes if mask != "WORD"))
    found += (f"={stem(token.word)}" for token in tokens if class_of(token))
    # The opening and the verb are often far apart: "when was ... removed".
    found += (f"{classes[0]} … {mask}" for mask in classes[1:])
    has_subject = not {"NAME", "WORD", "RUNTIME", "NUMBER", "ADVISORY"}.isdisjoint(classes)
    found += (f"{mask}, {'with' if has_subject else 'no'} subject" for mask in ("", *classes))
    found.append(f"versions: {min(masks.count('VERSION'), 2)}")
    return list(dict.fromkeys(found))


def frame_tokens(question: str) -> list[Token]:
    """Its tokens, one for one. What is typed as code or stands in quotes is no word of the frame."""
    tokens = tokens_of(question)
    said = [match.span() for match in _SAID.finditer(question)]
    for at, token in enumerate(tokens):
        if token.shape != "word":
            continue
        if joined := _JOINED_RUNTIME.match(question, token.start):
            tokens[at] = Token("Python", "python", "word", token.start, joined.start("number"))
            tokens[at + 1] = Token(joined["number"], joined["number"], "version", *joined.span("number"))
        elif _CODE_MARK.search(question, max(token.start - 2, 0), token.start) or (
            question.startswith(("()", "= ", "=.", "=?"), token.end)
        ):
            tokens[at] = token._replace(shape="quoted")
        elif any(start < token.start < end for start, end in said) or _is_plain_noun(tokens, at):
            tokens[at] = token._replace(shape="said")
    return tokens


def _is_plain_noun(tokens: Sequence[Token], at: int) -> bool:
    """A word of the frame belongs to the subject in "the name option" and in "return a list"."""
    own, word = class_of(tokens[at]), tokens[at].word
    if not own or at < 2 or tokens[at - 1].word not in _ARTICLES:
        return False
    after = tokens[at + 1] if at + 1 < len(tokens) else None
    if after and after.word in MEMBERS:
        return not (word in _SORTS or word.endswith("ed") or own in ("idle", "first", "latest", "minimum"))
    verb = tokens[at - 2]
    is_object = tokens[at - 1].word in ("a", "an") and verb.shape == "word" and not class_of(verb)
    return is_object and word in ("list", "function", "class", "module", "date", "number")


def class_of(token: Token) -> str | None:
    """The row of frame.toml that has this word. A word without one says what the question is about."""
    return _classes().get(token.word) if token.shape == "word" else None


def _mask(token: Token, projects: Collection[str]) -> str:
    if token.text == "ADVISORY":
        return token.text
    if token.word.removesuffix("'s") in projects:
        return "PROJECT"
    if token.word in RUNTIMES:
        return "RUNTIME"
    if token.shape == "version" or (token.word.isdecimal() and len(token.word) <= 2):
        return "VERSION"
    if token.shape in ("url", "reference", "date") or token.word.isdecimal():
        return "NUMBER"
    is_plain = token.shape in ("word", "said") and not is_distinctive(token.text)
    return (class_of(token) or "WORD") if is_plain else "NAME"


@cache
def _classes() -> dict[str, str]:
    rows = read_table(Path(__file__).with_name("frame.toml"))
    return {word: name for name, words in rows.items() for word in words.split()}


@cache
def _weights() -> Weights:
    weights: Weights = json.loads(files("changegraph.data").joinpath(WEIGHTS_FILE).read_bytes())
    return weights
