"""A thread as a tree: each step under the change that it fixes, continues or undoes."""

from dataclasses import replace

from changegraph.cli.rendering import lines
from changegraph.cli.rendering.lines import FAINT, say, text
from changegraph.ontology.vocabulary import Basis, Relation, Role
from changegraph.records import Fates, Result, Trace

_NO_DATE = " " * len("YYYY-MM-DD  ")
_DEEPEST = 8
_CLOSEST_FIRST = (
    Relation.FIXES_REGRESSION_OF,
    Relation.REVERTS,
    Relation.RELANDS,
    Relation.BACKPORTS,
    Relation.FOLLOWS_UP,
    Relation.SUPERSEDES,
    Relation.CLOSES,
)


def print_thread(thread: Trace) -> None:
    if not thread.steps:
        say(text("The sources hold no thread on this.", "bold"))
    dated = any(step.date for step in thread.steps)
    fates = tuple((key, words) for step in thread.steps if (words := lines.fate(step)) for key in step.keys)
    if dated:
        thread = replace(
            thread, steps=tuple(step for step in thread.steps if not _is_only_cited(step, thread))
        )
    children = _children(thread)
    pending = [(index, "", "") for index in reversed(children[None])]
    while pending:
        index, branch, trunk = pending.pop()
        below = children[index]
        margin = _NO_DATE if dated else ""
        _print_step(thread, thread.steps[index], fates, margin, branch, trunk + ("│  " if below else "   "))
        trunk = trunk[-3 * _DEEPEST :]
        for child in reversed(below):
            last = child == below[-1]
            pending.append((child, trunk + ("└─ " if last else "├─ "), trunk + ("   " if last else "│  ")))
    lines.say_notes(thread.notes)


def _is_only_cited(step: Result, thread: Trace) -> bool:
    """Such a step has no place on the time line; the edge that points at it names it."""
    acts = any(edge.subject in step.keys for edge in thread.edges)
    is_object = any(edge.object in step.keys for edge in thread.edges)
    return is_object and not (acts or step.date or step.releases)


def _children(thread: Trace) -> dict[int | None, list[int]]:
    """A step hangs under the earlier step that it is most closely tied to, the latest among equals."""
    position = {key: index for index, step in enumerate(thread.steps) for key in step.keys}
    children: dict[int | None, list[int]] = {index: [] for index in (None, *range(len(thread.steps)))}
    for index, step in enumerate(thread.steps):
        ties = [
            (_CLOSEST_FIRST.index(edge.relation), -parent)
            for edge in thread.edges
            if edge.subject in step.keys and edge.relation in _CLOSEST_FIRST
            if (parent := position.get(edge.object, index)) < index
        ]
        children[-min(ties)[-1] if ties else None].append(index)
    return children


def _print_step(thread: Trace, step: Result, fates: Fates, margin: str, branch: str, trunk: str) -> None:
    edges = [edge for edge in thread.edges if edge.subject in step.keys]
    when = f"{step.date}  " if step.date else margin
    # Where another change cites it, the place would read as its own.
    citing = {evidence for edge in thread.edges if edge.object in step.keys for evidence in edge.evidence}
    places = [f"  {lines.place(evidence)}" for evidence in step.evidence[:1] if evidence not in citing]
    say(
        lines.keys_text(step),
        lines.title_of(step),
        lines.standing(replace(step, date=None)),
        # Under a parent, the edge says how the step belongs.
        "" if branch else lines.basis_text(step.basis, step.confidence, step.why),
        text("".join(places), FAINT),
        indent=when + branch,
        hanging=margin + trunk,
    )
    # A step's own entry does not say what is only inferred of it.
    mute = {quote.quote for edge in edges if edge.basis is Basis.INFERRED for quote in edge.evidence}
    mute &= {evidence.quote for evidence in step.evidence if evidence.rule == Role.ENTRY}
    mute -= {quote.quote for edge in edges if edge.basis is not Basis.INFERRED for quote in edge.evidence}
    lines.say_edges(edges, step.keys, margin + trunk, mute, fates)
