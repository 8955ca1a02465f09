"""The sentences of a passage, and the phrases of `cues.toml` in them."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from changegraph.answers.presentation import quote_of
from changegraph.ontology.records import Evidence, Excerpt
from changegraph.ontology.vocabulary import Role

_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[^a-z]|\w+[._(])|(?<=\d\))\s(?=[A-Z`]|\w+[_=.(])|\n"
)
_MARKUP = re.compile(r"[`*]|(?<=\])\(https?://[^\s()]{1,300}\)")
_LABEL = re.compile(r"^[\w#/()\[\]-]{1,30}: ")  # as in "ledger: rename ..."
_NUMBER = re.compile(r"#(\d+)")
_CREDITS = re.compile(r" ?\([^()]{0,20}#\d[^()]{0,200}\)")
_WORD = re.compile(r"\w+(?:[.'-]\w+)*")
_VERSION = r"(?:[a-z+]{0,12}\d+\.\d\S{0,20}|v?\d{1,2}|(?:sm|gfx)_?\d\S{0,8})"
_WHEN = re.compile(r"(?:[^.,;:()]|\.(?=\w)){1,60}")
_TELLS_TIME = re.compile(r"\d|\b(?:future|next|later|upcoming)\b")
_AFTERTHOUGHT = re.compile(r" (?:and|but|so|in favou?r|as|because|unless) ")
_LONGEST_SENTENCE = 1000


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str  # without code marks
    words: str  # in lower case, each between blanks
    evidence: Evidence

    def says(self, sign: str) -> bool:
        return bool(_patterns()[sign].search(self.words))

    def position_after(self, sign: str) -> int | None:
        """Where the text goes on after the first phrase of a sign."""
        match = _patterns()[sign].search(self.words)
        if not match:
            return None
        return list(_WORD.finditer(self.text))[self.words.count(" ", 0, match.end()) - 2].end()


def sentence_of(quote: str, place: Evidence) -> Sentence:
    text = _LABEL.sub("", _MARKUP.sub("", quote[:_LONGEST_SENTENCE]))
    words = " ".join(word.lower() for word in _WORD.findall(text))
    return Sentence(text, f" {words} ", replace(place, quote=quote))


def sentences(excerpts: Iterable[Excerpt], key: str) -> list[Sentence]:
    """Those on one change. Prose that describes several has sentences on each of the others."""

    def is_own(excerpt: Excerpt, quote: str) -> bool:
        numbers = _NUMBER.findall(quote)
        return excerpt.role is Role.ENTRY or not numbers or key.rpartition("#")[2] in numbers

    return [
        sentence_of(quote.strip(), excerpt.evidence)
        for excerpt in excerpts
        for quote in _SENTENCE_END.split(quote_of(excerpt).quote)
        if quote.strip() and is_own(excerpt, quote)
    ]


def title_of(entry: Excerpt) -> str:
    """Its first sentence, without the numbers that it credits."""
    first = _SENTENCE_END.split(entry.text[:_LONGEST_SENTENCE], maxsplit=1)[0]
    return _CREDITS.sub("", first).strip().removesuffix(".")


def behaviours(said: Iterable[Sentence]) -> Iterator[tuple[str, Sentence]]:
    """Each reason to think that behaviour changed, with its sentence; the weightiest first."""
    telling = [sentence for sentence in said if sentence.says("behaviour") and not sentence.says("harmless")]
    for reason in _tables()["behaviour"]:
        yield from ((reason, sentence) for sentence in telling if sentence.says(reason))


def deadline(said: Iterable[Sentence]) -> tuple[str, Sentence] | None:
    """When something deprecated goes, in the source's words. A version beats "a future release"."""
    found = []
    for sentence in said:
        start = sentence.position_after("deadline")
        if start is not None and (when := _WHEN.match(sentence.text, start)):
            words = _AFTERTHOUGHT.split(when[0])[0].strip()
            if _TELLS_TIME.search(words):
                found.append((words, sentence))
    return min(found, key=lambda item: not any(map(str.isdigit, item[0])), default=None)


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    behaviour = _tables()["behaviour"]
    every = [phrase for phrases in behaviour.values() for phrase in phrases]
    signs = {**_tables()["signs"], **behaviour, "behaviour": every}
    return {name: re.compile("|".join(map(_phrase, phrases))) for name, phrases in signs.items()}


def _phrase(phrase: str) -> str:
    def step(word: str) -> str:
        if word.startswith("~"):
            return rf"(?:\S++ ){{0,{int(word[1:])}}}?"
        return f"{_VERSION} " if word == "#" else f"(?:{'|'.join(map(re.escape, word.split('|')))}) "

    start = "^ " if phrase.startswith("^") else " "
    return start + "".join(map(step, phrase.removeprefix("^").split()))
