"""Changes that no text ties to a chain, but which act on the same rare API or the same few files."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date

from changegraph.graph.catalog import Catalog
from changegraph.graph.lookup import api_spellings
from changegraph.ontology import keys
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import Relation

_LIFE_OF_AN_API = (Relation.INTRODUCES, Relation.DEPRECATES, Relation.REMOVES)
_RARELY_TOUCHED = 6  # changes to one file, in the whole history
_FEW_FILES = 5
_SAME_SPELL = 30  # days


@dataclass(frozen=True, slots=True)
class Kin:
    confidence: float
    reason: str


def kin_of(catalog: Catalog, members: Collection[str]) -> dict[str, Kin]:
    found: dict[str, Kin] = {}
    for node in catalog.nodes(members).values():
        found.update(_by_files(catalog, node))
    found.update(_by_api(catalog, members))
    return {key: kin for key, kin in found.items() if key not in members}


def _by_api(catalog: Catalog, members: Collection[str]) -> Iterator[tuple[str, Kin]]:
    """Whoever brings in, deprecates or removes the very API that a member did."""
    for own in catalog.edges_from(members, _LIFE_OF_AN_API):
        for edge in catalog.edges_to(api_spellings(catalog, own.object), _LIFE_OF_AN_API):
            if edge.relation is not own.relation:
                yield edge.subject, Kin(0.8, f"{edge.relation} {keys.parts_of(edge.object).name}")


def _by_files(catalog: Catalog, node: Node) -> Iterator[tuple[str, Kin]]:
    """Small changes, close in time, in the same component and to a file that is seldom touched."""
    if not node.date or len(node.files) > _FEW_FILES:
        return
    for path in node.files:
        touching = catalog.having("file", path)
        for other in catalog.nodes(touching if len(touching) <= _RARELY_TOUCHED else ()).values():
            alike = other.project == node.project and other.components == node.components
            if alike and other.date and len(other.files) <= _FEW_FILES:
                apart = abs((date.fromisoformat(other.date) - date.fromisoformat(node.date)).days)
                if apart <= _SAME_SPELL:
                    yield other.key, Kin(0.5, f"also touches {path}")
