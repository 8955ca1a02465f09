"""An upgrade report on the terminal."""

from dataclasses import replace

from rich.text import Text

from changegraph.cli.rendering import upgrade_parts as parts
from changegraph.cli.rendering.lines import (
    FAINT,
    INFERRED,
    KEY,
    WARNING,
    basis_text,
    edge_text,
    keys_text,
    say,
    say_notes,
    say_quote,
    says_no_more,
    text,
)
from changegraph.records import Result, Upgrade, UpgradeChange

_INDENT = "    "
_MOST_CODE_LINES = 12


def print_upgrade(report: Upgrade, *, whole: bool) -> None:
    say(text(parts.title(report), "bold"))
    for gap in report.missing:
        say(text(f"Incomplete: {gap}", WARNING), indent="! ")
    say(parts.summary(report))
    for heading, changes in parts.sections(report, whole=whole):
        _say_heading(heading)
        for change in changes:
            _say_change(report, change, whole=whole, is_brief=parts.is_brief(change, changes, whole=whole))
    for heading, changes in parts.unchecked(report, whole=whole):
        _say_heading(heading)
        for change in changes:
            _say_title(change, text(f"  {change.section}", WARNING), _source(change))
    if report.reverted:
        _say_heading(f"Reverted within the range, so not in effect ({len(report.reverted)})")
    for result in report.reverted:
        fates = (Text("  ") + edge_text(edge, seen_from=result.keys) for edge in result.later)
        _say_title(result, *fates)
    say_notes(report.notes[len(report.missing) :])


def _say_heading(heading: str) -> None:
    say()
    say(text(heading.upper().replace("--ALL", "--all"), "bold underline"))


def _source(result: Result) -> Text:
    return text("".join(f"  {where}" for where in parts.source(result)), FAINT)


def _say_title(result: Result, *after: Text) -> None:
    numbered = parts.numbered(result)
    key = keys_text(replace(result, keys=numbered)) + Text("  ") if numbered else Text()
    when = text(f"{parts.when(result)}  ", FAINT)
    basis = basis_text(result.basis, result.confidence)
    say(when, key, text(result.title, "bold"), basis, *after, indent="  ", hanging=_INDENT)


def _say_change(report: Upgrade, change: UpgradeChange, *, whole: bool, is_brief: bool) -> None:
    if not is_brief:
        say()
    quotes = [] if is_brief else list(parts.quotes(change, whole=whole))
    is_title = bool(quotes) and says_no_more(quotes[0].quote, change.title)
    _say_title(change, _source(change) if is_brief or is_title else Text())
    for step in change.replacements:
        say(text(step.old, KEY), " → ", text(step.new, KEY), parts.aside(step, report), indent=_INDENT)
    for remark in parts.remarks(change):
        say(text(remark, WARNING), indent=_INDENT)
    shown = change.uses if whole else change.uses[: parts.MOST_USES]
    for use in shown:
        doubt = text(
            f"  ({word})" if (word := parts.standing(use)) else "", "bold red" if use.fails else INFERRED
        )
        say(text(parts.place_of(use), "bold green"), doubt, f"  {use.code}", indent=_INDENT)
    if len(shown) < len(change.uses):
        say(text(f"{len(shown)} of {len(change.uses)} places (--all)", FAINT), indent=_INDENT)
    if report.files_read is not None and not change.uses:
        say(
            text("Not named in your code" if change.checkable else "Unchecked: look by hand", FAINT),
            indent=_INDENT,
        )
    if is_brief:
        return
    for evidence in quotes[1:] if is_title else quotes:
        say_quote(evidence, _INDENT, whole=True)
    for sample in change.code:
        lines = sample.text.rstrip().split("\n")
        kept = lines if whole else lines[:_MOST_CODE_LINES]
        say(text(f"{sample.label or 'Example'}:", FAINT), indent=_INDENT)
        for line in kept:
            say(line, indent=f"{_INDENT}│ ", hanging=f"{_INDENT}│   ")
        if len(kept) < len(lines):
            say(text(f"… {len(kept)} of {len(lines)} lines (--all)", FAINT), indent=f"{_INDENT}│ ")
