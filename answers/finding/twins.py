"""The nodes that are one change to a reader: a commit, its merge, its backports and its changelog entry."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import combinations

from changegraph.embeddings.words import phrase
from changegraph.graph.catalog import Catalog
from changegraph.ontology import keys
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import LINEAGE, Basis, NodeType, Relation

MOST_PARTS = 4  # a merge that brings in more commits is several changes
SHORTEST_COPY = 4  # terms; a shorter title recurs by chance
SAME_SPELL = 30  # days

Link = tuple[str, str]


def twins_of(catalog: Catalog, nodes: Mapping[str, Node]) -> dict[str, tuple[str, ...]]:
    """For each key that has twins, all the keys of its change in sorted order."""
    groups: dict[str, frozenset[str]] = {}
    for link in (*_merged(catalog, nodes), *_stated(catalog, nodes), *_copied(catalog, nodes)):
        joined = frozenset(link).union(*(groups.get(key, ()) for key in link))
        groups.update(dict.fromkeys(joined, joined))
    return {key: tuple(sorted(group)) for key, group in groups.items()}


def _merged(catalog: Catalog, nodes: Mapping[str, Node]) -> Iterator[Link]:
    merges = {*nodes, *(edge.object for edge in catalog.edges_from(nodes, [Relation.PART_OF]))}
    parts = catalog.edges_to(merges, [Relation.PART_OF])
    sizes = Counter(edge.object for edge in parts)
    return ((edge.subject, edge.object) for edge in parts if sizes[edge.object] <= MOST_PARTS)


def _stated(catalog: Catalog, nodes: Mapping[str, Node]) -> Iterator[Link]:
    """A backport of one change, and an entry whose issue just one change closed."""
    picks = [e for e in catalog.edges_at(nodes, [Relation.BACKPORTS]) if e.basis is not Basis.INFERRED]
    originals = Counter(
        e.subject for e in catalog.edges_from({e.subject for e in picks}, [Relation.BACKPORTS])
    )
    yield from ((edge.subject, edge.object) for edge in picks if originals[edge.subject] == 1)
    closers: dict[str, set[str]] = {}
    issues = {edge.object for edge in catalog.edges_from(nodes, [Relation.CLOSES])}
    for edge in catalog.edges_to(issues, [Relation.CLOSES]):
        if edge.basis is not Basis.INFERRED:
            closers.setdefault(edge.object, set()).add(edge.subject)
    for closing in closers.values():
        entries = {key for key in closing if keys.parts_of(key).type is NodeType.ENTRY}
        if len(entries) == len(closing - entries) == 1:
            yield min(closing), max(closing)


def _copied(catalog: Catalog, nodes: Mapping[str, Node]) -> Iterator[Link]:
    """The same title, as a cherry-pick has, or an entry that repeats its commit's subject."""
    titled: dict[tuple[str | None, str], list[Node]] = {}
    for node in nodes.values():
        if (title := phrase(node.title)).count(" ") + 1 >= SHORTEST_COPY:
            titled.setdefault((node.project, title), []).append(node)
    for alike in (alike for alike in titled.values() if len(alike) > 1):
        # What relands or supersedes a change is another step of its story.
        told = catalog.edges_at([node.key for node in alike], LINEAGE - {Relation.BACKPORTS})
        apart = {frozenset((edge.subject, edge.object)) for edge in told}
        apart |= {
            frozenset((e.object, node.key)) for e in told for node in alike if e.relation is Relation.REVERTS
        }
        for one, other in combinations(alike, 2):
            if {one.key, other.key} not in apart and _are_contemporary(one, other):
                yield one.key, other.key


def _are_contemporary(one: Node, other: Node) -> bool:
    if one.status is not other.status and None not in (one.status, other.status):
        return False
    if (one.type is NodeType.ENTRY) != (other.type is NodeType.ENTRY) and {*one.releases} & {*other.releases}:
        return True
    if not (one.date and other.date):
        return False
    return abs((date.fromisoformat(one.date) - date.fromisoformat(other.date)).days) <= SAME_SPELL
