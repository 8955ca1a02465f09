"""What an upgrade report says, in the words that its terminal and Markdown forms share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from changegraph.cli.rendering.lines import basis_text, edge_text, fate, place, shortened
from changegraph.ontology import keys
from changegraph.ontology.records import Evidence
from changegraph.ontology.vocabulary import Basis, NodeType
from changegraph.records import Certainty, Impact, Replacement, Result, Upgrade, UpgradeChange, Use
from changegraph.wording import counted

MOST_USES = 8
_MOST_REGRESSIONS = 20
_MOST_QUOTED_REGRESSIONS = 10
_LONGEST_QUOTE = 600
_UNNUMBERED = (NodeType.ENTRY, NodeType.API, NodeType.RELEASE)
_HEADINGS = {
    Impact.BREAKING: "Breaking changes",
    Impact.BEHAVIOUR: "Changes in behaviour that the notes do not mark",
    Impact.DEPRECATED: "Deprecations",
    Impact.REQUIREMENT: "Raised requirements",
    Impact.OPEN_REGRESSION: "Regressions still open at {}, listed by their fixes",
    Impact.FIXED_REGRESSION: "Regressions fixed",
}


def title(report: Upgrade) -> str:
    return f"Upgrading {report.project} from {report.from_version} to {report.to_version}"


def summary(report: Upgrade) -> str:
    if report.files_read is None:
        counts = [(sum(c.section is section for c in report.changes), section) for section in Impact]
        listed = ", ".join(f"{section.replace('-', ' ')}: {number}" for number, section in counts if number)
        return f"{listed.capitalize()}." if listed else "The sources record nothing to act on in this range."
    touching = [change for change in report.changes if change.uses]
    certain = [change for change in touching if change.uses[0].certainty is Certainty.CERTAIN]
    breaking = sum(change.section is Impact.BREAKING for change in certain)
    files = f"{counted(report.files_read, 'file')} read"
    skipped = f", {len(report.skipped)} skipped" if report.skipped else ""
    failing = len({(u.file, u.cell, u.line) for change in touching for u in change.uses if u.fails})
    opening = (
        f"{counted(failing, 'line')} of your code cannot work in {report.to_version}. " if failing else ""
    )
    return opening + (
        f"Changes that touch your code: {len(certain)} certainly ({breaking} breaking), "
        f"{len(touching) - len(certain)} possibly; {len(report.unchecked)} unchecked. {files}{skipped}."
    )


def sections(report: Upgrade, *, whole: bool) -> Iterator[tuple[str, Sequence[UpgradeChange]]]:
    for section, heading in _HEADINGS.items():
        if members := [change for change in report.changes if change.section is section]:
            is_cut = section is Impact.FIXED_REGRESSION and not whole
            shown = members[:_MOST_REGRESSIONS] if is_cut else members
            yield _counted(heading.format(report.to_version), shown, len(members))


def unchecked(report: Upgrade, *, whole: bool) -> Iterator[tuple[str, Sequence[UpgradeChange]]]:
    """With --all they stand in their sections. A fixed regression asks nothing of the reader."""
    members = [change for change in report.unchecked if change.section is not Impact.FIXED_REGRESSION]
    if members and not whole:
        yield _counted("Check by hand: your code cannot rule these out", members, len(report.unchecked))


def _counted(heading: str, shown: Sequence[UpgradeChange], total: int) -> tuple[str, Sequence[UpgradeChange]]:
    cut = f"{len(shown)} of {total}; --all shows all" if len(shown) < total else total
    return f"{heading} ({cut})", shown


def is_brief(change: UpgradeChange, section: Sequence[UpgradeChange], *, whole: bool) -> bool:
    """A history has regressions by the hundred; quoted, they would drown the rest."""
    is_crowded = change.section is Impact.OPEN_REGRESSION and len(section) > _MOST_QUOTED_REGRESSIONS
    return not whole and (is_crowded or change.section is Impact.FIXED_REGRESSION)


def when(result: Result) -> str:
    release = keys.parts_of(result.releases[0]).name if result.releases else None
    if release and result.basis is Basis.OBSERVED:
        return f"by {release}"
    return fate(result) or release or result.date or "unreleased"


def numbered(result: Result) -> tuple[str, ...]:
    """An entry's key is a digest, which tells a reader nothing."""
    return tuple(key for key in result.keys if keys.parts_of(key).type not in _UNNUMBERED)


def source(result: Result) -> list[str]:
    """Where it is described, unless its key says so."""
    return [place(evidence) for evidence in result.evidence[:1] if evidence.source not in result.keys]


def remarks(change: UpgradeChange) -> Iterator[str]:
    yield from (why[0].upper() + why[1:] for why in change.why)
    if change.section is Impact.OPEN_REGRESSION and not change.releases and not fate(change):
        yield "This fix is in no known release"
    if change.deadline:
        yield f"Deadline: {change.deadline}"
    edges = (*change.via, *change.later)
    if lineage := [edge_text(edge, seen_from=change.keys, fates=change.fates).plain for edge in edges]:
        said = "; ".join(dict.fromkeys(lineage))
        yield said[0].upper() + said[1:]


def aside(replacement: Replacement, report: Upgrade) -> str:
    doubt = basis_text(replacement.basis, replacement.confidence).plain
    if replacement.after_target:
        return f" (after {report.to_version}){doubt}"
    return f" (by way of {', '.join(replacement.through)}){doubt}" if replacement.through else doubt


def standing(use: Use) -> str:
    """Empty for a certain use that may well work."""
    if use.fails or use.guarded:
        return "fails" if use.fails else "guarded"
    return "possible" if use.certainty is Certainty.POSSIBLE else ""


def quotes(change: UpgradeChange, *, whole: bool) -> Iterator[Evidence]:
    """The passage, then whichever deciding sentences its shown part lacks."""
    shown = ""
    for evidence in change.evidence:
        if evidence.quote not in shown:
            quote = evidence.quote if whole else shortened(evidence.quote, _LONGEST_QUOTE)
            shown += quote
            yield replace(evidence, quote=quote)


def place_of(use: Use) -> str:
    return f"{use.file}:{use.line}" if use.cell is None else f"{use.file}:cell {use.cell}:{use.line}"
