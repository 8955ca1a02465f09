"""Another model's cosines on the scale of the default one, for which the weights were fitted."""

from __future__ import annotations

from collections.abc import Mapping
from math import sqrt
from statistics import fmean, pstdev
from typing import NamedTuple

from changegraph.embeddings.encoders.base import Encoder, Vectors

# A question and its answer. Each question is unrelated to the other answers.
PROBES = (
    ("the program freezes when I quit", "Fix a deadlock during shutdown"),
    ("memory keeps growing", "Release cached buffers that leaked after each request"),
    ("can I log in with a certificate?", "Add client authentication through TLS"),
    ("dates are off by one hour", "Handle daylight saving time when formatting timestamps"),
    ("it does not build on Windows", "Repair compilation with Visual Studio"),
    ("big files load slowly", "Speed up the parser for large inputs"),
    ("accented letters look wrong", "Decode file names as UTF-8"),
    ("is the old option going away?", "Deprecate the legacy flag, to be removed in the next major release"),
    ("training loss becomes NaN", "Avoid an overflow in the half precision gradient"),
    ("the button is hidden on small screens", "Make the toolbar wrap in narrow windows"),
    ("rows are saved twice", "Prevent duplicate inserts when a transaction is retried"),
    ("how do I silence the output?", "New quiet mode that suppresses progress messages"),
)


# Of the default model: the mean cosine of unrelated probes, and the unit that `measure_scale` gives.
DEFAULT_ORIGIN, DEFAULT_UNIT = 0.037, 0.181


class Scale(NamedTuple):
    """Where a model's cosines lie. Those of e5 are all near 0.8, whatever the texts."""

    centre: Vectors  # of the probes' answers
    unit: float

    def as_default(self, question: Vectors, cosines: Mapping[int, float]) -> dict[int, float]:
        """Each question has its own origin, since some are close to everything."""
        origin = float(question @ self.centre)
        stretch = DEFAULT_UNIT / self.unit if self.unit else 0.0  # a model may tell nothing apart
        return {number: DEFAULT_ORIGIN + (cosine - origin) * stretch for number, cosine in cosines.items()}


def measure_scale(encoder: Encoder) -> Scale:
    """The unit is the geometric mean of an answer's lead and of the scatter among the rest.

    By the lead alone, the closest of many unrelated passages would pass for an answer.
    """
    questions, answers = zip(*PROBES, strict=True)
    passages = encoder.encode_passages(answers)
    rows = (encoder.encode_questions(questions) @ passages.T).tolist()
    unrelated = [cosine for at, row in enumerate(rows) for cosine in (*row[:at], *row[at + 1 :])]
    lead = fmean(row[at] for at, row in enumerate(rows)) - fmean(unrelated)
    return Scale(passages.mean(axis=0), sqrt(max(lead, 0.0) * pstdev(unrelated)))
