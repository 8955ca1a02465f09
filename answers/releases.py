"""A project's releases, with what each broke on purpose or by mistake, and the releases that mended it."""

from collections.abc import Iterator, Sequence

from changegraph.answers.coverage import coverage_notes
from changegraph.answers.presentation import each_entry_once, marked_if_guessed, result_for
from changegraph.answers.records.releases import Regression, ReleaseHistory, ReleaseSummary
from changegraph.answers.upgrade.history import History
from changegraph.answers.upgrade.sections import stays_backstage
from changegraph.answers.upgrade.span import Span, firm
from changegraph.graph.catalog import Catalog, release_order
from changegraph.graph.chains import chronology
from changegraph.graph.selection import UNRELEASED
from changegraph.ontology import keys
from changegraph.ontology.records import Edge
from changegraph.ontology.vocabulary import Kind, Relation

_BEFORE_ALL = "0"


def release_history(catalog: Catalog, project: str) -> ReleaseHistory:
    span = Span(catalog, project, _BEFORE_ALL, UNRELEASED)
    known = {node.key: node for node in catalog.releases(span.project)}
    history = History(span)
    # A release that is only cited may be one that is merely announced.
    blamed = {edge.object for edge in catalog.edges_to(known, [Relation.FIXES_REGRESSION_OF])}
    members = {key: catalog.having("release", key) for key in known if _owner(key) == span.owner}
    shown = [key for key in members if members[key] or key in blamed or key in span.covered]

    def summary(key: str) -> ReleaseSummary:
        changes = [span.changes[member] for member in members[key] if member in span.changes]
        # One that a stable branch lists too broke things in its first release.
        marked = (node for node in changes if Kind.BREAKING in node.kinds)
        first = (node for node in marked if next(r for r in node.releases if r in members) == key)
        breaking = each_entry_once(result_for(catalog, node.key) for node in sorted(first, key=chronology))
        return ReleaseSummary(key, known[key].date, key in span.covered, len(changes), breaking)

    return ReleaseHistory(
        span.owner,
        tuple(map(summary, shown)),
        tuple(_regressions(span, history, shown)),
        tuple(sorted({_owner(key) for key in known} - {span.owner})),
        tuple(coverage_notes(catalog, [span.project])),
    )


def _regressions(span: Span, history: History, releases: Sequence[str]) -> Iterator[Regression]:
    catalog, told = span.catalog, set[str]()
    repairs = {
        fix: edges for fix, edges in history.repairs().items() if not stays_backstage(span.changes[fix])
    }
    for fix in sorted(repairs, key=lambda key: chronology(span.changes[key])):
        copies = (edge.subject for edge in firm(catalog.edges_to([fix], [Relation.BACKPORTS])))
        listing = {key for node in catalog.nodes([fix, *copies]).values() for key in node.releases}
        fixed_in = tuple(key for key in releases if key in listing)
        edges = repairs[fix]
        if fix in told or not (affected := tuple(_affected(span, history, edges, releases, fixed_in))):
            continue
        result = result_for(catalog, fix, via=edges)
        told.update(result.keys)
        yield Regression(marked_if_guessed(result), affected, fixed_in)


def _affected(
    span: Span, history: History, edges: Sequence[Edge], releases: Sequence[str], fixed_in: Sequence[str]
) -> Iterator[str]:
    fix, causes = edges[0].subject, [edge.object for edge in firm(edges) or edges]
    for release in releases:
        if fixed_in and release_order(release) >= release_order(fixed_in[-1]):
            return
        version = keys.parts_of(release).name
        has_cause = any(span.has(version, cause) and history.in_effect(cause, version) for cause in causes)
        if has_cause and not span.has(version, fix):
            yield release


def _owner(release: str) -> str:
    return release.rpartition("@")[0]
