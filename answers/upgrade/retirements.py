"""A deprecation, followed to the release that carries it out without naming it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from changegraph.answers.records.upgrades import Impact
from changegraph.answers.upgrade.findings import Finding
from changegraph.answers.upgrade.span import Span
from changegraph.answers.upgrade.uses.library import Library
from changegraph.answers.upgrade.uses.records import Target
from changegraph.graph.catalog import release_order
from changegraph.ontology import keys, versions
from changegraph.ontology.records import Evidence, Node
from changegraph.ontology.vocabulary import Basis

_MAJORS = 3
_WORD = re.compile(r"[a-z]+")
_VERSION = re.compile(r"(?<![\w.#-])v?(?P<version>\d{1,4}(?:\.\d{1,4}){0,2})(?![\w-])")
_REMOVING = {"remove", "removed", "removes", "removal", "drop", "dropped", "delete", "deleted", "expired"}
# An entry with no word but these says nothing of what it removes.
_SWEEPING = re.compile(
    r"all|any|previous(?:ly)?|long|old|remaining|formerly|already|now|deprecat\w+|code|apis?|features?|"
    r"functionality|functions|methods|classes|arguments|parameters|names|aliases|items|things|the|that|was|"
    r"were|is|are|has|have|been|and|of|in|for|to|as|since|before|earlier|prior|marked|versions?|releases?|v|x"
)


class Retirements:
    def __init__(self, span: Span, library: Library) -> None:
        self._span, self._library = span, library
        sweeps = (node for node in span.changes.values() if node.releases and _is_sweep(node))
        self._sweeps = sorted(sweeps, key=lambda node: release_order(node.releases[0]))

    def followed(self, finding: Finding, *, is_gone: bool = False) -> Finding:
        """As a breaking change, if its time ran out within the span and the code does not say otherwise."""
        change = finding.change
        if self._library.comparison and _is_sweep(finding.account.node):
            return replace(finding, change=replace(change, checkable=True))  # the code shows what went
        is_stated = change.section is Impact.DEPRECATED and change.basis is not Basis.INFERRED
        if not is_stated or not change.releases or finding.is_removed_by_name:
            return finding
        version, how, evidence = next(self._ends(finding), ("", "", ()))
        release = keys.release(self._span.owner, version)
        if not version or not self._span.contains(release):
            return finding
        targets = tuple(
            replace(each, is_removed=True) if self._goes(each) else each for each in finding.targets
        )
        if self._library.comparison and targets == finding.targets and not is_gone:
            return finding
        why = f"deprecated in {keys.parts_of(change.releases[0]).name}; {how}"
        change = replace(change, section=Impact.BREAKING, why=(why,), evidence=(*change.evidence, *evidence))
        change = replace(change, releases=(release,), date=self._span.date_of(version), deadline=None)
        return replace(finding, change=change, targets=targets, needs=None)

    def _ends(self, finding: Finding) -> Iterator[tuple[str, str, tuple[Evidence, ...]]]:
        since = versions.numbers(keys.parts_of(finding.change.releases[0]).name)
        given = _VERSION.search(finding.change.deadline or "")
        # A year, or another product's version, is no deadline of this one.
        is_own = given and since < versions.numbers(given["version"]) <= (since[0] + _MAJORS, 0, 0)
        due = given["version"] if given and is_own else ""
        for sweep in self._sweeps:
            version = keys.parts_of(sweep.releases[0]).name
            reach = _VERSION.search(sweep.title)
            is_reached = not reach or since[:2] <= versions.numbers(reach["version"].replace(".x", ""))[:2]
            # What outlived several major versions was evidently kept.
            is_due = versions.numbers(due) <= versions.numbers(version) and (
                due or versions.numbers(version)[0] < since[0] + _MAJORS
            )
            is_shipped = self._span.has(self._span.up_to, sweep.releases[0])
            if versions.numbers(version)[:2] > since[:2] and is_reached and is_due and is_shipped:
                quotes = tuple(each.evidence for each in self._span.catalog.describing(sweep.key)[:1])
                yield version, f"{version} removes deprecated code", quotes
        if due:
            yield due, f"its deadline, {due}, has passed", ()

    def _goes(self, target: Target) -> bool:
        """Where there is code, only if the old version showed it and the new one does not."""
        if not (comparison := self._library.comparison):
            return target.is_sure and (target.is_retired or bool(target.keyword and not target.is_default))
        return target.is_sure and target.is_retired and comparison.has_lost(target.name)


def _is_sweep(node: Node) -> bool:
    title = node.title.lower()
    words = set(_WORD.findall(title)) if "deprecat" in title else set()
    return bool(words & _REMOVING) and all(map(_SWEEPING.fullmatch, words - _REMOVING))
