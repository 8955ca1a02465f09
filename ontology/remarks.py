"""What each sentence of an excerpt means for someone who upgrades. Part of the workspace format."""

from enum import StrEnum
from typing import Any, NamedTuple


class Sign(StrEnum):
    REQUIREMENT = "requirement"  # a platform is dropped, or a minimum version raised
    RAISED = "raised"  # the same, if the change has an edge to hardware or a platform
    BREAKING = "breaking"  # it, or a heading above it, calls something breaking
    BREAKS = "breaks"  # the fitted reader finds that working code must change
    DEPRECATION = "deprecation"
    RETIREMENT = "retirement"  # something deprecated is removed
    REGRESSION = "regression"  # one is fixed
    SUBJECT = "subject"  # no sentence, but a commit's subject line, read alone


class Behaviour(StrEnum):
    """How behaviour changed, in the words of the report; the weightiest first."""

    RESULTS = "changes results"
    DEFAULT = "changes a default"
    SWITCHABLE = "can be switched back"
    RENAME = "renames something"
    STRICTER = "is stricter"
    OTHER = "behaves differently"


class Remark(NamedTuple):
    """One sentence, by its offsets in the excerpt's quote."""

    start: int
    end: int
    signs: tuple[Sign, ...] = ()
    behaviours: tuple[Behaviour, ...] = ()
    deadline: str | None = None  # when something deprecated goes, in the source's words
    advice: int | None = None  # the offset from which it names the way out, and not what changed

    @classmethod
    def from_json(cls, values: list[Any]) -> "Remark":
        start, end, signs, behaviours, *rest = values
        return cls(start, end, tuple(map(Sign, signs)), tuple(map(Behaviour, behaviours)), *rest)
