"""A second opinion on the best matches, from a model that reads question and passage together."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from changegraph.answers.finding.candidates import Candidate, best_first
from changegraph.answers.finding.ranking import share_of
from changegraph.answers.questions.reading import Reading

if TYPE_CHECKING:
    from changegraph.embeddings.encoders.sentence_transformers import Reranker

RERANKED = 20
WEIGHT = 0.25  # of one of its logits, against the ranker's log odds


def reranked(reading: Reading, matches: Sequence[Candidate]) -> list[Candidate]:
    """Raises `MissingExtraError` without sentence-transformers."""
    judged = [(match, match.excerpt.text) for match in matches[:RERANKED] if match.excerpt]
    logits = _reranker().score(reading.subject, [text for _, text in judged])
    lowest = min(logits, default=0.0)
    raised = [
        replace(
            match,
            score=match.score * share_of(WEIGHT * (logit - lowest)),
            why=(*match.why, f"reranker {logit:.1f}"),
        )
        for (match, _), logit in zip(judged, logits, strict=True)
    ]
    return best_first([*raised, *matches])


@cache
def _reranker() -> "Reranker":
    from changegraph.embeddings.encoders.sentence_transformers import Reranker

    return Reranker()
