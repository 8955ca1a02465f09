"""The security advisories that the changes and releases of a span close."""

from changegraph.answers.upgrade.history import History
from changegraph.answers.upgrade.span import Span
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import NodeType, Relation


def advisories(span: Span, history: History) -> tuple[str, ...]:
    closers = {*filter(history.in_effect, span.members), *filter(span.contains, span.covered)}
    closing = span.catalog.edges_from(closers, [Relation.CLOSES])
    closed = (keys.parts_of(edge.object) for edge in closing)
    return tuple(sorted({parts.name for parts in closed if parts.type is NodeType.ADVISORY}))
