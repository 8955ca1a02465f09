"""A backport's plan, and an audit's findings."""

from collections.abc import Sequence

from rich.text import Text

from changegraph.cli.rendering import lines
from changegraph.cli.rendering.lines import FAINT, INFERRED, WARNING, say, text
from changegraph.cli.terminal import console
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import Basis
from changegraph.records import Backport, Holding, Pick, Sign
from changegraph.wording import counted

_HEADING, _ALARM = "bold", "bold red"


def print_backport(plan: Backport) -> None:
    quoted: set[str] = set()
    for pick in plan.requested:
        say(_headline(pick))
    lines.say_notes(plan.warnings)
    _section(text("DO NOT TAKE ALONE", _ALARM), plan.required, quoted)
    _optional(plan.optional, quoted)
    if plan.prerequisites:
        say()
        say(text("PROBABLY NEEDED FIRST", _HEADING), text(" (inferred; not in the command)", INFERRED))
    for pick in plan.prerequisites:
        say(_headline(pick), indent="  ", hanging="    ")
        say(lines.basis_text(pick.basis, pick.confidence, pick.why), indent="   ", hanging="     ")
    if plan.present:
        say()
        say(text(f"ALREADY ON {plan.onto}", _HEADING))
    for pick in plan.present:
        say(_headline(pick), _held(pick.held), indent="  ")
    if plan.conflicts:
        say()
        say(text(f"CONFLICTS ON {plan.onto}", _ALARM))
    for conflict in plan.conflicts or ():
        aside = text("  (perhaps only through an earlier conflict)" if conflict.knock_on else "", FAINT)
        say(
            f"{conflict.commit[: keys.KEY_HASH]}  {', '.join(conflict.files)}",
            aside,
            indent="  ",
            hanging="    ",
        )
    _ending(plan)


def print_audit(findings: Backport) -> None:
    quoted: set[str] = set()
    if count := len(findings.required):
        say(text(f"{findings.onto} lacks {counted(count, 'known fix')}", _ALARM))
    for flawed in findings.requested:
        say()
        say(_headline(flawed), _held(flawed.held))
        for fix in findings.required:
            if any(flawed.keys[0] in (edge.subject, edge.object) for edge in fix.via):
                _entry(fix, quoted, "lacks ")
    _optional(findings.optional, quoted)
    lines.say_notes(findings.warnings)
    _ending(findings)


def _optional(picks: Sequence[Pick], quoted: set[str]) -> None:
    guessed = [pick for pick in picks if pick.basis is Basis.INFERRED]
    _section(
        text("POSSIBLY NEEDED", _HEADING) + text(" (inferred; not in the command)", INFERRED), guessed, quoted
    )
    _section(text("OPTIONAL", _HEADING), [pick for pick in picks if pick not in guessed], quoted, later=True)


def _section(heading: Text, picks: Sequence[Pick], quoted: set[str], *, later: bool = False) -> None:
    if picks:
        say()
        say(heading)
    for pick in picks:
        _entry(pick, quoted)
        if later:
            lines.say_edges(pick.later, pick.keys, "    ", quoted, pick.fates)


def _entry(pick: Pick, quoted: set[str], label: str = "") -> None:
    why = text(f"  ({'; '.join(pick.why)})" if pick.why else "", FAINT)
    say(text(label, WARNING), _headline(pick), why, indent="  ", hanging="    ")
    lines.say_edges([edge for edge in pick.via if edge.subject in pick.keys], pick.keys, "    ", quoted)


def _headline(pick: Pick) -> Text:
    """A commit's key already holds its hash."""
    hashes = [digits[: keys.KEY_HASH] for digits in pick.commits]
    shown = "".join(f"  {digits}" for digits in hashes if not pick.keys[0].endswith(digits))
    lack = lines.fate(pick) or ("" if hashes or pick.held else "no known commit")
    state = text(f"  {lack}", WARNING) if lack else text(f"  {pick.date}" if pick.date else "", FAINT)
    return lines.keys_text(pick) + text(shown) + text(lines.title_of(pick)) + state


def _held(held: Holding | None) -> Text:
    if not held:
        return Text()
    how = "inherited" if held.sign is Sign.ANCESTRY else f"as {held.commit[: keys.KEY_HASH]}, by {held.sign}"
    undone = f"; reverted in {held.reverted_by[: keys.KEY_HASH]}" if held.reverted_by else ""
    return text(f"  ({how}{undone})", FAINT)


def _ending(plan: Backport) -> None:
    if plan.command:
        say()
        if plan.unpicked:
            say(text(f"INCOMPLETE: the command lacks {', '.join(plan.unpicked)}", _ALARM))
        console().print(text(plan.command, _HEADING), soft_wrap=True)  # unbroken, for pasting
    lines.say_notes(plan.notes[len(plan.warnings) :])
