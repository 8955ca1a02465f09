"""An answer: its direct line, then each result with its quote, its path and its later history."""

from changegraph.cli.rendering import lines
from changegraph.cli.rendering.lines import FAINT, say, text
from changegraph.ontology.records import Evidence
from changegraph.records import Answer, Result
from changegraph.wording import NO_ANSWER, part_shown

_INDENT = "    "


def print_answer(answer: Answer, *, explain: bool) -> None:
    if explain:
        for reading in answer.reading:
            say(text(reading, FAINT), indent="read as: ")
        say()
    if answer.answer:
        say(text(answer.answer, "bold"))
    elif not answer.results:
        say(text(NO_ANSWER, "bold"))
    passages: set[Evidence] = set()
    for rank, result in enumerate(answer.results, 1):
        if rank > 1 or answer.answer:
            say()
        _print_result(result, f"{rank:>2}. ", passages, explain=explain)
    if answer.near and not answer.results:
        say()
        say(text("Near misses, which do not answer it:", FAINT))
        for result in answer.near:
            _print_result(result, "  ~ ", passages, explain=explain)
    cut = part_shown(len(answer.results), answer.total)
    notes = (f"{note} --limit 0 shows all." if note == cut else note for note in answer.notes)
    lines.say_notes([note for note in notes if note != NO_ANSWER])


def _print_result(result: Result, marker: str, passages: set[Evidence], *, explain: bool) -> None:
    """`passages` holds those already quoted: one paragraph may describe many changes."""
    inferred = lines.basis_text(result.basis, result.confidence)
    title = lines.title_of(result, next(iter(result.evidence), None))
    say(lines.keys_text(result), title, lines.standing(result), inferred, indent=marker)
    quoted = {evidence.quote for evidence in result.evidence[:2]}
    for evidence in result.evidence[:2]:
        if evidence in passages:
            say(text(f"quoted above  {lines.place(evidence)}", FAINT), indent=_INDENT)
        else:
            lines.say_quote(evidence, _INDENT)
        passages.add(evidence)
    lines.say_edges(dict.fromkeys((*result.via, *result.later)), result.keys, _INDENT, quoted, result.fates)
    if explain:
        say(text("why: " + "; ".join(result.why), FAINT), indent=_INDENT)
