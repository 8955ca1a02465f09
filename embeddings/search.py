"""One generation's two indexes behind one search. The model and FAISS load on first use."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from changegraph.embeddings.encoders import DEFAULT_MODEL, load_encoder
from changegraph.embeddings.keywords import KeywordIndex
from changegraph.embeddings.scoring import Hit, Keyword, KeywordScorer
from changegraph.embeddings.vectors import VECTORS_FILE
from changegraph.embeddings.windows import without_noise
from changegraph.embeddings.words import terms
from changegraph.errors import MissingExtraError, ModelError

if TYPE_CHECKING:
    from changegraph.embeddings.encoders.base import Encoder, Vectors
    from changegraph.embeddings.encoders.scales import Scale
    from changegraph.embeddings.neighbours import VectorIndex

CANDIDATES = 60  # from each index
MOST_POSTINGS = 4_000  # ranked for one question; commoner terms still count, but find no candidates
KEYWORD_SHARE = 0.45

_shared_encoder = lru_cache(maxsize=2)(load_encoder)


@lru_cache(maxsize=2)
def _scale_of(model: str) -> Scale:
    from changegraph.embeddings.encoders.scales import measure_scale

    return measure_scale(_shared_encoder(model))


class SearchIndex:
    """Searches the files that `writing_keywords` and `write_vectors` left in `folder`.

    With `within`, it is as if they held only these excerpts.
    """

    def __init__(self, folder: Path, model: str | None = None, within: Collection[int] | None = None) -> None:
        self._within = within
        self._folder = folder
        self._model = model
        self._last_question: tuple[str, Vectors] | None = None
        self.note: str | None = None  # why a search had to do with keywords alone

    @cached_property
    def keywords(self) -> KeywordIndex:
        return KeywordIndex(self._folder, self._within)

    def search(
        self,
        text: str,
        limit: int = 10,
        among: Collection[int] | None = None,
        *,
        keywords: Sequence[Keyword] | None = None,
        dense: bool = True,
    ) -> list[Hit]:
        """The best excerpts, of those in `among` if it is given.

        `keywords` replaces the plain terms of `text`. Without `dense`, no model is loaded.
        """
        if keywords is None:
            keywords = [Keyword(term, {term: 1.0}) for term in dict.fromkeys(terms(text))]
        wanted = max(limit, CANDIDATES)
        if among is not None and len(among) <= wanted:
            found = set(among)
        else:
            found = set(self.keywords.holding_any(self._telling_terms(keywords), wanted, among))
        cosines = self._cosines(text, wanted, among, found) if dense else {}
        scorer = KeywordScorer(self.keywords, keywords)
        # An excerpt whose vector is still to come is taken to be as unlike as the worst that has one.
        assumed = min(cosines.values(), default=None)
        hits = []
        for excerpt_id, held in self.keywords.terms_of(found | cosines.keys()).items():
            share, matched, shared = scorer.score(held)
            cosine = cosines.get(excerpt_id)
            if share or cosine is not None:
                score = _fused(share, assumed if cosine is None else cosine)
                hits.append(Hit(excerpt_id, score, share, cosine, matched, shared))
        return sorted(hits, key=lambda hit: (-hit.score, hit.id))[:limit]

    def _telling_terms(self, keywords: Sequence[Keyword]) -> list[str]:
        frequencies = {form: self.keywords.frequency(form) for word in keywords for form in word.forms}
        chosen: list[str] = []
        postings = 0
        for form in sorted(filter(frequencies.get, frequencies), key=frequencies.__getitem__):
            postings += frequencies[form]
            if chosen and postings > MOST_POSTINGS:
                break
            chosen.append(form)
        return chosen

    def _cosines(
        self, text: str, limit: int, among: Collection[int] | None, also: set[int]
    ) -> dict[int, float]:
        text = without_noise(text)
        if not text or self._dense is None:
            return {}
        encoder, vectors = self._dense
        last = self._last_question
        if last is None or last[0] != text:
            try:
                last = self._last_question = text, encoder.encode_questions([text])[0]
            except ModelError as error:  # a damaged model shows only when it is first used
                self.note, self._dense = f"Searched by keywords alone. {error}", None
                return {}
        cosines = vectors.nearest(last[1], limit, self._within if among is None else among)
        others = also - cosines.keys()
        cosines |= vectors.nearest(last[1], len(others), others)
        if self._model is None or self._model == DEFAULT_MODEL:
            return cosines
        return _scale_of(self._model).as_default(last[1], cosines)

    @cached_property
    def _dense(self) -> tuple[Encoder, VectorIndex] | None:
        if not (self._folder / VECTORS_FILE).exists():
            self.note = (
                "Searched by keywords alone: the workspace has no vectors. `changegraph rebuild` adds them."
            )
            return None
        try:
            encoder = _shared_encoder(self._model)
        except (ModelError, MissingExtraError) as error:
            self.note = f"Searched by keywords alone. {error}"
            return None
        from changegraph.embeddings.neighbours import VectorIndex

        return encoder, VectorIndex(self._folder / VECTORS_FILE)


def _fused(share: float, cosine: float | None) -> float:
    if cosine is None:
        return share
    return KEYWORD_SHARE * share + (1 - KEYWORD_SHARE) * cosine
