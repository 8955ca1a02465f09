"""What became of the changes of a span: reverts, relands, and regressions."""

from collections import defaultdict
from collections.abc import Iterable

from changegraph.answers.upgrade.span import Span, firm
from changegraph.ontology.records import Edge
from changegraph.ontology.vocabulary import Relation, Status

_DEEPEST = 12  # reverts of reverts; this also ends a cycle


class History:
    def __init__(self, span: Span) -> None:
        self._span = span
        relations = (Relation.REVERTS, Relation.RELANDS, Relation.FIXES_REGRESSION_OF)
        self._incoming: dict[tuple[str, Relation], list[Edge]] = defaultdict(list)
        self._outgoing: dict[tuple[str, Relation], list[Edge]] = defaultdict(list)
        self._effective: dict[tuple[str, str, int], bool] = {}
        for edge in span.catalog.edges_from(span.changes, relations):
            if edge.relation is Relation.FIXES_REGRESSION_OF or firm([edge]):
                self._incoming[edge.object, edge.relation].append(edge)
                self._outgoing[edge.subject, edge.relation].append(edge)

    def in_effect(self, key: str, version: str | None = None, depth: int = 0) -> bool:
        """Whether no revert stands against it at the target, or a reland does away with that."""
        version = version or self._span.up_to

        def stands(relation: Relation) -> bool:
            return depth < _DEEPEST and any(
                self._span.has(version, edge.subject) and self.in_effect(edge.subject, version, depth + 1)
                for edge in self._incoming[key, relation]
            )

        if (key, version, depth) not in self._effective:
            self._effective[key, version, depth] = not stands(Relation.REVERTS) or stands(Relation.RELANDS)
        return self._effective[key, version, depth]

    def reverts(self, key: str) -> list[Edge]:
        return self._outgoing[key, Relation.REVERTS]

    def takes_away(self, key: str) -> list[Edge]:
        """Its reverts of what the old version has, or may have, and the target lacks."""
        return [
            edge
            for edge in self.reverts(key)
            if not self._span.contains(edge.object) and not self.in_effect(edge.object)
        ]

    def restores(self, key: str) -> list[Edge]:
        """Its edges to the changes that it applies again, as a reland or by reverting their revert."""
        twice = (inner for edge in self.reverts(key) for inner in self.reverts(edge.object))
        return [*self._outgoing[key, Relation.RELANDS], *twice]

    def was_in_effect(self, key: str) -> bool:
        return self._span.has(self._span.after, key) and self.in_effect(key, self._span.after)

    def open_regressions(self) -> dict[str, list[Edge]]:
        """By fix: the regressions that came with the span, and whose fix or revert the target lacks."""
        span = self._span
        found: dict[str, list[Edge]] = defaultdict(list)
        for (cause, relation), edges in list(self._incoming.items()):
            if relation is not Relation.RELANDS and span.contains(cause) and self.in_effect(cause):
                for edge in self._worth_naming(edges):
                    is_undone = relation is not Relation.REVERTS and not self.in_effect(edge.subject)
                    if is_undone or not span.has(span.up_to, edge.subject):
                        found[edge.subject].append(edge)
        return self._without_copies(found)

    def repairs(self) -> dict[str, list[Edge]]:
        """By fix or revert: all that it repairs. A backport goes with its original."""
        found: dict[str, list[Edge]] = defaultdict(list)
        for (_, relation), edges in self._incoming.items():
            for edge in self._worth_naming(edges) if relation is not Relation.RELANDS else ():
                found[edge.subject].append(edge)
        return self._without_copies(found)

    def _without_copies(self, fixes: dict[str, list[Edge]]) -> dict[str, list[Edge]]:
        copies = {edge.subject for edge in firm(self._span.catalog.edges_to(fixes, [Relation.BACKPORTS]))}
        return {fix: edges for fix, edges in fixes.items() if fix not in copies}

    def _worth_naming(self, fixes: Iterable[Edge]) -> list[Edge]:
        """An abandoned fix speaks for a regression only while there is no other."""
        edges = list(fixes)
        live = [edge for edge in edges if self._span.changes[edge.subject].status is not Status.CLOSED]
        return live or [edge for edge in edges if edge.relation is not Relation.REVERTS]
