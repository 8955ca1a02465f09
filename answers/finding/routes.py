"""The edges that answer each hop."""

from typing import NamedTuple

from changegraph.answers.questions.relations import Hop
from changegraph.ontology.vocabulary import LINEAGE, Relation


class Route(NamedTuple):
    """A relation, followed on to its object or back to its subject."""

    relation: Relation
    to_object: bool

    def reversed(self) -> "Route":
        return Route(self.relation, not self.to_object)


def _on(*relations: Relation) -> tuple[Route, ...]:
    return tuple(Route(relation, to_object=True) for relation in relations)


def _back(*relations: Relation) -> tuple[Route, ...]:
    return tuple(Route(relation, to_object=False) for relation in relations)


LATER, EARLIER = _back(*sorted(LINEAGE)), _on(*sorted(LINEAGE))

ROUTES: dict[Hop, tuple[Route, ...]] = {
    Hop.REPAIR: _back(Relation.FIXES_REGRESSION_OF, Relation.CLOSES),
    Hop.CAUSE: _on(Relation.FIXES_REGRESSION_OF),
    Hop.SEQUEL: _back(Relation.FOLLOWS_UP),
    Hop.AFTERWARDS: LATER,
    Hop.ORIGIN: _on(Relation.FOLLOWS_UP, Relation.RELANDS, Relation.BACKPORTS),
    Hop.REVERT: _back(Relation.REVERTS),
    Hop.UNDONE: _on(Relation.REVERTS),
    Hop.RELAND: _back(Relation.RELANDS),
    Hop.BACKPORT: _back(Relation.BACKPORTS),
    Hop.REPLACEMENT: _back(Relation.SUPERSEDES),
    Hop.REPLACED: _on(Relation.SUPERSEDES),
    Hop.ISSUE: _on(Relation.CLOSES),
    Hop.HARDWARE: _on(Relation.REQUIRES_HARDWARE),
}
# What may stand in for those, where a source tells the same thing in other terms.
AKIN: dict[Hop, tuple[Route, ...]] = {
    Hop.REPAIR: _back(Relation.REVERTS, Relation.FOLLOWS_UP),
    Hop.CAUSE: _on(Relation.REVERTS, Relation.FOLLOWS_UP, Relation.REFERENCES),
    Hop.SEQUEL: _back(Relation.FIXES_REGRESSION_OF, Relation.BACKPORTS),
    Hop.REVERT: _back(Relation.FIXES_REGRESSION_OF),
    Hop.UNDONE: _on(Relation.FIXES_REGRESSION_OF),
    Hop.RELAND: _back(Relation.REVERTS, Relation.SUPERSEDES),
    Hop.ISSUE: _on(Relation.REFERENCES),
    Hop.HARDWARE: _on(Relation.AFFECTS_HARDWARE),
}
LOOKING_ON = (
    Hop.REPAIR,
    Hop.SEQUEL,
    Hop.AFTERWARDS,
    Hop.REVERT,
    Hop.RELAND,
    Hop.BACKPORT,
    Hop.REPLACEMENT,
    Hop.PIVOT,
)
LOOKING_BACK = (Hop.CAUSE, Hop.ORIGIN, Hop.UNDONE, Hop.REPLACED)
