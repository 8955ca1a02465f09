"""What a question names exactly: numbers, hashes and addresses of changes, and names from code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from changegraph.answers.questions.wording import Token
from changegraph.graph import lookup
from changegraph.graph.catalog import Catalog
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import CHANGE_TYPES, NodeType

_HASH = re.compile(r"(?=[a-f]{0,63}\d)[0-9a-f]{7,64}")
_HUMPS = re.compile(r"[a-z]{2}[A-Z][a-z]|[A-Z]{2}[a-z]{3}|[A-Z][a-z]+[A-Z]{2}")
_NUMBER_WORDS = frozenset({"pr", "request", "issue", "ticket", "gh", "mr"})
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


def find_references(catalog: Catalog, tokens: Sequence[Token], projects: Sequence[str]) -> list[Reference]:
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
        if is_certain or (is_number and _may_be_a_change(tokens, position)):
            found = [key for key in lookup.find(catalog, token.text) if keys.parts_of(key).type in _TRACKED]
            found = [key for key in found if keys.parts_of(key).project in projects] or found
            if found or is_certain:
                references.append(Reference(token.text, tuple(found), position))
    return references


def _may_be_a_change(tokens: Sequence[Token], position: int) -> bool:
    """ "Caused by 4096" may name a change; "size 4096" and "4096 rows" do not."""
    before = tokens[position - 1].word if position else ""
    opens = before in ("", "in", "by", "of", "did", "does", "is", "was", "about", "after", "with", "commit")
    opens = opens or before.endswith(("ed", "ing")) or before in ("fixes", "reverts", "backport", "pick")
    counts = position + 1 < len(tokens) and tokens[position + 1].word.endswith("s")
    digits = len(tokens[position].text)
    return (
        digits >= keys.SHORTEST_HASH - 1
        or (digits > _SHORTEST_BARE_NUMBER and opens and not counts)
        or (digits == _SHORTEST_BARE_NUMBER and opens and position + 1 == len(tokens))
    )


def find_names(catalog: Catalog, question: str, tokens: Sequence[Token], taken: set[int]) -> list[Name]:
    names = []
    for position, token in enumerate(tokens):
        if position not in taken and _is_code(question, token):
            text = token.text.removesuffix("()")
            apis = (
                spelling
                for key in lookup.find_apis(catalog, text)
                for spelling in lookup.api_spellings(catalog, key)
            )
            names.append(Name(text, tuple(dict.fromkeys(apis)), position))
    return names


def is_distinctive(name: str) -> bool:
    """Whether a name is so plainly code that it means the same thing under any prefix."""
    return "_" in name.strip("_") or bool(_HUMPS.search(name))


def _is_code(question: str, token: Token) -> bool:
    if token.shape == "word":
        return "_" in token.text or bool(_HUMPS.search(token.text)) or question.startswith("()", token.end)
    return token.shape in ("quoted", "flag") or (token.shape == "path" and token.word not in ("e.g", "i.e"))
