"""What a reader must be told before trusting the list, in words."""

import re
from collections.abc import Iterable, Iterator

from changegraph.answers.backport.closure import is_merged, stated
from changegraph.answers.backport.inventory import Inventory
from changegraph.answers.coverage import coverage_notes, known_until
from changegraph.ontology import keys
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import NodeType, Relation, Status
from changegraph.repository.clone import Clone
from changegraph.repository.log import Entry

_LONGEST_SERIES = 100  # commits; GitHub rebases no more


def warnings_on(inventory: Inventory, nodes: Iterable[Node]) -> list[str]:
    return [warning for node in nodes for warning in (*_fate(inventory, node), *_commits(inventory, node))]


def none_recorded(inventory: Inventory, what: str) -> str:
    horizon = known_until(inventory.catalog, inventory.project)
    return f"{what}: none recorded " + (
        f"up to {horizon}." if horizon else "in the sources, which are undated."
    )


def limits(inventory: Inventory) -> list[str]:
    notes = coverage_notes(inventory.catalog, [inventory.project])
    if inventory.clone and inventory.clone.git.shallow_boundary:
        notes.append("The clone is shallow, so older commits were not seen. Run `git fetch --unshallow`.")
    return notes


def merged_subjects(inventory: Inventory, node: Node, relation: Relation) -> list[str]:
    edges = stated(inventory.catalog.edges_to([node.key], [relation]))
    return [edge.subject for edge in edges if is_merged(inventory.catalog.node(edge.subject))]


def is_withdrawn(inventory: Inventory, node: Node) -> bool:
    """Whether it was reverted, and nothing brought it back."""
    reverts = inventory.catalog.nodes(merged_subjects(inventory, node, Relation.REVERTS)).values()
    standing = [each for each in reverts if not merged_subjects(inventory, each, Relation.REVERTS)]
    landed_again = len(inventory.commits(node)) > len(standing)
    return bool(standing) and not landed_again and not inventory.is_relanded(node)


def _fate(inventory: Inventory, node: Node) -> Iterator[str]:
    if reverts := ", ".join(merged_subjects(inventory, node, Relation.REVERTS)):
        if is_withdrawn(inventory, node):
            yield f"{node.key} was reverted by {reverts}, and no reland is recorded. The revert undoes it."
        else:
            relands = ", ".join(merged_subjects(inventory, node, Relation.RELANDS))
            yield f"{node.key} was reverted by {reverts}, and relanded{f' by {relands}' if relands else ''}."
    if heirs := [
        edge.subject for edge in stated(inventory.catalog.edges_to([node.key], [Relation.SUPERSEDES]))
    ]:
        yield f"{node.key} was superseded by {', '.join(heirs)}."
    if inventory.branch and (held := inventory.holding(node)) and held.reverted_by:
        revert = held.reverted_by[: keys.KEY_HASH]
        yield f"{inventory.branch.name} had {node.key}, and reverted it in {revert}."
    if inventory.branch and (alike := inventory.lookalike(node)):
        short = alike[: keys.KEY_HASH]
        yield f"{inventory.branch.name} has {short}, with the subject of {node.key}. Compare them."


def _commits(inventory: Inventory, node: Node) -> Iterator[str]:
    commits = inventory.commits(node)
    if node.status is Status.OPEN:
        yield f"{node.key} is still open: it is not merged, so there is no commit to pick."
    elif node.status is Status.CLOSED:
        yield f"{node.key} was never merged, so there is no commit to pick."
    elif not commits:
        yield f"No commit is known for {node.key}. Ingest the history that holds it, or find it by hand."
    elif inventory.clone and not inventory.in_clone.issuperset(commits):
        yield f"The clone lacks the commit of {node.key}, so its place in the order is a guess. Fetch it."
    elif not inventory.clone and len(commits) > 1:
        yield f"{node.key} has {len(commits)} commits, which only a clone can put in order. Ingest one."
    elif inventory.clone and node.type is NodeType.PULL_REQUEST:
        yield from _rebased(inventory, inventory.clone, node)


def _rebased(inventory: Inventory, clone: Clone, node: Node) -> Iterator[str]:
    """Of a pull request that was merged by rebase, GitHub names only the last commit, which has no number."""
    last = first = clone.commit(inventory.commits(node)[0])
    if re.search(rf"[#/!-]{keys.parts_of(node.key).name}\b", f"{last.subject}\n{last.body}"):
        return
    unclaimed: list[Entry] = []
    while len(first.parents) == 1 and len(unclaimed) < _LONGEST_SERIES:
        first = clone.commit(first.parents[0])
        if len(first.parents) > 1 or inventory.node_of(first.hash).type is NodeType.PULL_REQUEST:
            break
        if unclaimed and first.committed != last.committed:  # a rebase commits all at one moment
            break
        unclaimed.append(first)
    if unclaimed:
        hashes = " ".join(commit.hash[: keys.KEY_HASH] for commit in reversed(unclaimed))
        yield (
            f"{node.key} may have been merged by rebase, and only its last commit is recorded. No other pull "
            f"request claims {hashes}, just before it. Compare with its page, "
            "and pick its earlier commits first."
        )
