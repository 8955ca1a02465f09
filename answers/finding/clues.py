"""A question's words, each weighed by how well it tells the proposed passages apart."""

from collections.abc import Collection, Iterable
from math import log

from changegraph.answers.questions import echoes
from changegraph.embeddings.words import terms

MOST_TERMS = 60
PIECE = 4  # letters
UNSEEN = 5  # passages that are taken to lack every word, since a few prove little


class Clues:
    """The texts are terms, parted and enclosed by spaces as the index keeps them."""

    def __init__(self, question: str, texts: Collection[str]) -> None:
        chances = {term: echoes.load().chance(term) for term in terms(question)[:MOST_TERMS]}
        self._words = _weighed(((f" {term} ", chance) for term, chance in chances.items()), texts)
        pieces = (
            (term[start : start + PIECE], chance / (len(term) - PIECE + 1))
            for term, chance in chances.items()
            for start in range(len(term) - PIECE + 1)
        )
        self._pieces = _weighed(pieces, texts)

    def words_in(self, text: str) -> float:
        return sum(share for word, share in self._words if word in text)

    def pieces_in(self, text: str) -> float:
        """By its pieces, "multiline" is found in "multi_line", and "getsite" in "site"."""
        return sum(share for piece, share in self._pieces if piece in text)


def _weighed(chances: Iterable[tuple[str, float]], texts: Collection[str]) -> list[tuple[str, float]]:
    worths = [
        (clue, chance * log((len(texts) + UNSEEN) / (1 + sum(clue in text for text in texts))))
        for clue, chance in chances
    ]
    total = sum(worth for _, worth in worths) or 1.0
    return [(clue, worth / total) for clue, worth in worths]
