"""Text to keyword terms. Passages and questions go through the same steps, so they meet."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

import Stemmer

LONGEST_WORD = 80
_WORD = re.compile(r"\w+")
_IDENTIFIER_PART = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def terms(text: str) -> list[str]:
    """Stems in order; an identifier gives itself, then its parts.

    >>> terms("Fixed GridFiller.soak_all")
    ['fix', 'gridfil', 'grid', 'filler', 'soak_all', 'soak', 'all']
    """
    return list(chain.from_iterable(map(terms_of_word, _WORD.findall(text))))


def phrase(text: str) -> str:
    """The terms of a text in a row, as the index is asked for them."""
    return " ".join(terms(text))


@lru_cache(maxsize=200_000)
def terms_of_word(word: str) -> tuple[str, ...]:
    word = _without_accents(word[:LONGEST_WORD]).strip("_")
    if not word:
        return ()
    if word.islower() and "_" not in word:
        return (stem(word),)
    parts = _IDENTIFIER_PART.findall(word) if word.isascii() else word.split("_")
    is_plural_acronym = word.endswith("s") and word[:-1].isupper() and word.isalpha()
    if is_plural_acronym:
        return (stem(word[:-1]),)
    if len(parts) < 2:
        return (stem(word),)
    return (word.lower() if "_" in word else stem(word), *(stem(part) for part in parts if len(part) > 1))


def stem(word: str) -> str:
    # A stemmer must not be shared between threads; without its cache, a new one costs a microsecond.
    return str(Stemmer.Stemmer("english", 0).stemWord(word.lower()))


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(letter for letter in unicodedata.normalize("NFKD", word) if _WORD.match(letter))
