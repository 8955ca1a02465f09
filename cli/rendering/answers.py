"""An answer: its direct line, then each result with its quote, its path and its later history."""

from changegraph.cli.rendering import lines
from changegraph.cli.rendering.lines import FAINT, say, text
from changegraph.ontology.results import Answer, Result

_INDENT = "    "


def print_answer(answer: Answer, *, explain: bool) -> None:
    if explain:
        for reading in answer.reading:
            say(text(reading, FAINT), indent="read as: ")
        say()
    if answer.answer:
        say(text(answer.answer, "bold"))
    elif not answer.results:
        say(text("The sources hold no answer to this.", "bold"))
    for rank, result in enumerate(answer.results, 1):
        if rank > 1 or answer.answer:
            say()
        _print_result(result, f"{rank:>2}. ", explain=explain)
    if answer.total > len(answer.results):
        say()
        say(text(f"{len(answer.results)} of {answer.total}; --limit 0 shows all.", FAINT))
    if answer.near and not answer.results:
        say()
        say(text("Near misses, which do not answer it:", FAINT))
        for result in answer.near:
            _print_result(result, "  ~ ", explain=explain)
    lines.say_notes(answer.notes)


def _print_result(result: Result, marker: str, *, explain: bool) -> None:
    inferred = lines.basis_text(result.basis, result.confidence)
    say(lines.keys_text(result), lines.title_of(result), lines.standing(result), inferred, indent=marker)
    quoted = {evidence.quote for evidence in result.evidence[:2]}
    for evidence in result.evidence[:2]:
        lines.say_quote(evidence, _INDENT)
    lines.say_edges(dict.fromkeys((*result.via, *result.later)), result.keys, _INDENT, quoted)
    if explain:
        say(text("why: " + "; ".join(result.why), FAINT), indent=_INDENT)
