"""The phrases that answers use, for renderers to say the same things in the same way."""

from changegraph.language.phrases import (
    NO_ANSWER,
    bound,
    counted,
    fate,
    part_shown,
    some,
    squeezed,
    verb,
    without_links,
)

__all__ = ["NO_ANSWER", "bound", "counted", "fate", "part_shown", "some", "squeezed", "verb", "without_links"]
