"""What a question names exactly: numbers, hashes and addresses of changes, and names from code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from changegraph.answers.questions import echoes
from changegraph.answers.questions.conditions import imported_name
from changegraph.answers.questions.wording import Token, Wording
from changegraph.embeddings.words import stem
from changegraph.graph import lookup
from changegraph.graph.catalog import Catalog
from changegraph.language.cues import positions
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import CHANGE_TYPES, NodeType

_HASH = re.compile(r"(?=[a-f]{0,63}\d)[0-9a-f]{7,64}")
_HUMPS = re.compile(r"[a-z]{2}[A-Z][a-z]|[A-Z]{2}[a-z]{3}|[A-Z][a-z]+[A-Z]{2}")
INNER_CAPITAL = re.compile(r"[A-Za-z]{0,40}[a-z][A-Z][A-Za-z]{0,40}")  # as in "iOS": no ordinary word
_ERROR_CODE = re.compile(r"[A-Z]{1,3}\d{4,5}")
_ENGLISH_ENDINGS = ("ing", "ed", "ly", "s", "ion", "al", "ive")
_SHORTEST_FAMILY = 4  # letters of a project's name, for "millkit" to be taken as a relative of "mill"
_LONGEST_BRAND = 3
_NUMBER_WORDS = frozenset({"pr", "request", "issue", "ticket", "gh", "mr"})
EXCEPTION_ENDINGS = ("Error", "Exception", "Warning")
LONGEST_LOOK_UP = 6  # tokens
_SHORTEST_BARE_NUMBER = 3
_TRACKED = CHANGE_TYPES | {NodeType.ISSUE}


@dataclass(frozen=True, slots=True)
class Reference:
    typed: str
    keys: tuple[str, ...]  # none if the graph does not know it
    position: int


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    apis: tuple[str, ...]  # the keys of its spellings, if the graph has it as an API
    position: int


def find_references(catalog: Catalog, wording: Wording, projects: Sequence[str]) -> list[Reference]:
    tokens = wording.tokens
    references = []
    for position, token in enumerate(tokens):
        is_number = token.text.isdecimal()
        is_announced = is_number and position > 0 and tokens[position - 1].word in _NUMBER_WORDS
        is_certain = (
            token.shape in ("url", "reference")
            or is_announced
            or (is_number and len(tokens) == 1)
            or (not is_number and bool(_HASH.fullmatch(token.word)))
        )
        if is_certain or (is_number and _may_be_a_change(wording, position)):
            found = [key for key in lookup.find(catalog, token.text) if keys.parts_of(key).type in _TRACKED]
            found = [key for key in found if keys.parts_of(key).project in projects] or found
            if found or is_certain:
                references.append(Reference(token.text, tuple(found), position))
    return references


def _may_be_a_change(wording: Wording, position: int) -> bool:
    """A bare number, as in "caused by 4096"; not in "size 4096" or "4096 rows"."""
    tokens = wording.tokens
    digits = len(tokens[position].text)
    before, after = tokens[max(position - 1, 0) : position], tokens[position + 1 : position + 2]
    follows_a_noun = before and position - 1 not in wording.filler | positions(wording.cues["noun.verb"])
    follows_a_noun = follows_a_noun and not before[0].word.endswith(("ed", "ing"))
    counts = after and after[0].word.endswith("s") and position + 1 not in wording.filler
    is_long = digits > _SHORTEST_BARE_NUMBER or (digits == _SHORTEST_BARE_NUMBER and not after)
    return is_long and not follows_a_noun and not counts


def find_names(catalog: Catalog, wording: Wording, taken: set[int]) -> list[Name]:
    question, tokens = wording.text, wording.tokens
    names = []
    spellings: dict[str, tuple[str, ...]] = {}
    for position, token in enumerate(tokens):
        if position not in taken and _is_code(question, token) and not _is_incidental(wording, token):
            text = token.text.removesuffix("()")
            if text not in spellings:
                found = (lookup.api_spellings(catalog, key) for key in lookup.find_apis(catalog, text))
                spellings[text] = tuple(dict.fromkeys(chain.from_iterable(found)))
                names.append(Name(text, spellings[text], position))
    return names


def _is_incidental(wording: Wording, token: Token) -> bool:
    """In a symptom or a pasted message, the type of an exception says little of what raised it."""
    is_symptom = len(wording.tokens) > LONGEST_LOOK_UP or wording.text.startswith(": ", token.end)
    return is_symptom and token.text.endswith(EXCEPTION_ENDINGS)


def proper_names(
    wording: Wording, names: Sequence[Name], projects: Sequence[str], known: set[int]
) -> Iterator[str]:
    """The names from code, and the words that are written or placed as the name of some software is."""
    tokens = wording.tokens
    yield from (tokens[name.position].text for name in names if not _ERROR_CODE.fullmatch(name.text))
    spellings = {name for project in projects for name in (project, imported_name(project))}
    families = tuple(name for name in spellings if len(name) >= _SHORTEST_FAMILY)
    is_shouted = len(tokens) > 2 and all(token.text[0].isupper() for token in tokens)
    for position, token in enumerate(tokens):
        if _is_incidental(wording, token):
            continue
        if INNER_CAPITAL.fullmatch(token.text):
            yield token.text
        is_brand = position + 1 in known and token.text.isupper() and len(token.text) <= _LONGEST_BRAND
        if position in known or is_brand or not token.text[0].isalpha() or _ERROR_CODE.fullmatch(token.text):
            continue
        has_capital = not is_shouted and any(map(str.isupper, token.text))
        is_subject = position == 0 and not _is_plain_english(token.word)
        if (has_capital and position > 0) or is_subject or token.word.startswith(families):
            yield token.text


def _is_plain_english(word: str) -> bool:
    return word.endswith(_ENGLISH_ENDINGS) or stem(word) in echoes.load().repeated


def is_distinctive(name: str) -> bool:
    """Whether a name is so plainly code that it means the same thing under any prefix."""
    return "_" in name.strip("_") or bool(_HUMPS.search(name))


def _is_code(question: str, token: Token) -> bool:
    if token.shape == "word":
        if _ERROR_CODE.fullmatch(token.text):
            return True
        return "_" in token.text or bool(_HUMPS.search(token.text)) or question.startswith("()", token.end)
    return token.shape in ("quoted", "flag") or (token.shape == "path" and token.word not in ("e.g", "i.e"))
