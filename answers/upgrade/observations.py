"""What the code of two versions shows, as changes of a report. What the notes tell too is one change."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from changegraph.answers.records.upgrades import Impact, Replacement, UpgradeChange, Use
from changegraph.answers.upgrade.span import Span
from changegraph.answers.upgrade.uses import in_order
from changegraph.answers.upgrade.uses.comparison import Comparison, Fault
from changegraph.answers.upgrade.uses.records import name_of
from changegraph.language.phrases import some
from changegraph.ontology import keys
from changegraph.ontology.packages import Ecosystem, Package
from changegraph.ontology.records import Edge, Evidence
from changegraph.ontology.vocabulary import API_RELATIONS, Basis, Relation

_RULE = "code-comparison"
_MOST_QUOTES = 2
_MOST_NAMES = 6


class Observations:
    def __init__(self, span: Span, package: Package, comparison: Comparison | None) -> None:
        self._span, self._package, self._comparison = span, package, comparison
        edges = span.catalog.edges_from(span.observed, (Relation.REMOVES, Relation.MODIFIES))
        # What went in one release may be back in a later one.
        self._edges = {
            name: edge
            for edge in edges
            if span.contains(edge.subject) and (name := keys.parts_of(edge.object).name)
            if not (comparison and comparison.still_has(name_of(name)))
        }
        self._told: set[str] = set()

    def beside(self, change: UpgradeChange, named: Sequence[str], faults: set[Fault]) -> UpgradeChange:
        """A change of the notes, with what the code shows of the APIs that it retires."""
        sure = sorted((fault for fault in faults if fault.is_sure), key=lambda fault: fault.api)
        edges = [self._edges[name] for name in named if name in self._edges]
        self._told.update(named, (fault.api for fault in faults))
        shown = [self._evidence(fault) for fault in sure] or [edge.evidence[0] for edge in edges]
        change = replace(change, evidence=(*change.evidence, *dict.fromkeys(shown[:_MOST_QUOTES])))
        if shown and change.section is not Impact.BREAKING:
            since = f" in {keys.parts_of(change.releases[0]).name}" if change.releases else ""
            why = (
                f"deprecated{since}, and gone by"
                if change.section is Impact.DEPRECATED
                else "shown by the code of"
            )
            return replace(change, section=Impact.BREAKING, why=(f"{why} {self._span.up_to}",))
        return change

    def of_fault(self, fault: Fault, uses: Sequence[Use]) -> UpgradeChange:
        """With whatever the notes of the span say of that name."""
        self._told.add(fault.api)
        span, edge, api = self._span, self._edges.get(fault.api), keys.api(self._span.project, fault.api)
        naming = (e for e in span.catalog.edges_to([api], API_RELATIONS) if e.basis is Basis.STATED)
        quotes = [e.evidence[0] for e in naming if not span.has(span.after, e.subject)]
        successors = span.catalog.edges_to([api], [Relation.SUPERSEDES])
        steps = (
            Replacement(
                fault.api, keys.parts_of(e.subject).name, (), e.evidence[:1], False, e.basis, e.confidence
            )
            for e in successors
        )
        change = self._change(edge, api, f"`{'.'.join(fault.name)}` {fault.what}", [fault.api])
        return replace(
            change,
            evidence=(self._evidence(fault), *quotes[-_MOST_QUOTES:]),
            why=tuple(self._hints(fault)),
            replacements=tuple(steps),
            uses=in_order(uses),
        )

    def rest(self) -> Iterator[UpgradeChange]:
        """What no other change has told, by module, class or function. Call it last."""
        untold: dict[str, list[str]] = {}
        for name, edge in self._edges.items():
            if name not in self._told:
                untold.setdefault(edge.subject, []).append(name)
        for key, names in untold.items():
            edge, leaves = self._edges[names[0]], [name.rpartition(".")[2] for name in names]
            title = f"{self._span.observed[key].title.partition(':')[0]}: {some(leaves, _MOST_NAMES)}"
            quote = f"{edge.evidence[0].quote.partition(':')[0]}: {', '.join(leaves)}"
            yield replace(
                self._change(edge, key, title, names), evidence=(replace(edge.evidence[0], quote=quote),)
            )
        yield from self._requirements()

    def _requirements(self) -> Iterator[UpgradeChange]:
        if not self._comparison:
            return
        before, after = self._comparison.before, self._comparison.after
        runtime = "Python" if self._package.ecosystem is Ecosystem.PYPI else "Node.js"
        needed = set(map(_plainly, before.required))
        added = [line for line in after.required if _plainly(line) not in needed]
        titles = [f"Requires {some(added, _MOST_NAMES)}"] if added else []
        if after.runtime and after.runtime != before.runtime:
            titles.insert(0, f"Requires {runtime} {after.runtime} (was {before.runtime or 'any'})")
        for title in titles:
            change = self._change(None, keys.release(self._span.owner, after.version), title, ())
            evidence = Evidence(self._package.at(after.version), 1, 1, title, "metadata")
            yield replace(change, section=Impact.REQUIREMENT, evidence=(evidence,), checkable=False)

    def _change(self, edge: Edge | None, key: str, title: str, names: Sequence[str]) -> UpgradeChange:
        node = self._span.observed[edge.subject] if edge else None
        return UpgradeChange(
            (node.key if node else key,),
            title,
            date=node.date if node else self._span.date_of(self._span.up_to),
            releases=node.releases if node else (keys.release(self._span.owner, self._span.up_to),),
            basis=Basis.OBSERVED,
            apis=tuple(names),
            checkable=bool(self._comparison),
        )

    def _evidence(self, fault: Fault) -> Evidence:
        """It points at the earlier version's definition."""
        assert self._comparison
        before, after = self._comparison.before.version, self._comparison.after.version
        found = self._comparison.old.find(fault.name)
        line = found.member.get("line", 1) if found.member else 1
        quote = f"`{'.'.join(fault.name)}` {fault.what} in {after}, compared with {before}"
        return Evidence(f"{self._package.at(before)}/{found.file}".rstrip("/"), line, line, quote, _RULE)

    def _hints(self, fault: Fault) -> Iterator[str]:
        assert self._comparison
        old, new, leaf = self._comparison.old, self._comparison.new, fault.name[-1]
        if not fault.is_sure and fault.what.startswith("may"):
            yield f"the code of {self._span.up_to} no longer shows it, but may supply it at run time"
        homes = [
            f"{name}.{leaf}"
            for name, module in new.modules.items()
            if module.get("members", {}).get(leaf, {"sort": "alias"})["sort"] != "alias"
            and fault.what.endswith("gone")
            if leaf not in old.modules.get(name, {}).get("members", ())
            and "._" not in name
            and "<" not in name
        ]
        if homes:
            yield f"that name is new at {some(homes, 3)}"


def _plainly(requirement: str) -> str:
    """Build tools spell one requirement in several ways.

    >>> _plainly("Husk_Kit (>=2.1)") == _plainly("husk-kit>=2.1")
    True
    """
    return re.sub(r"[\s()'\"]", "", requirement).lower().replace("_", "-")
