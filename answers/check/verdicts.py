"""One package's verdict, from the survey of its upgrade."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from changegraph.answers.check.moves import Move
from changegraph.answers.check.project import Exemption, Project
from changegraph.answers.records.checks import Ignored, PackageCheck, Verdict
from changegraph.answers.records.upgrades import Impact, Upgrade, Use
from changegraph.answers.upgrade import narrowed_to_code
from changegraph.answers.upgrade.uses import search
from changegraph.answers.upgrade.uses.comparison import Comparison
from changegraph.answers.upgrade.uses.files import Codebase
from changegraph.answers.upgrade.uses.library import Library
from changegraph.language.phrases import counted, some
from changegraph.ontology import keys, versions
from changegraph.ontology.packages import Code, Listing, Package


class Judge:
    def __init__(self, project: Project, folder: Path, code: Codebase) -> None:
        self._project, self._folder, self._code = project, folder.resolve(), code
        self.used: set[Exemption] = set()

    def unknown(self, move: Move, reason: str) -> PackageCheck:
        whole = [each for each in self._exemptions(move) if each.is_whole]
        self.used.update(whole)
        return replace(_bare(move), reasons=(reason,), ignored=tuple(Ignored(each.reason) for each in whole))

    def judged(
        self, move: Move, surveyed: Upgrade, listing: Listing, runtimes: Sequence[str | None]
    ) -> PackageCheck:
        """`runtimes` are what the two versions need. `highest_safe` is left open where a use fails."""
        ignored = list(self.unknown(move, "").ignored)
        changes = []
        for change in surveyed.changes:
            reasons = {use: self._reason(move, use) for use in change.uses}
            ignored += [Ignored(reason, use) for use, reason in reasons.items() if reason]
            changes.append(replace(change, uses=tuple(use for use in change.uses if not reasons[use])))
        report = narrowed_to_code(replace(surveyed, changes=tuple(changes)))
        published = listing.get(report.to_version)
        result = replace(
            _bare(move),
            report=report,
            regressions=tuple(change for change in changes if change.section is Impact.OPEN_REGRESSION),
            yanked=published.yanked if published else None,
            unmet_runtime=self._project.unmet(move.package.ecosystem, *runtimes),
            advisories=report.advisories,
            ignored=tuple(ignored),
        )
        found = sorted(_reasons(result, report), key=lambda each: list(Verdict).index(each[0]))
        verdict = found[0][0]
        reasons_given = tuple(
            reason for each, reason in found if each is not Verdict.CLEAR or verdict is each
        )
        is_safe = verdict in (Verdict.CLEAR, Verdict.REVIEW)
        return replace(
            result, verdict=verdict, reasons=reasons_given, highest_safe=move.after if is_safe else None
        )

    def faults(self, package: Package, before: Code, after: Code) -> list[Use]:
        """What the code alone shows, or no longer shows."""
        library = replace(Library.of(package, before, after.version), comparison=Comparison(before, after))
        return [
            use for uses in search(self._code, [], library).faults.values() for use in uses if not use.guarded
        ]

    def highest_safe(self, move: Move, report: Upgrade, listing: Listing, code: Callable[[str], Code]) -> str:
        """Found by bisection, so it takes a broken use to stay broken."""
        failing = {use.name for change in report.changes for use in change.uses if use.fails}
        before = code(report.from_version)

        def fails(version: str) -> bool:
            uses = (
                use for use in self.faults(move.package, before, code(version)) if not self._reason(move, use)
            )
            return any(use.fails or use.name in failing for use in uses)

        # What only the notes tell of fails from their release on.
        shown = {use.name for use in self.faults(move.package, before, code(report.to_version))}
        told = (c for c in report.changes if any(use.fails and use.name not in shown for use in c.uses))
        ends = [
            report.to_version,
            *(keys.parts_of(key).name for change in told for key in change.releases[:1]),
        ]
        between = [
            each.version
            for each in listing.published
            if versions.order(before.version) < versions.order(each.version) < min(map(versions.order, ends))
            if each.yanked is None and not versions.is_prerelease(each.version)
        ]
        return [before.version, *between][bisect_left(between, True, key=fails)]

    def _exemptions(self, move: Move) -> list[Exemption]:
        return [each for each in self._project.exemptions if each.concerns(move.package, move.after)]

    def _reason(self, move: Move, use: Use) -> str | None:
        found = next((each for each in self._exemptions(move) if each.covers(use, self._folder)), None)
        self.used.update(filter(None, [found]))
        return found.reason if found else None


def _bare(move: Move) -> PackageCheck:
    package = move.package
    return PackageCheck(
        package.name,
        move.before,
        move.after,
        Verdict.UNKNOWN,
        ecosystem=package.ecosystem,
        lock_file=move.lock,
    )


def _reasons(result: PackageCheck, report: Upgrade) -> Iterator[tuple[Verdict, str]]:
    if failing := [use for change in report.changes for use in change.uses if use.fails]:
        lines = counted(len({(use.file, use.cell, use.line) for use in failing}), "failing line")
        yield Verdict.BREAKS, f"{lines}: {some(list(dict.fromkeys(use.name for use in failing)), 3)}"
    if report.imported and (not report.code_compared or (report.unconfirmed and not report.confirmed)):
        yield Verdict.UNKNOWN, "its code does not show the names that yours uses"
    if report.skipped:
        yield Verdict.UNKNOWN, f"{some([each.file for each in report.skipped], 2)} could not be read"
    yield from ((Verdict.REVIEW, reason) for reason in _doubts(result, report))
    lacking = "; some notes are missing" if report.missing else ""
    yield Verdict.CLEAR, f"no use fails{lacking}" if report.imported else "your code does not import it"


def _doubts(result: PackageCheck, report: Upgrade) -> Iterator[str]:
    if result.yanked is not None:
        word = "yanked" if result.ecosystem == "pypi" else "deprecated"
        yield f"{result.to} is {word}: {result.yanked or 'no reason given'}"
    if result.unmet_runtime:
        yield result.unmet_runtime
    if versions.order(report.from_version) > versions.order(report.to_version):
        yield "this goes back to an older version"
    if result.regressions:
        yield f"{counted(len(result.regressions), 'known regression')}, fixed later"
    standing = (change for change in report.changes if change.section is not Impact.FIXED_REGRESSION)
    if touching := sum(
        any(not use.guarded for use in change.uses) and not any(use.fails for use in change.uses)
        for change in standing
    ):
        yield f"{counted(touching)} may touch your code"
    if report.imported and (
        unchecked := sum(change.section is Impact.BREAKING for change in report.unchecked)
    ):
        yield f"{counted(unchecked, 'breaking change')} to check by hand"
