"""What changes between two versions of a project, and which of it touches the user's code."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from changegraph.answers.packages import Ingested, Stored, find_package
from changegraph.answers.presentation import each_entry_once, result_for
from changegraph.answers.records.upgrades import Certainty, Impact, Upgrade, UpgradeChange
from changegraph.answers.upgrade import gaps
from changegraph.answers.upgrade.advisories import advisories
from changegraph.answers.upgrade.findings import Finding, Need, findings
from changegraph.answers.upgrade.history import History
from changegraph.answers.upgrade.machines import Machines
from changegraph.answers.upgrade.observations import Observations
from changegraph.answers.upgrade.retirements import Retirements
from changegraph.answers.upgrade.span import Span
from changegraph.answers.upgrade.targets import packages
from changegraph.answers.upgrade.uses import Search, in_order, search
from changegraph.answers.upgrade.uses.comparison import Comparison
from changegraph.answers.upgrade.uses.files import Codebase
from changegraph.answers.upgrade.uses.library import Library
from changegraph.graph.catalog import Catalog
from changegraph.graph.chains import chronology
from changegraph.graph.selection import UNRELEASED
from changegraph.language.phrases import counted, some
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import Basis, Kind, Relation, Status

__all__ = ["narrowed_to_code", "survey"]


def survey(
    catalog: Catalog,
    stored: Stored,
    project: str,
    after: str,
    up_to: str,
    *,
    backends: Sequence[str] = (),
    hardware: Sequence[str] = (),
    code: Codebase | None = None,
    may_go_back: bool = False,
) -> Upgrade:
    """Every change, with its uses in `code`. For a step back to an older version, only the code tells."""
    ingested = find_package(catalog, stored, project)
    span = Span(
        catalog,
        ingested.project if ingested else project,
        after,
        up_to,
        ingested.listing if ingested else None,
        may_go_back=may_go_back,
    )
    machines = Machines(catalog, backends, hardware)
    history, library = History(span), _library(span, ingested)
    retirements = Retirements(span, library)
    found = [
        retirements.followed(each) for each in findings(span, history, library.roots, for_code=bool(code))
    ]
    searched = search(code, [item.targets for item in found], library) if code else None
    observations = Observations(span, ingested.listing.package, library.comparison) if ingested else None
    found = list(_with_uses(found, searched, observations, retirements))
    changes = [item.change for item in found if _concerns(item, machines)]
    left_out = tuple(item.change for item in found if not _concerns(item, machines))
    filtered = len(left_out)
    if observations:
        changes += [observations.of_fault(*each) for each in (searched.faults.items() if searched else ())]
        changes += observations.rest()
    changes.sort(key=lambda change: list(Impact).index(change.section))
    undone = sorted(
        (node for key, node in span.members.items() if not history.in_effect(key)), key=chronology
    )
    missing = tuple(gaps.missing(span, ingested))
    notes = [f"Left out as being for other backends or hardware: {counted(filtered)}."] if filtered else []
    report = Upgrade(
        span.owner,
        span.after,
        span.up_to,
        tuple(changes),
        (*missing, *machines.notes, *notes, *_unmerged(span), *gaps.bounds(span, ingested)),
        missing,
        each_entry_once(
            replace(result_for(catalog, node.key), keys=(node.key,))
            for node in undone
            if not history.reverts(node.key)
        ),
        code_compared=bool(library.comparison),
        advisories=advisories(span, history),
        left_out=left_out,
    )
    if not searched:
        return report
    return replace(
        report,
        files_read=searched.files_read,
        skipped=tuple(searched.skipped),
        imported=searched.is_imported,
        confirmed=len(searched.confirmed),
        unconfirmed=tuple(sorted(searched.unconfirmed)),
    )


def _library(span: Span, ingested: Ingested | None) -> Library:
    if not ingested:
        return Library(span.project, packages(span.catalog, span.project), span.up_to)
    before, after = ingested.code(span.after), ingested.code(span.up_to)
    library = Library.of(
        ingested.listing.package, before or after or ingested.code(ingested.listing.read[-1]), span.up_to
    )
    is_comparable = before and after and before.modules and after.modules
    return (
        replace(library, comparison=Comparison(before, after))
        if before and after and is_comparable
        else library
    )


def _with_uses(
    found: list[Finding], searched: Search | None, observations: Observations | None, retirements: Retirements
) -> Iterator[Finding]:
    for index, finding in enumerate(found):
        faults = searched.explained.get(index, set()) if searched else set()
        if any(fault.is_sure for fault in faults):
            finding = retirements.followed(finding, is_gone=True)
        change = replace(finding.change, uses=in_order(searched.uses[index])) if searched else finding.change
        is_called = bool(searched and index in searched.called)
        if (finding.needs is Need.FAULT and not faults) or (finding.needs is Need.CALL and not is_called):
            continue
        if observations:
            retired = finding.account.having(Relation.REMOVES, Relation.DEPRECATES)
            named = [keys.parts_of(edge.object).name for edge in retired if edge.basis is not Basis.INFERRED]
            change = observations.beside(change, named, faults)
        yield replace(finding, change=change)


def _is_certainly_used(change: UpgradeChange) -> bool:
    return any(use.certainty is Certainty.CERTAIN and not use.guarded for use in change.uses)


def _concerns(finding: Finding, machines: Machines) -> bool:
    """A name that is gone breaks its callers on every backend."""
    is_retired = finding.account.having(Relation.REMOVES, Relation.DEPRECATES)
    return bool(is_retired and _is_certainly_used(finding.change)) or machines.bear(
        finding.change.section, finding.account.stated.edges
    )


def narrowed_to_code(report: Upgrade, *, everything: bool = False) -> Upgrade:
    """A survey as it is shown: what touches the code, unless `everything`, and what cannot be ruled out."""
    if report.files_read is None:
        return report
    unchecked = tuple(change for change in report.changes if not (change.checkable or change.uses))
    touching = tuple(change for change in report.changes if change.uses)
    hidden = 0 if everything else len(report.changes) - len(touching) - len(unchecked)
    notes = [f"Skipped {skipped.file}: {skipped.reason}." for skipped in report.skipped]
    if unchecked:
        notes.append(f"Unchecked, for want of a definite API to look for: {counted(len(unchecked))}.")
    if report.unconfirmed:
        notes.append(f"The package's code neither shows nor rules out {some(report.unconfirmed, 5)}.")
    if hidden:
        notes.append(f"Hidden: {counted(hidden)} that your code does not name (--all).")
    # Without the code to tell what fails, whatever the notes call breaking counts.
    is_feared = not report.code_compared and any(
        change.section is Impact.BREAKING and _is_certainly_used(change) for change in touching
    )
    return replace(
        report,
        changes=report.changes if everything else touching,
        notes=(*report.missing, *notes, *report.notes[len(report.missing) :]),
        unchecked=unchecked,
        hidden=hidden,
        breaks_code=is_feared or any(use.fails for change in touching for use in change.uses),
    )


def _unmerged(span: Span) -> Iterator[str]:
    pending = [
        node.key
        for node in sorted(span.changes.values(), key=chronology)
        if node.status is Status.OPEN and Kind.BREAKING in node.kinds
    ]
    if pending and span.up_to == UNRELEASED:
        yield f"Breaking but still open, so not listed: {some(pending, 10)}."
