"""From what the user typed to a commit in a clone, and from its culprits back to nodes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from changegraph.answers.clones import Clones
from changegraph.answers.records.suspicions import Suspect, Suspects
from changegraph.answers.suspects.culprits import LIKELY, Culprit, investigate
from changegraph.errors import AmbiguousKeyError, InputError, UnknownKeyError
from changegraph.graph import lookup
from changegraph.graph.catalog import Catalog
from changegraph.ontology import keys
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import CHANGE_TYPES, NodeType, Relation
from changegraph.repository.clone import Clone
from changegraph.repository.git import Repository

_COMMIT_URL = re.compile(r"https?://[^/]+/(?P<project>[^/]+/[^/]+)/(?:-/)?commit/(?P<rev>\w+)\S*")
_REVISION = re.compile(r"(?:(?P<project>[\w./-]+)@|commit )?(?P<rev>[\w./~^-]+)")


class _Commit(NamedTuple):
    project: str
    repository: Repository
    hash: str


def suspects(clones: Clones, typed: str, limit: int) -> Suspects:
    """`limit` 0 gives all."""
    catalog = clones.catalog
    node = _fix_named(catalog, typed)
    commit = _commit_of(clones, node, typed) if node else _commit_named(clones, typed)
    if not commit:
        if not node:
            raise UnknownKeyError(typed, lookup.suggestions(catalog, typed))
        return Suspects(typed, node.key, node.title, notes=(_why_no_commit(node),))

    finding = investigate(commit.repository, commit.hash)
    node = node or _node_of(catalog, commit.project, commit.hash)
    key = node.key if node else keys.commit(commit.project, commit.hash[: keys.KEY_HASH])
    title = _title(node) or Clone(commit.repository).commit(commit.hash).subject.strip()
    ranked = [s for s in _by_change(catalog, commit.project, finding.culprits) if s.key != key][
        : limit or None
    ]
    if ranked and ranked[0].confidence < LIKELY:
        notes = ("No change stands out; the long shots are listed.", *finding.notes)
        return Suspects(typed, key, title, commit.hash, near=tuple(ranked), notes=notes)
    return Suspects(typed, key, title, commit.hash, tuple(ranked), notes=finding.notes)


def _fix_named(catalog: Catalog, typed: str) -> Node | None:
    """An issue stands for the change that closes it."""
    found = lookup.find(catalog, typed)
    nodes = [node for node in map(catalog.node, found) if node.type in {*CHANGE_TYPES, NodeType.ISSUE}]
    if len(nodes) == 1 and nodes[0].type is NodeType.ISSUE:
        closers = [catalog.node(edge.subject) for edge in catalog.edges_to([nodes[0].key], [Relation.CLOSES])]
        nodes = [closer for closer in closers if closer.commits] or nodes
    if len(nodes) > 1:
        raise AmbiguousKeyError(typed, [node.key for node in nodes])
    if found and not nodes:
        raise InputError(f"{found[0]} is no change. Give a fix's PR or commit; `changegraph ask` finds one.")
    return nodes[0] if nodes else None


def _commit_of(clones: Clones, node: Node, typed: str) -> _Commit | None:
    """Of a change that landed on several branches: the commit that was typed, else the first to land."""
    if not clones.projects(node.project):
        raise InputError(
            f"This needs the history of {node.project}. Run `changegraph ingest PATH` on its clone."
        )
    meant = [digits for digits in node.commits if digits[: keys.SHORTEST_HASH] in typed.lower()]
    return next(iter(_search(clones, node.project, meant or node.commits)), None)


def _commit_named(clones: Clones, typed: str) -> _Commit | None:
    """A commit that the graph lacks, or a branch."""
    match = _COMMIT_URL.fullmatch(typed.strip()) or _REVISION.fullmatch(typed.strip())
    if not match or (match["rev"].isdecimal() and len(match["rev"]) < keys.SHORTEST_HASH):
        return None  # git would take a PR's number for the start of a hash
    found = _search(clones, match["project"], [match["rev"]])
    if len({(commit.project, commit.hash) for commit in found}) > 1:
        raise AmbiguousKeyError(typed, [keys.commit(c.project, c.hash[: keys.KEY_HASH]) for c in found])
    return found[0] if found else None


def _search(clones: Clones, project: str | None, revs: Sequence[str]) -> list[_Commit]:
    """The oldest of `revs` in each clone. A clone that is gone matters only if no other has one."""
    present, gone = clones.open(*clones.projects(project))
    found = [
        _Commit(owner, repository, repository.text("rev-list", "--no-walk", *hashes).split()[-1])
        for owner, repository in present
        if (hashes := repository.find(revs).values())
    ]
    if gone and revs and not found:
        raise gone
    return found


def _why_no_commit(node: Node) -> str:
    if node.type is NodeType.ISSUE:
        return "No known commit closes this issue. Give the fix's PR or hash."
    if node.commits:
        return "Its commit is not in the clone. Fetch it; in a shallow clone, run `git fetch --unshallow`."
    return "No commit is known for it. Give its hash, or ingest the history that holds it (--since, --rev)."


def _by_change(catalog: Catalog, project: str, culprits: Iterable[Culprit]) -> list[Suspect]:
    """Several commits of one PR make one suspect."""
    by_key: dict[str, Suspect] = {}
    for culprit in culprits:
        node = _node_of(catalog, project, culprit.commit)
        key = node.key if node else keys.commit(project, culprit.commit[: keys.KEY_HASH])
        title, url = _title(node) or culprit.title, node.url if node else None
        first = by_key.get(key) or Suspect(key, 0, culprit.commit, title, culprit.date, url, culprit.evidence)
        by_key[key] = replace(first, confidence=round(first.confidence + culprit.confidence, 2))
    return sorted(by_key.values(), key=lambda suspect: -suspect.confidence)


def _node_of(catalog: Catalog, project: str, digits: str) -> Node | None:
    found = lookup.find(catalog, keys.commit(project, digits))
    return catalog.node(found[0]) if found else None


def _title(node: Node | None) -> str:
    """Nothing, for a node that is only cited."""
    return node.title if node and node.passages else ""
