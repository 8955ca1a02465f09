"""Another model's cosines on the scale of the default one, for which the weights were fitted."""

from math import sqrt
from statistics import fmean, pstdev
from typing import NamedTuple

from changegraph.embeddings.encoders.base import Encoder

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


class Scale(NamedTuple):
    """Where a model's cosines lie. Those of e5 are all near 0.8, whatever the texts."""

    unrelated: float  # their mean between unrelated probes
    unit: float

    def as_default(self, cosine: float) -> float:
        stretch = DEFAULT_SCALE.unit / self.unit if self.unit else 0.0  # a model may tell nothing apart
        return DEFAULT_SCALE.unrelated + (cosine - self.unrelated) * stretch


DEFAULT_SCALE = Scale(0.028, 0.170)  # as `measure_scale` gives it


def measure_scale(encoder: Encoder) -> Scale:
    """The unit is the geometric mean of an answer's lead and of the scatter among the rest.

    By the lead alone, the closest of many unrelated passages would pass for an answer.
    """
    questions, answers = zip(*PROBES, strict=True)
    rows = (encoder.encode_questions(questions) @ encoder.encode_passages(answers).T).tolist()
    unrelated = [cosine for at, row in enumerate(rows) for cosine in (*row[:at], *row[at + 1 :])]
    lead = fmean(row[at] for at, row in enumerate(rows)) - fmean(unrelated)
    return Scale(fmean(unrelated), sqrt(max(lead, 0.0) * pstdev(unrelated)))
