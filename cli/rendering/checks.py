"""A check on the terminal and as Markdown: one line for each package, then the details, the worst first."""

from collections import Counter
from collections.abc import Iterator

from changegraph.cli.rendering import upgrade_markdown
from changegraph.cli.rendering import upgrade_parts as parts
from changegraph.cli.rendering.lines import FAINT, WARNING, basis_text, say, say_notes, text
from changegraph.cli.rendering.upgrade import print_upgrade
from changegraph.cli.rendering.upgrade_markdown import escaped
from changegraph.cli.terminal import harmless
from changegraph.records import Check, Impact, PackageCheck, Upgrade, Verdict
from changegraph.wording import counted, some

_STYLES = {
    Verdict.BREAKS: "bold red",
    Verdict.UNKNOWN: WARNING,
    Verdict.REVIEW: WARNING,
    Verdict.CLEAR: "green",
}
_MOST_REGRESSIONS = 10


def print_check(result: Check, *, whole: bool) -> None:
    width = max((len(move_of(package)) for package in result.packages), default=0)
    for package in result.packages:
        verdict = text(f"{package.verdict:9}", _STYLES[package.verdict])
        say(verdict, text(f"{move_of(package):{width}}  ", "bold"), outcome(package), hanging=" " * 9)
    say(text(totals(result), FAINT))
    for package in result.packages:
        facts, report = list(facts_of(package, whole=whole)), details_of(package, whole=whole)
        if facts or report:
            say()
            say(text(f"== {move_of(package)}: {package.verdict}", _STYLES[package.verdict]))
        for fact in facts:
            say(fact, hanging="  ")
        if report:
            print_upgrade(report, whole=whole)
    say_notes(result.notes)


def as_markdown(result: Check, *, whole: bool) -> str:
    lines = ["# Dependency check", "", totals(result)]
    if result.packages:
        lines += ["", "| Verdict | Package | Why |", "|---|---|---|"]
    for package in result.packages:
        cells = (f"**{package.verdict}**", escaped(move_of(package)), escaped(outcome(package)))
        lines.append(
            "| " + " | ".join(cell.replace("\\|", "|").replace("|", "&#124;") for cell in cells) + " |"
        )
    for package in result.packages:
        facts, report = list(facts_of(package, whole=whole)), details_of(package, whole=whole)
        if facts or report:
            lines += ["", f"## {escaped(move_of(package))}: {package.verdict}", ""]
            lines += [f"- {escaped(fact)}" for fact in facts]
        if report:
            lines += ["", *upgrade_markdown.body(report, whole=whole, level="###")]
    if result.notes:
        lines += ["", "## Notes", "", *(f"- {escaped(note)}" for note in result.notes)]
    return harmless("\n".join(lines)) + "\n"


def move_of(package: PackageCheck) -> str:
    return f"{package.name} {package.from_ or '?'} → {package.to or '?'}"


def totals(result: Check) -> str:
    counts = Counter(package.verdict for package in result.packages)
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
    return f"{counted(len(result.packages), 'package')} moved{f': {verdicts}' if verdicts else ''}."


def outcome(package: PackageCheck) -> str:
    is_held_back = package.verdict is Verdict.BREAKS and package.highest_safe
    extras = [f"nothing fails up to {package.highest_safe}"] if is_held_back else []
    extras += [f"closes {some(package.advisories, 2)}"] if package.advisories else []
    extras += ["see the ignore list"] if package.ignored else []
    return "; ".join([*(reason.removesuffix(".") for reason in package.reasons), *extras])


def facts_of(package: PackageCheck, *, whole: bool) -> Iterator[str]:
    shown = package.regressions if whole else package.regressions[:_MOST_REGRESSIONS]
    for fix in shown:
        basis, place = (
            basis_text(fix.basis, fix.confidence).plain,
            "".join(f" ({p})" for p in parts.source(fix)),
        )
        yield f"Regression, fixed in {parts.when(fix)}{basis}: {fix.title}{place}"
    if len(shown) < len(package.regressions):
        yield f"{len(shown)} of {len(package.regressions)} regressions (--all)"
    if package.advisories[2:]:
        yield f"Closes {', '.join(package.advisories)}"
    for each in package.ignored:
        yield f"Ignored{f' at {parts.place_of(each.use)}' if each.use else ''}: {each.reason}"


def details_of(package: PackageCheck, *, whole: bool) -> Upgrade | None:
    """Unless `whole`, only for a package whose changes the reader must look at."""
    report = package.report
    if not report or whole:
        return report
    breaking = tuple(change for change in report.unchecked if change.section is Impact.BREAKING)
    is_due = package.verdict is not Verdict.CLEAR and (report.changes or (report.imported and breaking))
    return report if is_due else None
