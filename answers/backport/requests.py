"""From what the user typed to one project's changes, its clone and a branch of it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from changegraph.answers.backport import planning
from changegraph.answers.backport.audit import audit as audit_branch
from changegraph.answers.backport.branch import Branch
from changegraph.answers.backport.inventory import Inventory
from changegraph.answers.clones import Clones
from changegraph.answers.records.backports import Backport
from changegraph.errors import AmbiguousKeyError, InputError, UnknownKeyError
from changegraph.graph import lookup
from changegraph.graph.catalog import Catalog
from changegraph.graph.selection import project_named
from changegraph.ontology import keys
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import CHANGE_TYPES, NodeType, Relation, Status
from changegraph.repository.clone import Clone
from changegraph.repository.git import GitError, Repository


def backport(
    clones: Clones, typed: Sequence[str], onto: str | None, project: str | None, limit: int
) -> Backport:
    """Without `onto`, a clone is a help and no need."""
    if not typed:
        raise InputError("Give the changes to backport, as in `changegraph backport 415`.")
    catalog = clones.catalog
    chosen = project_named(catalog, project, catalog.projects) if project else None
    named = {name: _changes_named(catalog, name, chosen) for name in map(str.strip, typed)}
    nodes = [node for found in named.values() for node in found]
    unknown = [name for name, found in named.items() if not found]
    projects = sorted({node.project or "" for node in nodes})
    if len(projects) > 1:
        raise InputError(f"These are changes of {' and '.join(projects)}. Backport one project at a time.")
    owner = projects[0] if projects else chosen or _project_holding(clones, unknown[0])

    remarks = []
    try:
        revs = [onto] if onto is not None else [digits for node in nodes for digits in node.commits]
        clone = Clone(_repository(clones, owner, revs))
    except GitError as error:
        if onto is not None:
            raise
        clone, remarks = None, [f"Order and prerequisites come from the graph alone. {error}"]
    inventory = Inventory(catalog, owner, clone, Branch(clone, onto) if clone and onto is not None else None)
    for name in unknown:
        if not (clone and (found := clone.git.find(_revision(name)))):
            raise UnknownKeyError(name, lookup.suggestions(catalog, name))
        nodes += map(inventory.node_of, found.values())
    plan = planning.backport(inventory, nodes, limit)
    return replace(plan, notes=(*plan.notes, *remarks))


def audit(clones: Clones, rev: str, project: str | None) -> Backport:
    catalog = clones.catalog
    owners = [project_named(catalog, project, catalog.projects)] if project else clones.projects()
    if not owners:
        raise GitError("An audit needs a clone, and none was ingested. Run `changegraph ingest PATH` on one.")
    if len(owners) > 1:
        raise InputError(f"There are clones of {', '.join(owners)}. Choose one with --project.")
    clone = Clone(_repository(clones, owners[0], [rev]))
    return audit_branch(Inventory(catalog, owners[0], clone, Branch(clone, rev)))


def _changes_named(catalog: Catalog, typed: str, project: str | None) -> list[Node]:
    """An issue stands for the changes that close it."""
    found = [catalog.node(key) for key in lookup.find(catalog, typed)]
    nodes = [node for node in found if node.type in {*CHANGE_TYPES, NodeType.ISSUE}]
    if found and not nodes:
        raise InputError(f"{found[0].key} is no change. Give a PR or a commit; `changegraph ask` finds one.")
    ours = [node for node in nodes if project in (None, node.project)]
    if nodes and not ours:
        raise InputError(f"{nodes[0].key} is no change of {project}. Correct --project, or leave it out.")
    if len(ours) > 1:
        raise AmbiguousKeyError(typed, [node.key for node in ours])
    if not ours or ours[0].type is not NodeType.ISSUE:
        return ours
    closers = catalog.nodes(edge.subject for edge in catalog.edges_to([ours[0].key], [Relation.CLOSES]))
    if fixes := [node for node in closers.values() if node.status is not Status.CLOSED]:
        return fixes
    raise InputError(f"{ours[0].key} is an issue that no known change closes. Give its fix's PR or commit.")


def _revision(typed: str) -> list[str]:
    """Nothing for a pull request's number, which git would take for the start of a hash."""
    parts = keys.parse(typed)
    rev = parts.name if parts and parts.type is NodeType.COMMIT else typed
    return [] if rev.isdecimal() and len(rev) < keys.SHORTEST_HASH else [rev]


def _project_holding(clones: Clones, typed: str) -> str:
    """The project of a commit that the graph lacks."""
    present, _ = clones.open(*clones.projects())
    holders = set()
    for project, repository in present:
        with suppress(GitError):  # a clone that cannot be read holds nothing
            if repository.find(_revision(typed)):
                holders.add(project)
    if len(holders) > 1:
        raise InputError(f"'{typed}' is a commit in {', '.join(sorted(holders))}. Choose one with --project.")
    if not holders:
        raise UnknownKeyError(typed, lookup.suggestions(clones.catalog, typed))
    return holders.pop()


def _repository(clones: Clones, project: str, revs: Sequence[str]) -> Repository:
    """Of the project's clones, the one that has most of `revs`. Raises `GitError` if there is none."""
    present, gone = clones.open(project)
    if not present:
        raise gone or GitError(f"No clone of {project} was ingested. Run `changegraph ingest PATH` on one.")
    return max((repository for _, repository in present), key=lambda repository: len(repository.find(revs)))
