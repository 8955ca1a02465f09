"""What a backport probably needs first. No text says so: all of it is inferred."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from changegraph.answers.backport.closure import Member, is_merged
from changegraph.answers.backport.footings import MOST_FILES, RECENT_DAYS, files_to_blame, footings
from changegraph.answers.backport.inventory import Inventory
from changegraph.answers.backport.named_files import named_with
from changegraph.answers.records.backports import Pick
from changegraph.graph.catalog import Catalog
from changegraph.graph.chains import chronology
from changegraph.graph.lookup import api_spellings
from changegraph.graph.selection import small_component
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.vocabulary import API_RELATIONS, CHANGE_TYPES, Basis, Kind, Relation

_BUILDS_ON = (Relation.FIXES_REGRESSION_OF, Relation.FOLLOWS_UP, Relation.REVERTS)
_BUILT_ON, _BROUGHT_API, _SHARED_FILE, _NAMED_FILE, _SHARED_COMPONENT = 0.6, 0.6, 0.4, 0.3, 0.2
_MOST_REASONS = 2


class _Hint(NamedTuple):
    node: Node
    confidence: float
    reason: str
    via: tuple[Edge, ...] = ()


def prerequisites(inventory: Inventory, members: Collection[Member]) -> tuple[list[Pick], list[str]]:
    """Likeliest first, with notes on how they were found."""
    hints: list[_Hint] = []
    notes: list[str] = []
    for node in (member.node for member in members):
        hints += _built_on(inventory.catalog, node)
        commits = [digits for digits in inventory.lacking(node) if digits in inventory.in_clone]
        for digits in commits:
            hints += _blamed(inventory, digits, notes)
        if not commits:
            hints += _alike(inventory.catalog, node)
    taken = {member.node.key for member in members}
    taken |= {edge.subject for edge in inventory.catalog.edges_to(taken, [Relation.PART_OF])}
    by_key: dict[str, list[_Hint]] = {}
    for hint in sorted(hints, key=lambda hint: (-hint.confidence, chronology(hint.node))):
        if hint.node.key not in taken and hint.node.project == inventory.project and is_merged(hint.node):
            by_key.setdefault(hint.node.key, []).append(hint)
    inventory.take(found[0].node for found in by_key.values())
    picks = [_pick(inventory, found) for found in by_key.values() if not inventory.has(found[0].node)]
    if inventory.clone and not inventory.branch:
        notes.append(f"Blame looked {RECENT_DAYS} days back for prerequisites; --onto REV is exact.")
    return picks, notes


def _pick(inventory: Inventory, hints: list[_Hint]) -> Pick:
    via = next((hint.via for hint in hints if hint.via), ())
    why = tuple(dict.fromkeys(hint.reason for hint in hints))[:_MOST_REASONS]
    pick = inventory.pick(Member(hints[0].node, via, why=why))
    return replace(pick, basis=Basis.INFERRED, confidence=hints[0].confidence)


def _built_on(catalog: Catalog, node: Node) -> Iterator[_Hint]:
    for edge in catalog.edges_from([node.key], _BUILDS_ON):
        if (earlier := catalog.node(edge.object)).type in CHANGE_TYPES:
            confidence = round(_BUILT_ON * (edge.confidence or 1), 2)
            yield _Hint(earlier, confidence, f"{node.key} builds on it", (edge,))


def _blamed(inventory: Inventory, digits: str, notes: list[str]) -> Iterator[_Hint]:
    assert inventory.clone
    paths = files_to_blame(inventory.clone, digits)
    if len(paths) > MOST_FILES:
        notes.append(f"Blame read {MOST_FILES} of the {len(paths)} files of {digits[: keys.KEY_HASH]}.")
    tip = inventory.branch.tip if inventory.branch else None
    for footing in footings(inventory.clone, digits, paths[:MOST_FILES], tip):
        yield _Hint(inventory.node_of(footing.commit), footing.confidence, footing.reason)


def _alike(catalog: Catalog, node: Node) -> Iterator[_Hint]:
    """With no patch to read: who brought in its APIs, and who lately touched its files or its component."""
    for own in catalog.edges_from([node.key], API_RELATIONS - {Relation.INTRODUCES}):
        for edge in catalog.edges_to(api_spellings(catalog, own.object), [Relation.INTRODUCES]):
            if chronology(other := catalog.node(edge.subject)) < chronology(node):
                yield _Hint(other, _BROUGHT_API, f"introduces {keys.parts_of(edge.object).name}")
    for path in node.files:
        for other in _shortly_before(catalog, node, catalog.having("file", path)):
            yield _Hint(other, _SHARED_FILE, f"also touches {path}")
    if node.files or not node.date:
        return
    for path, naming in named_with(catalog, node):
        for other in _shortly_before(catalog, node, naming):
            yield _Hint(other, _NAMED_FILE, f"its text also names {path}")
    for component in node.components:
        for other in _shortly_before(catalog, node, small_component(catalog, component)):
            yield _Hint(other, _SHARED_COMPONENT, f"earlier work on {keys.parts_of(component).name}")


def _shortly_before(catalog: Catalog, node: Node, others: list[str]) -> Iterator[Node]:
    for other in catalog.nodes(others).values():
        if node.date and other.date and other.kinds != (Kind.DOCS,):
            apart = (date.fromisoformat(node.date) - date.fromisoformat(other.date)).days
            if 0 < apart <= RECENT_DAYS or (not apart and chronology(other) < chronology(node)):
                yield other
