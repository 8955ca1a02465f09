"""A fix, its suspects, and the lines that each of them wrote."""

from changegraph.cli.rendering.lines import FAINT, basis_text, key_text, say, say_notes, text
from changegraph.records import Suspect, Suspects


def print_suspects(found: Suspects) -> None:
    say(key_text(found.key or found.query), f"  {found.title}")
    if not found.suspects:
        say("No suspect.")
    for suspect in found.suspects or found.near:
        say()
        _say_suspect(suspect)
    say_notes(found.notes)


def _say_suspect(suspect: Suspect) -> None:
    say(
        key_text(suspect.key, suspect.url),
        f"  {suspect.title}",
        text(f"  {suspect.date}", FAINT),
        basis_text(suspect.basis, suspect.confidence),
        indent="  ",
    )
    for evidence in suspect.evidence:
        lines = f"{evidence.line}-{evidence.end_line}" if evidence.end_line > evidence.line else evidence.line
        place = f"  {evidence.source}:{lines}, {evidence.rule.replace('-', ' ')}"
        say(text(f"“{evidence.quote}”", "italic"), text(place, FAINT), indent="    ")
    if not suspect.evidence:
        say(
            text("It changed the same files shortly before, but wrote none of the lines.", FAINT),
            indent="    ",
        )
