"""The nodes within a few edges of some others, bounded so that a hub does not flood the view."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from changegraph.errors import InputError
from changegraph.graph.catalog import AMONG, Catalog, listed
from changegraph.graph.lookup import api_spellings, find_one, node_or_stand_in
from changegraph.graph.records import Neighbourhood, Tie
from changegraph.graph.selection import hardware_edges
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import LINEAGE, NodeType, Relation

__all__ = ["neighbourhood"]

_PASSING = {Relation.REFERENCES, Relation.MENTIONS, Relation.TARGETS_BACKEND, Relation.PART_OF}
_UNBOUNDED = 2**62


def neighbourhood(
    catalog: Catalog, typed: Collection[str], depth: int, limit: int, fan: int
) -> Neighbourhood:
    """Breadth first. A node with more than `fan` neighbours ends a path, unless it starts there."""
    if not typed:
        raise InputError("Give at least one key. `changegraph ask` finds them.")
    start = tuple(dict.fromkeys(find_one(catalog, name) for name in typed))
    limit, fan = limit or _UNBOUNDED, fan or _UNBOUNDED
    reached, left_out = dict.fromkeys(start), set()
    for key in (other for named in start for other in _standing_for(catalog, named)):
        if len(reached) < limit:
            reached[key] = None
    frontier = list(reached)
    for distance in range(depth):
        offers = []
        for key in frontier:
            around = _neighbours(catalog, key)
            taken = 0 if distance and len(around) > fan else fan
            new = [other for other in around if other not in reached]
            offers += list(enumerate(new[:taken]))
            left_out.update(new)
        # Each node's first neighbour comes before any node's second, so that the limit starves none.
        in_turn = dict.fromkeys(key for _, key in sorted(offers, key=lambda offer: offer[0]))
        if not (frontier := list(in_turn)[: max(limit - len(reached), 0)]):
            break
        reached |= dict.fromkeys(frontier)
    return _described(catalog, start, list(reached), len(left_out - reached.keys()))


def _standing_for(catalog: Catalog, key: str) -> list[str]:
    """Edges point at the spelling, or the level of hardware, that their text names."""
    node_type = keys.parts_of(key).type
    if node_type is NodeType.HARDWARE:
        return sorted({edge.object for edge in hardware_edges(catalog, key)})
    return api_spellings(catalog, key) if node_type is NodeType.API else []


def _neighbours(catalog: Catalog, key: str) -> list[str]:
    """Lineage first and passing mentions last; within each, the newest first."""
    found = catalog.query(
        "SELECT other, relation FROM (SELECT object AS other, relation FROM edges WHERE subject = ?1"
        " UNION ALL SELECT subject, relation FROM edges WHERE object = ?1)"
        " JOIN nodes ON key = other ORDER BY date DESC, other",
        key,
    )
    found.sort(key=lambda row: (row[1] not in LINEAGE, row[1] in _PASSING))
    return list(dict.fromkeys(other for other, _ in found))


def _described(catalog: Catalog, start: tuple[str, ...], reached: list[str], missing: int) -> Neighbourhood:
    known, among = catalog.nodes(reached), listed(reached)
    edges = tuple(catalog.edges_where(f"subject {AMONG} AND +object {AMONG}", among, among))
    hidden = _degrees(catalog, reached) - Counter(end for e in edges for end in (e.subject, e.object))
    note = f"Left out {missing} neighbouring nodes, at hubs or past the limit."
    return Neighbourhood(
        start,
        tuple(known.get(key) or node_or_stand_in(catalog, key) for key in reached),
        edges,
        dict(hidden),
        (note,) if missing else (),
        tuple(_ties(catalog, start, reached)),
    )


def _ties(catalog: Catalog, start: Collection[str], reached: list[str]) -> Iterator[Tie]:
    """Without these a card would float beside the classes that stand for it."""
    cards = [key for key in reached if keys.parts_of(key).type is NodeType.HARDWARE]
    above = {card: catalog.taxonomy.ancestors(card).intersection(cards) for card in cards}
    for card in cards:
        nearest = above[card].difference(*(above[other] for other in above[card]))
        yield from (Tie(card, "belongs-to", other) for other in sorted(nearest))
        for other in _standing_for(catalog, card) if card in start else ():
            if other in above and other != card and other not in above[card] and card not in above[other]:
                yield Tie(card, "meets", other)


def _degrees(catalog: Catalog, ends: Iterable[str]) -> Counter[str]:
    degrees, among = Counter[str](), listed(ends)
    for end in ("subject", "object"):
        degrees.update(
            dict(catalog.query(f"SELECT {end}, count(*) FROM edges WHERE {end} {AMONG} GROUP BY 1", among))
        )
    return degrees
