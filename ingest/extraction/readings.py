"""What the fitted reader makes of a passage, before anything is decided."""

from collections.abc import Callable, Sequence
from math import exp
from typing import TYPE_CHECKING, NamedTuple

from changegraph.language.records import Mention
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import API_RELATIONS, HARDWARE_RELATIONS, LINEAGE, Demand, Relation

if TYPE_CHECKING:
    from changegraph.ingest.extraction.analysis import Analysis

READ_RELATIONS = (
    LINEAGE | API_RELATIONS | HARDWARE_RELATIONS | {Relation.CLOSES, Relation.REQUIRES_PLATFORM}
) - {Relation.MENTIONS}
DEMANDED = 0.5  # the probability from which an entry is taken to ask something


class End(NamedTuple):
    """A name in its sentence."""

    passage: Passage
    sentence: int
    start: int  # of the sentence
    end: int
    mentions: tuple[Mention, ...]  # all of one stretch of text


class Reading(NamedTuple):
    subject: End | None  # None for the change that the passage itself describes
    relation: Relation
    object: End
    logit: float


class Asked(NamedTuple):
    demand: Demand
    sentence: int
    logit: float


class Read(NamedTuple):
    readings: tuple[Reading, ...] = ()
    asked: tuple[Asked, ...] = ()


Reader = Callable[[Sequence["Analysis"]], list[Read]]


def probability(logit: float) -> float:
    """To two places, which is all that it means."""
    return min(0.99, round(1 / (1 + exp(-max(logit, -20))), 2))
