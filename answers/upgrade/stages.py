"""One number can stand under several releases: as a fix on two branches, or deprecating and then removing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from changegraph.answers.upgrade.entries import narrowed
from changegraph.answers.upgrade.sections import Account
from changegraph.answers.upgrade.span import Span, is_side_patch
from changegraph.graph.catalog import release_order
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Excerpt, starts_within
from changegraph.ontology.vocabulary import Kind, Relation, Role

_WORD = re.compile(r"\w+(?:\.\w+)*")
_SHARED_WORDS = 0.6  # of the shorter entry
_DECISIVE = (Relation.DEPRECATES, Relation.REMOVES, Relation.INTRODUCES, Relation.REQUIRES_PLATFORM)


def stages(span: Span, account: Account) -> list[Account]:
    """The account itself; or one for each thing that was done under its number, oldest first."""
    groups = _groups(account) if len(account.node.releases) > 1 else []
    if len(groups) < 2:
        return [account]
    entries = [entry for group in groups for entry in group]
    # What no release's notes say, such as the commit, tells of the first landing.
    groups[0] += [excerpt for excerpt in account.excerpts if excerpt not in entries]
    unlisted = set(account.node.releases) - {entry.release for entry in entries}
    found = []
    for group in groups:
        own = {entry.release for entry in group} | (unlisted if group is groups[0] else set())
        releases = tuple(release for release in account.node.releases if release in own)
        edges = list(_stated_in(account, group))
        if group is groups[0]:
            edges += [e for e in account.edges if not any(_quotes(e, each) for each in account.excerpts)]
        kinds = tuple(dict.fromkeys(kind for each in group for kind in _kinds(account, each)))
        stage = narrowed(account, tuple(group), tuple(edges), kinds)
        date = group[0].date or span.date_of(keys.parts_of(group[0].release or "").name)
        found.append(replace(stage, node=replace(stage.node, releases=releases, date=date)))
    return found


def _groups(account: Account) -> list[list[Excerpt]]:
    listed = [e for e in account.excerpts if e.role is Role.ENTRY and e.release and not e.evidence.is_record]
    groups: list[list[Excerpt]] = []
    for entry in sorted(listed, key=lambda entry: release_order(entry.release or "")):
        repeated = (group for group in groups if any(_repeats(account, entry, other) for other in group))
        beside = (group for group in groups if group[0].release == entry.release)
        if group := next(repeated, None) or next(beside, None):
            group.append(entry)
        else:
            groups.append([entry])
    return groups


def _repeats(account: Account, entry: Excerpt, earlier: Excerpt) -> bool:
    """A stable branch's notes may word the same fix quite differently."""
    if entry.text == earlier.text:
        return True
    if _effect(account, entry) != _effect(account, earlier):
        return False
    first, second = (set(_WORD.findall(each.text.lower())) for each in (entry, earlier))
    if len(first & second) >= _SHARED_WORDS * min(len(first), len(second)):
        return True
    is_on_a_branch = is_side_patch(earlier.release or "", keys.parts_of(entry.release or "").name)
    return is_on_a_branch and _kinds(account, entry) == _kinds(account, earlier)


def _effect(account: Account, entry: Excerpt) -> set[object]:
    edges = {(e.relation, e.object) for e in account.having(*_DECISIVE) if _quotes(e, entry)}
    return {*edges, *(sign for remark in entry.remarks for sign in remark.signs)}


def _kinds(account: Account, excerpt: Excerpt) -> tuple[Kind, ...]:
    """A workspace from before excerpts had kinds knows only those of the whole change."""
    return excerpt.kinds if any(each.kinds for each in account.excerpts) else account.node.kinds


def _stated_in(account: Account, excerpts: list[Excerpt]) -> Iterator[Edge]:
    for edge in account.edges:
        own = tuple(e for e in edge.evidence if any(starts_within(e, each.evidence) for each in excerpts))
        if own:
            yield replace(edge, evidence=own)


def _quotes(edge: Edge, excerpt: Excerpt) -> bool:
    return any(starts_within(evidence, excerpt.evidence) for evidence in edge.evidence)
