"""Keyword scores on a fixed scale, on which a low score means a poor match."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log

from changegraph.embeddings.keywords import KeywordIndex, Terms

SATURATION = 1.0  # BM25's k1
LENGTH_EFFECT = 0.45  # BM25's b
TELLING_SHARE = 0.02  # of the passages; a commoner word is shared by chance
USUAL_WORDS = 3  # rare words, whose worth sets the scale
SCALING = 0.25  # how far the scale follows the question's own length
CONTEXT_WEIGHT = 0.8  # of a term that stands only in a heading or in code


@dataclass(frozen=True, slots=True)
class Keyword:
    """One word or phrase of a question, with the terms that may stand for it and how well each does."""

    text: str
    forms: Mapping[str, float]
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Hit:
    id: int
    score: float  # the two below, fused
    keyword: float  # BM25, on a scale where three rare words give about 1
    dense: float | None  # the cosine, on the default model's scale; None without vectors
    matched: tuple[str, ...] = ()  # the question's words that it holds in some form
    shared: float = 0.0  # how many those are, a near synonym or a common word counting for less


class KeywordScorer:
    """BM25, in which a word counts once, by the best of its forms."""

    def __init__(self, index: KeywordIndex, keywords: Sequence[Keyword]) -> None:
        self._mean_length = index.mean_length
        self._keywords: list[tuple[str, list[tuple[str, float, float]]]] = []
        full = 0.0
        for keyword in keywords:
            frequencies = {form: index.frequency(form) for form in keyword.forms}
            # A rare synonym is no better evidence than the word itself.
            own = sum(frequencies[form] for form, fit in keyword.forms.items() if fit == 1)
            worth = rarity(own, index.size)
            forms = [
                (f" {form} ", keyword.weight * fit, min(worth, rarity(frequencies[form], index.size)))
                for form, fit in keyword.forms.items()
                if frequencies[form]
            ]
            self._keywords.append((keyword.text, forms))
            full += keyword.weight * worth
        # No passage holds all of a long text, and holding one common word proves little.
        self._telling = rarity(round(TELLING_SHARE * index.size), index.size)
        usual = USUAL_WORDS * rarity(1, index.size)
        self._full = full**SCALING * usual ** (1 - SCALING)

    def score(self, terms: Terms) -> tuple[float, tuple[str, ...], float]:
        """The `keyword`, `matched` and `shared` of a hit."""
        damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * terms.length / self._mean_length)
        total = shared = 0.0
        matched = []
        for text, forms in self._keywords:
            held = [
                (
                    fit * worth * count * (SATURATION + 1) / (count + damping),
                    fit * min(worth / self._telling, 1),
                )
                for form, fit, worth in forms
                if (count := terms.body.count(form) + CONTEXT_WEIGHT * (form in terms.context))
            ]
            if held:
                total += max(held)[0]
                shared += max(fit for _, fit in held)
                matched.append(text)
        return (total / self._full if total else 0.0), tuple(matched), shared


def rarity(frequency: int, size: int) -> float:
    return log(1 + (size - frequency + 0.5) / (max(frequency, 1) + 0.5))
