"""Word classes: named sets of phrases, with the forms of their verbs written out."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any

from changegraph.errors import ChangegraphError

Phrase = tuple[str, ...]

_VOWELS = "aeiou"
_LONGEST_PHRASE = 3  # words


class RuleError(ChangegraphError):
    """A row of the rule tables is malformed."""


class Lexicon:
    """Expands what rows write: `@class`, `verb+` for all its forms, `verb+ed` for its past ones."""

    def __init__(self, classes: Mapping[str, Sequence[str]], irregular: Mapping[str, Sequence[str]]) -> None:
        self._written, self._irregular = classes, irregular
        self._classes: dict[str, frozenset[Phrase]] = {}  # expanded on first use
        self._words: dict[str, frozenset[str]] = {}

    def extended(self, classes: Mapping[str, Sequence[str]]) -> "Lexicon":
        return Lexicon({**self._written, **classes}, self._irregular)

    def phrases(self, words: Sequence[str]) -> frozenset[Phrase]:
        """Every phrase that a run of written words stands for.

        >>> sorted(Lexicon({}, {}).phrases(["back+", "out"]))
        [('back', 'out'), ('backed', 'out'), ('backing', 'out'), ('backs', 'out')]
        """
        if len(words) == 1:
            return self._spellings(words[0])
        return frozenset(sum(choice, ()) for choice in product(*map(self._spellings, words)))

    def words(self, name: str) -> frozenset[str]:
        """The phrases of a class, each as one string."""
        if name not in self._words:
            self._words[name] = frozenset(" ".join(phrase) for phrase in self._class(name))
        return self._words[name]

    def _class(self, name: str) -> frozenset[Phrase]:
        if name not in self._written:
            raise RuleError(f"no word class @{name}; define it in words.toml")
        if name not in self._classes:
            entries = self._written[name]
            self._classes[name] = frozenset().union(*(self.phrases(entry.split()) for entry in entries))
        return self._classes[name]

    def _spellings(self, word: str) -> frozenset[Phrase]:
        if word.startswith("@") and len(word) > 1:
            return self._class(word[1:])
        stem, plus, ending = word.partition("+")
        if not (stem and plus):
            return frozenset({(word,)})
        past = self._irregular.get(stem) or [_suffixed(stem, "ed")]
        forms = {
            "": [stem, _third_person(stem), _suffixed(stem, "ing"), *past],
            "ed": past,
            "s": [stem, _third_person(stem)],
        }
        if ending not in forms:
            raise RuleError(f"unknown ending in {word}; write +, +ed or +s")
        return frozenset((form,) for form in forms[ending])


def read_table(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


@cache
def english() -> Lexicon:
    """All the classes that the sentence splitter, the mention finder and the cue notation need."""
    folder = Path(__file__).parent
    return Lexicon(read_table(folder / "words.toml")["classes"], read_table(folder / "verbs.toml"))


@lru_cache(maxsize=64)
def phrases_of(words: Phrase) -> frozenset[str]:
    """Every short run of these words, written as `Lexicon.words` writes a phrase."""
    lengths = range(1, _LONGEST_PHRASE + 1)
    return frozenset(" ".join(words[at : at + length]) for at in range(len(words)) for length in lengths)


def _third_person(stem: str) -> str:
    if stem.endswith("y") and stem[-2] not in _VOWELS:
        return stem[:-1] + "ies"
    return stem + ("es" if stem.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")


def _suffixed(stem: str, suffix: str) -> str:
    if stem.endswith("e") and len(stem) > 2:
        return stem[:-1] + suffix
    if stem.endswith("y") and stem[-2] not in _VOWELS and suffix == "ed":
        return stem[:-1] + "ied"
    one_short_syllable = sum(letter in _VOWELS for letter in stem) == 1 and stem[-2] in _VOWELS
    doubled = stem[-1] if one_short_syllable and stem[-1] not in "wxy" else ""
    return stem + doubled + suffix
