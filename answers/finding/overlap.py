"""How much of a question a text holds, with rare words counting for more."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import sqrt

from changegraph.answers.questions import echoes
from changegraph.answers.questions.glossary import SPELLING_FIT
from changegraph.embeddings.keywords import KeywordIndex
from changegraph.embeddings.scoring import Keyword, rarity
from changegraph.embeddings.words import phrase

LONGEST_TITLE = 200  # characters
ROOT = 5  # letters that two forms of a word have in common, where their stems differ

_TITLE_END = re.compile(r"\n|(?<=\w\w)[.!?] ")

Held = list[float]  # for each keyword, how well a text's terms stand for it


def title_of(text: str) -> str:
    """Its first line or sentence."""
    return _TITLE_END.split(text[:LONGEST_TITLE], maxsplit=1)[0]


def title_terms(text: str) -> str:
    """Enclosed by spaces, as the index keeps them."""
    return f" {phrase(title_of(text))} "


class Overlap:
    def __init__(self, index: KeywordIndex, keywords: Sequence[Keyword], question: str) -> None:
        self._forms = [
            sorted(
                ((fit, f" {form} ") for form, fit in word.forms.items() if index.frequency(form)),
                reverse=True,
            )
            for word in keywords
        ]
        own = [max(word.forms, key=word.forms.__getitem__) for word in keywords]
        self._roots = [f" {term[:ROOT]}" if len(term) >= ROOT else "\n" for term in own]
        worths = [
            word.weight * rarity(index.frequency(term), index.size)
            for word, term in zip(keywords, own, strict=True)
        ]
        self._worths = [worth / sum(worths) for worth in worths]
        said = phrase(question).split()
        self._said = {*said, *(term for forms in self._forms for _, form in forms for term in form.split())}
        self._pairs = {f" {one} {other} " for one, other in pairwise(said)}
        self.unknown = self.share([float(not forms) for forms in self._forms])
        known = echoes.load()
        self._stand_ins = [known.stand_ins.get(term, {}) for term in own]
        # The words that no source has, each by the chance that an answer would repeat it.
        self.missed = sum(
            word.weight * known.chance(term)
            for word, term, forms in zip(keywords, own, self._forms, strict=True)
            if not forms
        )

    def held(self, terms: str) -> Held:
        return [next((fit for fit, form in forms if form in terms), 0.0) for forms in self._forms]

    def share(self, held: Held) -> float:
        return sum(worth * fit for worth, fit in zip(self._worths, held, strict=True))

    def beyond(self, held: Held, more: Held) -> float:
        """The share that `more` adds."""
        return self.share([max(other - fit, 0.0) for fit, other in zip(held, more, strict=True)])

    def by_synonyms(self, held: Held) -> float:
        return self.share([fit * (fit < SPELLING_FIT) for fit in held])

    def by_roots(self, held: Held, terms: str) -> float:
        return self.beyond(held, [float(root in terms) for root in self._roots])

    def by_stand_ins(self, held: Held, terms: str) -> float:
        """For each word that is not held, how well one of these terms is known to stand in for it."""
        return sum(
            sqrt(max((chance for other, chance in others.items() if f" {other} " in terms), default=0.0))
            for fit, others in zip(held, self._stand_ins, strict=True)
            if not fit
        )

    def pairs(self, terms: str) -> float:
        """The share of the question's neighbouring words that are neighbours here too."""
        return sum(pair in terms for pair in self._pairs) / (len(self._pairs) + 1)

    def asked(self, terms: str) -> float:
        """The share of these terms that the question has."""
        words = terms.split()
        return sum(word in self._said for word in words) / (len(words) + 1)
