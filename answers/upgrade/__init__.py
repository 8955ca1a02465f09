"""What changes between two versions of a project, and which of it touches the user's code."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from changegraph.answers.presentation import each_entry_once, result_for
from changegraph.answers.records.upgrades import Certainty, Impact, Upgrade, UpgradeChange
from changegraph.answers.upgrade import gaps
from changegraph.answers.upgrade.findings import Finding, findings
from changegraph.answers.upgrade.history import History
from changegraph.answers.upgrade.machines import Machines
from changegraph.answers.upgrade.span import Span
from changegraph.answers.upgrade.targets import packages
from changegraph.answers.upgrade.uses import search
from changegraph.graph.catalog import Catalog
from changegraph.graph.chains import chronology
from changegraph.graph.selection import UNRELEASED
from changegraph.language.phrases import counted, some
from changegraph.ontology.vocabulary import Kind, Relation, Status

__all__ = ["upgrade"]


def upgrade(
    catalog: Catalog,
    project: str,
    after: str,
    up_to: str,
    *,
    backends: Sequence[str] = (),
    hardware: Sequence[str] = (),
    uses: Sequence[Path] = (),
    everything: bool = False,
) -> Upgrade:
    span = Span(catalog, project, after, up_to)
    machines = Machines(catalog, backends, hardware)
    history, roots = History(span), packages(catalog, span.project)
    found = findings(span, history, roots)
    code = search(uses, [item.targets for item in found], roots) if uses else None
    if code:
        pairs = zip(found, code.uses, strict=True)
        found = [replace(item, change=replace(item.change, uses=places)) for item, places in pairs]
    changes = [item.change for item in found if _concerns(item, machines)]
    undone = sorted(
        (node for key, node in span.members.items() if not history.in_effect(key)), key=chronology
    )
    missing = tuple(gaps.missing(span))
    filtered = len(found) - len(changes)
    notes = [f"Left out as being for other backends or hardware: {counted(filtered)}."] if filtered else []
    report = Upgrade(
        span.owner,
        span.after,
        span.up_to,
        tuple(changes),
        (*missing, *machines.notes, *notes, *_unmerged(span), *gaps.bounds(span)),
        missing,
        each_entry_once(
            replace(result_for(catalog, node.key), keys=(node.key,))
            for node in undone
            if not history.reverts(node.key)
        ),
    )
    if not code:
        return report
    report = replace(report, files_read=code.files_read, skipped=code.skipped)
    return _narrowed_to_code(report, everything=everything)


def _is_certainly_used(change: UpgradeChange) -> bool:
    return any(use.certainty is Certainty.CERTAIN for use in change.uses)


def _concerns(finding: Finding, machines: Machines) -> bool:
    """A name that is gone breaks its callers on every backend."""
    is_retired = finding.account.having(Relation.REMOVES, Relation.DEPRECATES)
    return bool(is_retired and _is_certainly_used(finding.change)) or machines.bear(
        finding.change.section, finding.account.edges
    )


def _narrowed_to_code(report: Upgrade, *, everything: bool) -> Upgrade:
    unchecked = tuple(change for change in report.changes if not (change.checkable or change.uses))
    touching = tuple(change for change in report.changes if change.uses)
    hidden = 0 if everything else len(report.changes) - len(touching) - len(unchecked)
    notes = [f"Skipped {skipped.file}: {skipped.reason}." for skipped in report.skipped]
    if unchecked:
        notes.append(f"Unchecked, for want of a definite API to look for: {counted(len(unchecked))}.")
    if hidden:
        notes.append(f"Hidden: {counted(hidden)} that your code does not name (--all).")
    return replace(
        report,
        changes=report.changes if everything else touching,
        notes=(*report.missing, *notes, *report.notes[len(report.missing) :]),
        unchecked=unchecked,
        hidden=hidden,
        breaks_code=any(c.section is Impact.BREAKING and _is_certainly_used(c) for c in touching),
    )


def _unmerged(span: Span) -> Iterator[str]:
    pending = [
        node.key
        for node in sorted(span.changes.values(), key=chronology)
        if node.status is Status.OPEN and Kind.BREAKING in node.kinds
    ]
    if pending and span.up_to == UNRELEASED:
        yield f"Breaking but still open, so not listed: {some(pending, 10)}."
