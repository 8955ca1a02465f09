"""Another model's cosines on the scale of the default one, for which the weights were fitted."""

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
    """A model's mean cosines on the probes. Those of e5 all lie near 0.8, whatever the texts."""

    unrelated: float
    related: float

    def as_default(self, cosine: float) -> float:
        if self.related <= self.unrelated:  # a model that tells nothing apart
            return DEFAULT_SCALE.unrelated
        stretch = (DEFAULT_SCALE.related - DEFAULT_SCALE.unrelated) / (self.related - self.unrelated)
        return DEFAULT_SCALE.unrelated + (cosine - self.unrelated) * stretch


DEFAULT_SCALE = Scale(0.028, 0.361)  # as `measure_scale` gives it


def measure_scale(encoder: Encoder) -> Scale:
    questions, answers = zip(*PROBES, strict=True)
    cosines = encoder.encode_questions(questions) @ encoder.encode_passages(answers).T
    related, count = float(cosines.trace()), len(PROBES)
    return Scale((float(cosines.sum()) - related) / (count * (count - 1)), related / count)
