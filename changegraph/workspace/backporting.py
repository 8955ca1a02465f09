"""From what the user typed to one project's changes, its clone and a branch of it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from changegraph.answers.backport import planning
from changegraph.answers.backport.audit import audit as audit_branch
from changegraph.answers.backport.branch import Branch
from changegraph.answers.backport.clone import Clone
from changegraph.answers.backport.inventory import Inventory
from changegraph.answers.records.backports import Backport
from changegraph.errors import AmbiguousKeyError, InputError, UnknownKeyError
from changegraph.graph import lookup
from changegraph.graph.catalog import Catalog
from changegraph.ingest.git.repository import GitError, Repository, repository_of
from changegraph.ontology import keys
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import CHANGE_TYPES, NodeType, Relation, Status
from changegraph.workspace.generation import Generation

_REPOSITORY_FORMAT = "git"


def backport(
    generation: Generation,
    base: Path,
    typed: Sequence[str],
    onto: str | None,
    project: str | None,
    limit: int,
) -> Backport:
    """`base` is the workspace's parent. Without `onto`, a clone is a help and no need."""
    if not typed:
        raise InputError("Give the changes to backport, as in `changegraph backport 415`.")
    catalog = generation.catalog
    chosen = _project_named(catalog, project) if project else None
    named = {name: _changes_named(catalog, name, chosen) for name in map(str.strip, typed)}
    nodes = [node for found in named.values() for node in found]
    unknown = [name for name, found in named.items() if not found]
    projects = sorted({node.project or "" for node in nodes})
    if len(projects) > 1:
        raise InputError(f"These are changes of {' and '.join(projects)}. Backport one project at a time.")
    owner = projects[0] if projects else chosen or _project_holding(generation, base, unknown[0])

    remarks = []
    try:
        revs = [onto] if onto is not None else [digits for node in nodes for digits in node.commits]
        clone = Clone(_repository(generation, base, owner, revs))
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


def audit(generation: Generation, base: Path, rev: str, project: str | None) -> Backport:
    catalog = generation.catalog
    owners = [_project_named(catalog, project)] if project else sorted(set(_origins(catalog).values()))
    if not owners:
        raise GitError("An audit needs a clone, and none was ingested. Run `changegraph ingest PATH` on one.")
    if len(owners) > 1:
        raise InputError(f"There are clones of {', '.join(owners)}. Choose one with --project.")
    clone = Clone(_repository(generation, base, owners[0], [rev]))
    return audit_branch(Inventory(catalog, owners[0], clone, Branch(clone, rev)))


def _project_named(catalog: Catalog, typed: str) -> str:
    wanted = keys.project_name(typed)
    found = [name for name in catalog.projects if name == wanted] or [
        name for name in catalog.projects if name == wanted.rpartition("/")[2] or name.endswith(f"/{wanted}")
    ]
    if len(found) != 1:
        raise InputError(
            f"'{typed}' is not one project. Give one of: {', '.join(found or catalog.projects)}."
        )
    return found[0]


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


def _project_holding(generation: Generation, base: Path, typed: str) -> str:
    """The project of a commit that the graph lacks."""
    holders = []
    for project in sorted(set(_origins(generation.catalog).values())):
        try:
            if _repository(generation, base, project, _revision(typed)).find(_revision(typed)):
                holders.append(project)
        except GitError:
            continue  # a clone that is gone holds nothing
    if len(holders) > 1:
        raise InputError(f"'{typed}' is a commit in {', '.join(holders)}. Choose one with --project.")
    if not holders:
        raise UnknownKeyError(typed, lookup.suggestions(generation.catalog, typed))
    return holders[0]


def _origins(catalog: Catalog) -> dict[str, str]:
    """The project of each ingested clone."""
    return {each.source: each.projects[0] for each in catalog.coverage if each.format == _REPOSITORY_FORMAT}


def _repository(generation: Generation, base: Path, project: str, revs: Sequence[str]) -> Repository:
    """Of the project's clones, the one that has most of `revs`. Raises `GitError` if there is none."""
    lack = GitError(f"No clone of {project} was ingested. Run `changegraph ingest PATH` on one.")
    clones = []
    for origin, owner in _origins(generation.catalog).items():
        if owner == project and (source := generation.sources.get(origin)):
            try:
                clones.append(repository_of(source, base))
            except GitError as error:
                lack = error
    if not clones:
        raise lack
    return max(clones, key=lambda repository: len(repository.find(revs)))
