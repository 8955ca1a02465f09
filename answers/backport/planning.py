"""`backport`: the closure of some changes, less what the branch has."""

from collections.abc import Collection, Iterator

from changegraph.answers.backport import cautions
from changegraph.answers.backport.closure import Closure, Member, closure_of, copies_of
from changegraph.answers.backport.conflicts import conflicts_of
from changegraph.answers.backport.inventory import Inventory
from changegraph.answers.backport.prerequisites import prerequisites
from changegraph.answers.backport.sequence import sequence_of
from changegraph.answers.records.backports import Backport
from changegraph.graph.catalog import Catalog
from changegraph.graph.chains import chronology
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import CHANGE_TYPES, Role


def backport(inventory: Inventory, nodes: Collection[Node], limit: int) -> Backport:
    """`limit` bounds the prerequisites; 0 gives all."""
    asked = {node.key: Member(node) for node in nodes}
    closure = _closure(inventory, asked.values())
    offered = {each.node.key: each for each in _entry_mates(inventory.catalog, asked)} | closure.optional
    everything = [*closure.bound.values(), *(m for key, m in offered.items() if key not in closure.bound)]
    inventory.take(member.node for member in everything)

    distinct = inventory.distinct(closure.bound.values(), keep=asked)
    wanted = [member for member in distinct if inventory.is_wanted(member.node)]
    sequence = sequence_of(inventory, wanted)
    required = [member for member in sequence.members if member.node.key not in asked]
    optional = [
        member
        for member in inventory.distinct(everything, keep=closure.bound)
        if member.node.key not in closure.bound and not inventory.has(member.node)
    ]
    needed, notes = prerequisites(inventory, wanted)
    if limit and len(needed) > limit:
        notes.append(f"Showing {limit} of {len(needed)} prerequisites (--limit 0 shows all).")
    if not required:
        what = (
            "Fixes or reverts that the branch lacks" if inventory.branch else "Fixes or reverts to take along"
        )
        notes.insert(0, cautions.none_recorded(inventory, what))
    warnings = [
        *(
            f"{key} was not ingested, so its fixes may be unknown. Ingest its branch (--rev, --since)."
            for key in asked
            if not inventory.catalog.get(key)
        ),
        *cautions.warnings_on(inventory, [member.node for member in sequence.members]),
    ]
    conflicts, tried = conflicts_of(inventory, sequence.commits)
    return Backport(
        tuple(map(inventory.pick, asked.values())),
        tuple(map(inventory.pick, required)),
        tuple(map(inventory.pick, sorted(optional, key=lambda member: chronology(member.node)))),
        tuple(needed[: limit or None]),
        tuple(inventory.pick(member) for member in distinct if member not in wanted),
        inventory.branch.name if inventory.branch else None,
        sequence.commits,
        sequence.command,
        sequence.unpicked,
        tuple(warnings),
        (*warnings, *notes, *cautions.limits(inventory), *tried),
        conflicts,
    )


def _closure(inventory: Inventory, asked: Collection[Member]) -> Closure:
    """The branch's own backport of a member may have had fixes too."""
    closure = closure_of(inventory.catalog, asked)
    copies = inventory.catalog.nodes(c for key in closure.bound for c in copies_of(inventory.catalog, key))
    inventory.take([*(member.node for member in closure.bound.values()), *copies.values()])
    own = [
        Member(node) for key, node in copies.items() if key not in closure.bound and inventory.inherits(node)
    ]
    return closure_of(inventory.catalog, [*asked, *own]) if own else closure


def _entry_mates(catalog: Catalog, asked: Collection[str]) -> Iterator[Member]:
    """An entry that credits several pull requests describes one piece of work."""
    for key in asked:
        entries = (excerpt for excerpt in catalog.describing(key) if excerpt.role is Role.ENTRY)
        for node in catalog.nodes(mate for entry in entries for mate in entry.keys).values():
            if node.type in CHANGE_TYPES:
                yield Member(node, why=(f"credited in one entry with {key}",))
