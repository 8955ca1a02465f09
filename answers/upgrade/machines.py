"""Whether a change bears on the user's backends and cards. One that names none bears on all."""

from collections.abc import Sequence
from functools import cached_property

from changegraph.answers.records.upgrades import Impact
from changegraph.graph.catalog import Catalog
from changegraph.graph.selection import concept_key, hardware_edges
from changegraph.ontology.records import Edge
from changegraph.ontology.taxonomy import UNKNOWN_CARD
from changegraph.ontology.vocabulary import HARDWARE_RELATIONS, NodeType, Relation

_HOST = "backend:cpu"


class Machines:
    def __init__(self, catalog: Catalog, backends: Sequence[str], hardware: Sequence[str]) -> None:
        self._catalog = catalog
        self._cards = [concept_key(catalog, name, NodeType.HARDWARE) for name in hardware]
        self._backends = {concept_key(catalog, name, NodeType.BACKEND) for name in backends}
        if implied := {backend for card in self._cards for backend in self._backends_of(card)}:
            self._backends |= {*implied, _HOST}  # a card always stands in a host
        self.notes = [UNKNOWN_CARD.format(card) for card in self._cards if not catalog.taxonomy.knows(card)]
        self._on_cards = {
            (edge.subject, edge.object) for card in self._cards for edge in hardware_edges(catalog, card)
        }

    def bear(self, section: Impact, edges: Sequence[Edge]) -> bool:
        backends = {edge.object for edge in edges if edge.relation is Relation.TARGETS_BACKEND}
        cards = [edge for edge in edges if edge.relation in HARDWARE_RELATIONS - {Relation.MEASURED_ON}]
        if self._backends and not self._runs(backends):
            return False
        if not self._cards or not cards:
            return True
        # A raised requirement matters most to the card that no longer meets it.
        # Nothing can be ruled out for a card of which only the vendor is known.
        if section in (Impact.REQUIREMENT, Impact.BREAKING) or self.notes:
            return self._runs({backend for edge in cards for backend in self._backends_of(edge.object)})
        return any((edge.subject, edge.object) in self._on_cards for edge in cards)

    def _runs(self, named: set[str]) -> bool:
        """A library that serves several devices, such as Triton, rules out none of them."""
        if not named or not self._backends:
            return True
        taxonomy = self._catalog.taxonomy
        chosen = self._backends | {above for key in self._backends for above in taxonomy.ancestors(key)}
        families = [{key, *taxonomy.ancestors(key)} for key in named]
        if named & chosen or any(family & self._backends for family in families):
            return True
        return self._backends <= self._devices and not any(family & self._devices for family in families)

    def _backends_of(self, card: str) -> tuple[str, ...]:
        concept = self._catalog.taxonomy.concept(card)
        return concept.backends if concept else ()

    @cached_property
    def _devices(self) -> set[str]:
        cards = (
            concept for concept in self._catalog.taxonomy.concepts() if concept.type is NodeType.HARDWARE
        )
        return {_HOST, *(key for card in cards for key in card.backends)}
