"""A release's thread: the fixes of its regressions."""

from dataclasses import replace

from changegraph.answers.coverage import coverage_notes
from changegraph.answers.presentation import marked_if_guessed, results_for_edges
from changegraph.answers.records.results import Trace
from changegraph.errors import AmbiguousKeyError
from changegraph.graph.catalog import Catalog
from changegraph.graph.chains import later_repairs
from changegraph.graph.lookup import find
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import Basis, NodeType


def release_named(catalog: Catalog, typed: str) -> str | None:
    """A bare number is left to the pull request that has it."""
    found = find(catalog, typed) if any(map(str.isdigit, typed)) else []
    if not found or any(keys.parts_of(key).type is not NodeType.RELEASE for key in found):
        return None
    if len(found) > 1:
        raise AmbiguousKeyError(typed, found)
    return found[0]


def trace_release(catalog: Catalog, release: str) -> Trace:
    """A step's `via` names what it repairs: the release itself, or one of its changes."""
    edges = later_repairs(catalog, release)
    steps = [marked_if_guessed(replace(fix, basis=Basis.STATED)) for fix in results_for_edges(catalog, edges)]
    if all(step.date for step in steps):  # stable branches make releases a poorer clock
        steps.sort(key=lambda step: step.date or "")
    what = "These are the later fixes and reverts" if edges else "The sources record no later fix or revert"
    notes = (
        f"{what} of what {release} brought.",
        *coverage_notes(catalog, [keys.parts_of(release).project or ""]),
    )
    return Trace(tuple(steps), tuple(edges), notes)
