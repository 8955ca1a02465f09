"""What to use instead, followed through later renames, and when a deprecated API went."""

from collections.abc import Iterator
from dataclasses import replace

from changegraph.answers.records.upgrades import Replacement
from changegraph.answers.upgrade.history import History
from changegraph.answers.upgrade.sections import Account
from changegraph.answers.upgrade.span import Span, firm
from changegraph.graph.lookup import api_spellings
from changegraph.graph.selection import UNRELEASED
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Node, starts_within
from changegraph.ontology.vocabulary import API_RELATIONS, Basis, Relation


def replacements(span: Span, history: History, account: Account) -> tuple[Replacement, ...]:
    """Each ends at the name that the target has. A rename after the target is listed apart."""
    retired = {edge.object for edge in account.having(Relation.REMOVES, Relation.DEPRECATES)}
    found: dict[tuple[str, str], Replacement] = {}
    for old in dict.fromkeys(edge.object for edge in account.having(*API_RELATIONS)):
        successors = list(_successors(span, history, old))
        own = [(edge, later) for edge, later in successors if _states(account.node, edge)]
        for edge, is_later in own or (successors if old in retired else []):
            steps = [([edge], True)] if is_later and not own else _followed(span, history, edge)
            for path, after_target in steps:
                names = [keys.parts_of(key).name for key in (path[0].object, *(e.subject for e in path))]
                evidence = tuple(evidence for step in path for evidence in step.evidence[:1])
                replacement = Replacement(names[0], names[-1], tuple(names[1:-1]), evidence, after_target)
                if guesses := [step.confidence or 0 for step in path if step.basis is Basis.INFERRED]:
                    replacement = replace(replacement, basis=Basis.INFERRED, confidence=min(guesses))
                found.setdefault((names[0], names[-1]), replacement)
    return tuple(found.values())


def removed_in(span: Span, history: History, account: Account) -> tuple[str, Edge] | None:
    """The release that carried out a deprecation, where the sources know of one."""
    deprecated = [edge.object for edge in account.having(Relation.DEPRECATES)]
    spellings = [name for key in deprecated for name in api_spellings(span.catalog, key)]
    for edge in firm(span.catalog.edges_to(spellings, [Relation.REMOVES])):
        if edge.subject in span.observed:  # which tells only by when, and not in which release
            continue
        node = span.changes.get(edge.subject)
        if node and len(node.releases) > 1 and edge.releases:
            is_own = set(edge.releases) & set(account.node.releases) and node.key == account.node.key
            if not is_own and not span.has(span.after, edge.releases[0]) and history.in_effect(node.key):
                return keys.parts_of(edge.releases[0]).name, edge
            continue
        is_later = node and node.key != account.node.key and not span.has(span.after, node.key)
        if node and is_later and node.releases and history.in_effect(node.key):
            return keys.parts_of(node.releases[0]).name, edge
    return None


def _followed(span: Span, history: History, first: Edge) -> Iterator[tuple[list[Edge], bool]]:
    paths, seen = [[first]], {first.object, first.subject}
    for path in paths:
        onward = [
            step for step in _successors(span, history, path[-1].subject) if step[0].subject not in seen
        ]
        if all(is_later for _, is_later in onward):
            yield path, False
        for edge, is_later in onward:
            seen.add(edge.subject)
            if is_later:
                yield [edge], True
            else:
                paths.append([*path, edge])


def _successors(span: Span, history: History, api: str) -> Iterator[tuple[Edge, bool]]:
    """What supersedes an API, and whether only changes that the target lacks say so."""
    catalog = span.catalog
    spellings = api_spellings(catalog, api)
    for edge in catalog.edges_to(spellings, [Relation.SUPERSEDES]):
        naming = (span.changes.get(e.subject) for e in catalog.edges_to([edge.object], API_RELATIONS))
        stating = [node for node in naming if node and _states(node, edge)]
        standing = [
            node for node in stating if history.in_effect(node.key) and span.has(UNRELEASED, node.key)
        ]
        if standing or not stating:
            yield edge, bool(standing) and not any(span.has(span.up_to, node.key) for node in standing)


def _states(node: Node, edge: Edge) -> bool:
    return any(starts_within(evidence, place) for place in node.passages for evidence in edge.evidence)
