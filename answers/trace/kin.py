"""Changes that no text ties to a chain, but which act on the same rare API or the same few files."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from changegraph.graph.catalog import Catalog
from changegraph.graph.lookup import api_spellings
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.vocabulary import LINEAGE, Basis, Relation, Role

_LIFE_OF_AN_API = (Relation.INTRODUCES, Relation.DEPRECATES, Relation.REMOVES)
_RARELY_TOUCHED = 6  # changes to one file, in the whole history
_FEW_FILES = 5
_SAME_SPELL = 30  # days


@dataclass(frozen=True, slots=True)
class Kin:
    confidence: float
    reason: str
    on_topic: bool = False  # its own words match, and not only its surroundings


def kin_of(catalog: Catalog, members: Collection[str], *, by_files: bool) -> dict[str, Kin]:
    found: dict[str, Kin] = {}
    for node in catalog.nodes(members if by_files else ()).values():
        found.update(_by_files(catalog, node))
    found.update(_by_api(catalog, members))
    return {key: kin for key, kin in found.items() if key not in members}


def likely_sequels(catalog: Catalog, on_topic: Sequence[Node], stated: Collection[Edge]) -> Iterator[Edge]:
    """Tie each dated change that continues nothing to the latest earlier one in its passage or component."""
    tied = {edge.subject for edge in stated if edge.relation in LINEAGE}
    for position, node in enumerate(on_topic):
        if node.key in tied or not node.date or not (excerpts := catalog.describing(node.key)):
            continue
        for earlier in reversed(on_topic[:position]):
            shared = next((e for e in excerpts if e.role is Role.PROSE and earlier.key in e.keys), None)
            if (
                earlier.date
                and earlier.date < node.date
                and (shared or {*node.components} & {*earlier.components})
            ):
                evidence = replace(
                    (shared or excerpts[0]).evidence, rule="same-passage" if shared else "same-component"
                )
                yield Edge(
                    node.key,
                    Relation.FOLLOWS_UP,
                    earlier.key,
                    Basis.INFERRED,
                    0.6 if shared else 0.4,
                    None,
                    (evidence,),
                )
                break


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
