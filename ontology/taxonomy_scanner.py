"""Finds the spellings of concepts in a text, in one pass over its words."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from changegraph.ontology.taxonomy_concepts import Certainty, Concept, Spelling, TermMatch, fold, parts
from changegraph.ontology.taxonomy_forms import OPENINGS, form_at
from changegraph.ontology.vocabulary import NodeType

_WORD = re.compile(r"(?<![\w./])\.(?=N[Ee][Tt]\b)\w+|\w+(?:\+\+)?")
_NEXT_WORD = re.compile(r"[ \xa0._\u2010\u2011-](?P<word>\w+(?:\+\+)?)")
_LETTERS = re.compile(r"[a-z]*")
_DIGITS = "0123456789"


class Scanner:
    """Words may be joined or parted wherever the listed spelling has a space or a hyphen."""

    def __init__(self, spellings: Iterable[Spelling], concepts: Mapping[str, Concept]) -> None:
        self._concepts = concepts
        self._spellings: dict[str, dict[str, list[Spelling]]] = {}  # by folded text, then by key
        self._beginnings: set[str] = set()
        for spelling in spellings:
            words = parts(spelling.text)
            self._spellings.setdefault("".join(words), {}).setdefault(spelling.key, []).append(spelling)
            self._beginnings.update("".join(words[:count]) for count in range(1, len(words)))
        for name, meanings in list(self._spellings.items()):
            if name.endswith("pu") or (len(name) > 3 and name[-2:].isdigit()):  # "GPUs", "H100s"
                self._spellings.setdefault(f"{name}s", meanings)
        self._first_words = self._beginnings | self._spellings.keys() | OPENINGS

    def keys_named(self, name: str) -> list[str]:
        return list(self._spellings.get(fold(name), ()))

    def spans(self, text: str) -> Iterator[list[TermMatch]]:
        """The readings of each longest name, from left to right. A known form is not yet looked up."""
        done = 0
        first_words = self._first_words
        for token in _WORD.finditer(text):
            word = token[0].lower()
            if (word in first_words or not word.isalpha()) and token.start() >= done:
                readings = self._readings(text, token.start(), token.end(), word)
                if readings:
                    done = readings[0].end
                    yield readings

    def _readings(self, text: str, start: int, end: int, word: str) -> list[TermMatch]:
        is_private_name = word.startswith("_") or word.endswith("_")
        listed = [] if is_private_name else self._longest(text, start, end, word.replace("_", ""))
        letters = _LETTERS.match(word)
        form = form_at(text, start) if letters and letters[0] in OPENINGS else None
        if form and (not listed or form.end > listed[0].end):
            return [form]
        return listed or self._before_version(text, start, word)

    def _longest(self, text: str, start: int, end: int, name: str) -> list[TermMatch]:
        best = (name, end) if name in self._spellings else None
        while name in self._beginnings and (following := _NEXT_WORD.match(text, end)):
            name += following["word"].lower().replace("_", "")
            end = following.end()
            if name in self._spellings:
                best = name, end
        return self._matches(text, start, best[1], best[0]) if best else []

    def _before_version(self, text: str, start: int, word: str) -> list[TermMatch]:
        """A platform's name with its version run on, as in "CUDA12.8"."""
        name = word.rstrip(_DIGITS)
        if len(name) < 3 or name not in self._spellings:
            return []
        matches = self._matches(text, start, start + len(name), name)
        return matches if any(match.concept.type is NodeType.PLATFORM for match in matches) else []

    def _matches(self, text: str, start: int, end: int, name: str) -> list[TermMatch]:
        matches = []
        for key, spellings in self._spellings[name].items():
            concept = self._concepts[key]
            ambiguous = not is_certain(text[start:end], spellings)
            if ambiguous != concept.ambiguous:
                concept = replace(concept, ambiguous=ambiguous)
            matches.append(TermMatch(start, end, concept))
        return matches


def is_certain(written: str, spellings: Iterable[Spelling]) -> bool:
    """Whether words that fold like these spellings of one concept can only mean it. Doubt wins."""
    by_certainty: dict[Certainty, list[str]] = {}
    for spelling in spellings:
        by_certainty.setdefault(spelling.certainty, []).append(spelling.text)
    if cased := by_certainty.get(Certainty.AS_CASED):
        return written in cased
    return Certainty.NEVER not in by_certainty
