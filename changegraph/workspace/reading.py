"""Whether a build has the fitted reader, which needs the encoder's files."""

from enum import Enum, auto

from changegraph.errors import ModelError
from changegraph.language import minilm
from changegraph.language.hub import obtain

_MISSING = (
    "The rules alone read the sources, so many edges are missing. "
    "`changegraph rebuild` completes the graph once it can download the model (90 MB)."
)


class Reading(Enum):
    """What a command asks for."""

    RULES_ONLY = auto()
    IF_AT_HAND = auto()  # with the reader, if that takes no download
    COMPLETE = auto()
    AS_BEFORE = auto()  # for a command that adds no source

    @classmethod
    def asked(cls, *, embed: bool, rules_only: bool) -> "Reading":
        return cls.RULES_ONLY if rules_only else cls.COMPLETE if embed else cls.IF_AT_HAND


def find_reader(reading: Reading, *, was_rules_only: bool) -> tuple[bool, list[str]]:
    """Whether the reader is to be used, and a warning if it was wanted and cannot be had."""
    if reading is Reading.RULES_ONLY or (reading is Reading.AS_BEFORE and was_rules_only):
        return False, []
    files = (minilm.TOKENIZER, minilm.WEIGHTS)
    if reading is not Reading.COMPLETE:
        is_at_hand = all(file.is_sound(verify=True) for file in files)
        return is_at_hand, [] if is_at_hand else [_MISSING]
    try:
        for file in files:
            obtain(file, verify=True)
    except ModelError as error:
        return False, [f"{_MISSING} {error}"]
    return True, []
