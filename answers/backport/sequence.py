"""The order in which a closure applies, and the command that applies it."""

from collections.abc import Collection
from dataclasses import dataclass

from changegraph.answers.backport.closure import Member, stated
from changegraph.answers.backport.inventory import Inventory
from changegraph.graph.chains import oldest_first
from changegraph.ontology import keys
from changegraph.ontology.records import Edge
from changegraph.ontology.vocabulary import LINEAGE, Relation
from changegraph.repository.clone import Clone


@dataclass(frozen=True, slots=True)
class Sequence:
    members: list[Member]
    commits: tuple[str, ...]
    command: str | None
    unpicked: tuple[str, ...]


def sequence_of(inventory: Inventory, members: Collection[Member]) -> Sequence:
    """Git's order where the clone has the commits, and the graph's where it does not."""
    members = _by_graph(inventory, members)
    owners = {digits: member for member in members for digits in inventory.lacking(member.node)}
    commits = list(owners)
    if clone := inventory.clone:
        known = [digits for digits in commits if digits in inventory.in_clone]
        merged = {part for digits in known for part in clone.parts(digits)}
        by_git = iter(_by_history(clone, {digits: owners[digits] for digits in known}))
        commits = [next(by_git) if digits in inventory.in_clone else digits for digits in commits]
        place = {owners[digits].node.key: position for position, digits in reversed([*enumerate(commits)])}
        members.sort(key=lambda member: place.get(member.node.key, len(commits)))
        commits = [digits for digits in commits if digits not in merged]
        has_merge = bool(merged)
    else:
        parts = inventory.catalog.edges_to(
            [member.node.key for member in owners.values()], [Relation.PART_OF]
        )
        within = {edge.subject for edge in parts}
        commits = [digits for digits in commits if owners[digits].node.key not in within]
        has_merge = bool(parts)
    words = ["git cherry-pick -x", *["-m 1"] * has_merge, *(digits[: keys.KEY_HASH] for digits in commits)]
    unpicked = tuple(member.node.key for member in members if not inventory.commits(member.node))
    return Sequence(members, tuple(commits), " ".join(words) if commits else None, unpicked)


def _by_graph(inventory: Inventory, members: Collection[Member]) -> list[Member]:
    by_key = {member.node.key: member for member in members}
    edges = stated(inventory.catalog.edges_from(by_key, LINEAGE))
    edges += [Edge(key, Relation.FOLLOWS_UP, each.after) for key, each in by_key.items() if each.after]
    reverts = {edge.object: edge.subject for edge in edges if edge.relation is Relation.REVERTS}
    edges += [
        Edge(edge.subject, Relation.FOLLOWS_UP, reverts[edge.object])
        for edge in edges
        if edge.relation is Relation.RELANDS and edge.object in reverts
    ]
    return [by_key[node.key] for node in oldest_first([member.node for member in members], edges)]


def _by_history(clone: Clone, owners: dict[str, Member]) -> list[str]:
    """A fix may be older than the copy of its cause that is picked, and then waits for it."""
    age = {digits: position for position, digits in enumerate(clone.oldest_first(owners))}
    turn = dict(age)
    first = {owners[digits].node.key: digits for digits in reversed(age)}
    for digits in sorted(age, key=lambda digits: len(owners[digits].via)):
        cause = first.get(owners[digits].after or "")
        if cause and turn[cause] > turn[digits] and not clone.is_ancestor(digits, cause):
            turn[digits] = turn[cause]
    return sorted(age, key=lambda digits: (turn[digits], turn[digits] != age[digits], age[digits]))
